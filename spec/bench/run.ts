// `npm run bench [-- NAME...]` runs each spec/bench/NAME.bench.ts in a separate process, so that they share no JIT
// state.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const SUFFIX = '.bench.ts';
const availableNames = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const requestedNames = process.argv.slice(2);
const unknownNames = requestedNames.filter((name) => !availableNames.includes(name));

if (unknownNames.length > 0) {
  console.error(`Unknown benchmark: ${unknownNames.join(', ')}. Available benchmarks: ${availableNames.join(', ')}.`);
  process.exit(2);
}

for (const name of requestedNames.length > 0 ? requestedNames : availableNames) {
  console.log(`\n${name}`);
  const file = fileURLToPath(new URL(name + SUFFIX, import.meta.url));
  if (spawnSync(process.execPath, [...process.execArgv, file], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
