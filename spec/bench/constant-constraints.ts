// `npx tsx spec/bench/constant-constraints.ts DIRECTORY [--count N] [--objects N] [--step N] [--offset N] [--list]`
// measures the share of generated constraints that are constant: satisfied by every object of five generated instances,
// or by none. It reads the `.ecore` files of DIRECTORY and of each subdirectory as one metamodel.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { generateConstraints, generateInstance, load, OclError } from '../../lib/index.js';

const INSTANCE_SEEDS = [1, 2, 3, 4, 5];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '100' },
    objects: { type: 'string', default: '100' },
    // Measures every `step`th metamodel, starting at index `offset`.
    step: { type: 'string', default: '1' },
    offset: { type: 'string', default: '0' },
    // Prints each constant constraint.
    list: { type: 'boolean', default: false },
  },
});

/** Returns the numbers of constraints that were evaluated on at least one object, and of constant ones among them. */
async function countConstantConstraints(files: string[]): Promise<{ evaluatedCount: number; constantCount: number }> {
  const metamodel = await load(files);
  const { text, constraints } = generateConstraints(metamodel, { count: Number(options.count) });
  const model = await load([...files, { name: 'generated.ocl', text }]);
  const totals = new Map(constraints.map(({ name }) => [name, { checked: 0, failed: 0 }]));
  for (const seed of INSTANCE_SEEDS) {
    const instance = generateInstance(metamodel, { objects: Number(options.objects), seed });
    for (const { name, checked, failed } of (await model.withInstances([instance])).validate({ limit: 0 })
      .constraints) {
      const total = totals.get(name);
      if (total) totals.set(name, { checked: total.checked + checked, failed: total.failed + failed });
    }
  }
  const evaluated = constraints.filter(({ name }) => totals.get(name)!.checked > 0);
  const constant = evaluated.filter(({ name }) => [0, totals.get(name)!.checked].includes(totals.get(name)!.failed));
  if (options.list) for (const { name, expression } of constant) console.log(`  ${name}`, totals.get(name), expression);
  return { evaluatedCount: evaluated.length, constantCount: constant.length };
}

if (positionals.length !== 1) {
  console.error('Expected one argument: a directory that contains .ecore files.');
  process.exit(2);
}
const ecoreFiles = readdirSync(positionals[0], { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ecore'))
  .map((file) => join(positionals[0], file))
  .sort();
const directories = [...new Set(ecoreFiles.map((file) => dirname(file)))].filter(
  (_, index) => index % Number(options.step) === Number(options.offset),
);
let [metamodelCount, evaluatedTotal, constantTotal] = [0, 0, 0];
for (const directory of directories) {
  try {
    const files = ecoreFiles.filter((file) => dirname(file) === directory);
    const { evaluatedCount, constantCount } = await countConstantConstraints(files);
    console.log(`${directory}: ${constantCount} of ${evaluatedCount}`);
    metamodelCount++;
    evaluatedTotal += evaluatedCount;
    constantTotal += constantCount;
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    console.log(`${directory}: skipped: ${error.message.split('\n')[0]}`);
  }
}
const percentage = ((100 * constantTotal) / evaluatedTotal).toFixed(1);
console.log(
  `${metamodelCount} metamodels: ${constantTotal} of ${evaluatedTotal} constraints are constant (${percentage}%).`,
);
