// Reads the JSON files of a project, with the line and column of each error.
import { readFileSync } from 'node:fs';
import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { decodeText } from '../../../xmi/encoding.js';
import { toFileError } from './file-error.js';

export function readTextFile(path: string): Source {
  try {
    return { name: path, text: decodeText(path, readFileSync(path)) };
  } catch (error) {
    throw toFileError(error, path, 'read');
  }
}

/**
 * Returns the syntax tree of `source`, which may have comments and trailing commas. Throws an `OclError` if it is not
 * JSON.
 */
export function parseJsonTree(source: Source): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(source.text, errors, { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new OclError({ file: source.name, message: 'The JSON is nested too deeply.' });
  }
  if (errors.length === 0) return root!;
  const [{ error, offset, length }] = errors;
  const cause = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new OclError(createProblem({ source, offset }, `The file is not valid JSON: ${cause}.`, length));
}
