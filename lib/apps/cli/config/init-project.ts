// `oclkit init`: writes a configuration for the model files below the working directory.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { escapePath } from 'tinyglobby';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { escapeSingleLine, formatCount, formatList } from '../../../engine/reporting/text-formatting.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import { classifyInputs, type ClassifiedFile } from '../../../io/formats/resolve-inputs.js';
import { writeBaseline } from '../baseline/baseline-file.js';
import { print, writeOutput } from '../output.js';
import { CONFIG_FILE_NAME } from './config-path.js';
import { listMatchingFiles } from './globs.js';

const BASELINE_FILE_NAME = 'oclkit.baseline.json';
const SCHEMA_PATH = './node_modules/oclkit/config.schema.json';

/** Functions that derive a candidate glob from a file path, ordered from the most general glob to the most specific. */
const PATTERN_FACTORIES: readonly ((path: string) => string)[] = [
  (path) => (path.includes('/') ? `${escapePath(path.split('/')[0])}/**/` : '') + formatExtensionGlob(path),
  (path) => escapePath(path.slice(0, path.lastIndexOf('/') + 1)) + formatExtensionGlob(path),
];

export async function initProject(options: { readonly each?: boolean }): Promise<void> {
  if (existsSync(CONFIG_FILE_NAME))
    throw new OclError({ file: CONFIG_FILE_NAME, message: 'The file exists already. Edit it, or delete it first.' });
  const errors: Problem[] = [];
  const files = classifyInputs(['.'], errors);
  if (errors.length > 0) throw new OclError(...errors);
  const patterns = derivePatterns(
    files.map(({ name }) => name),
    PATTERN_FACTORIES,
  );
  const config = { $schema: SCHEMA_PATH, files: patterns, each: options.each, baseline: BASELINE_FILE_NAME, rules: {} };
  if (!existsSync(BASELINE_FILE_NAME)) await writeBaseline(BASELINE_FILE_NAME, []);
  await writeOutput(CONFIG_FILE_NAME, `${JSON.stringify(config, null, 2)}\n`);
  await print([
    `Wrote ${CONFIG_FILE_NAME} for ${formatFileCounts(files)}:\n`,
    ...patterns.map((pattern) => `  ${escapeSingleLine(pattern)}\n`),
    "Run 'oclkit validate' to check them, and add --update-baseline to accept the current findings.\n",
  ]);
}

function formatExtensionGlob(path: string): string {
  return `*${escapePath(posix.extname(path))}`;
}

/**
 * Returns glob patterns that currently match all of `paths` and no other file. Globs are preferred to listing the
 * paths, because they will also match similar files that are added later.
 */
function derivePatterns(paths: readonly string[], [createPattern, ...fallbacks]: typeof PATTERN_FACTORIES): string[] {
  if (!createPattern) return [...paths];
  return [...groupBy(paths, createPattern)].flatMap(([pattern, group]) =>
    listMatchingFiles(pattern, '.').join('\0') === group.toSorted().join('\0')
      ? pattern
      : derivePatterns(group, fallbacks),
  );
}

function formatFileCounts(files: readonly ClassifiedFile[]): string {
  const nouns = { metamodel: 'metamodel', mixed: 'UML file', rules: 'rule file', instance: 'instance' };
  const filesByRole = groupBy(files, ({ format }) => nouns[format.role]);
  return formatList(
    Object.values(nouns).flatMap((noun) =>
      filesByRole.has(noun) ? formatCount(filesByRole.get(noun)!.length, noun) : [],
    ),
  );
}
