import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** Writes the licences of the packages in a bundle. `inputs` is that of esbuild's metafile. */
export function writeNotices(outputDirectory, { inputs }) {
  const packageDirectories = Object.keys(inputs).map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]);
  const notices = [...new Set(packageDirectories.filter(Boolean))].sort().map(formatNotice);
  writeFileSync(`${outputDirectory}/THIRD-PARTY-NOTICES.txt`, notices.join(`\n${'-'.repeat(80)}\n\n`));
}

/**
 * Returns the name, version and licence text of the package in `packageDirectory`. A package without a licence file
 * must have one in docs/licences.
 */
function formatNotice(packageDirectory) {
  const { name, version, license } = JSON.parse(readFileSync(`${packageDirectory}/package.json`, 'utf8'));
  const file = readdirSync(packageDirectory).find((entry) => /^licen[cs]e/i.test(entry));
  const path = file ? `${packageDirectory}/${file}` : `docs/licences/${name.replace('@', '').replace('/', '-')}.txt`;
  const text = readFileSync(path, 'utf8').trim();
  return `${name} ${version} (${license})\n\n${text}\n`;
}
