// Reads and writes the baseline file, which lists the known violations that `oclkit validate` suppresses. It is
// versioned JSON with one entry on each line, in sorted order.
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../../metamodel/support/source.js';
import { escapeControlCharacters } from '../../../engine/reporting/text-formatting.js';
import { parseJsonTree, readTextFile } from '../json-document.js';
import { writeOutput } from '../output.js';

const BASELINE_VERSION = 1;

/** One known finding (a rule violation or a structural error). A finding that occurs twice has two equal entries. */
export interface BaselineEntry {
  /** The path of the file that contains the violating object, relative to the directory of the baseline file. */
  readonly file: string;
  readonly rule: string;
  /** The violating object's `ObjectIdentity.path`, such as `#id` or `/members[Ann]`, or `*` for the whole model. */
  readonly object: string;
  readonly detail?: string;
  /** A hash of the violating object's attribute values and cross-references. */
  readonly content: string;
  /**
   * Set if this baseline entry's `object` path can denote several objects. A finding then matches the entry only if the
   * hash of the violating object's values also equals the entry's `content`.
   */
  readonly ambiguous?: boolean;
}

export function readBaseline(path: string): BaselineEntry[] {
  const { version, findings } = parseJson(readTextFile(path)) ?? {};
  const createError = (message: string): OclError => new OclError({ file: path, message });
  if (typeof version === 'number' && version > BASELINE_VERSION)
    throw createError(`The baseline has version ${version}, which needs a later release of oclkit.`);
  if (version !== BASELINE_VERSION || !Array.isArray(findings))
    throw createError(`This is not a baseline: it must have "version": ${BASELINE_VERSION} and an array "findings".`);
  const invalidIndex = findings.findIndex((entry) => !isEntry(entry));
  if (invalidIndex >= 0)
    throw createError(
      `Entry ${invalidIndex + 1} of "findings" must have the strings "file", "rule", "object" and "content".`,
    );
  return findings;
}

export function writeBaseline(path: string, entries: readonly BaselineEntry[]): Promise<void> {
  const lines = entries
    .map(({ file, rule, object, detail, content, ambiguous }) =>
      JSON.stringify({ file, rule, object, detail, content, ambiguous }),
    )
    .sort();
  return writeOutput(path, generateBaselineText(lines));
}

function* generateBaselineText(lines: readonly string[]): Generator<string> {
  yield `{\n  "version": ${BASELINE_VERSION},\n  "findings": [`;
  for (const [index, line] of lines.entries()) yield `${index > 0 ? ',' : ''}\n    ${escapeControlCharacters(line)}`;
  yield `${lines.length > 0 ? '\n  ' : ''}]\n}\n`;
}

function parseJson(source: Source): { version?: unknown; findings?: unknown } | null {
  try {
    return JSON.parse(source.text);
  } catch (error) {
    // Parse again with the slower `parseJsonTree`, whose error has the line and column.
    parseJsonTree(source);
    throw new OclError({ file: source.name, message: `The file is not valid JSON: ${(error as SyntaxError).message}` });
  }
}

function isEntry(entry: Partial<BaselineEntry> | null): boolean {
  return [entry?.file, entry?.rule, entry?.object, entry?.content].every((field) => typeof field === 'string');
}
