// `eval --batch`: prints one line of JSON for each input line.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { decodeText } from '../../../xmi/encoding.js';
import { generateJson } from '../../engine/reporting/json.js';
import { setExitStatus } from './exit.js';
import { toFileError } from './file-error.js';
import { print } from './output.js';

/** Evaluates an expression to OCL literal text and its type. Throws an `OclError` for bad input. */
export type Evaluator = (expression: string, self?: string) => { value: string; type: string };

interface BatchLine {
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

export async function readBatch(path: string): Promise<BatchLine[]> {
  const file = path === '-' ? 'standard input' : path;
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw toFileError(error, file, 'read');
  });
  const lines = decodeText(file, bytes).split(/\r\n?|\n/);
  return lines.map((text, index) => ({ text, file, line: index + 1 })).filter(({ text }) => text.trim() !== '');
}

export async function answerBatch(lines: readonly BatchLine[], evaluate: Evaluator): Promise<void> {
  for (const line of lines) await print(generateJson(evaluateLine(line, evaluate), 0));
}

function evaluateLine(line: BatchLine, evaluate: Evaluator): object {
  try {
    const { expression, self } = parseQuery(line);
    return evaluate(expression, self);
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    setExitStatus('unusable');
    return { error: error.message };
  }
}

function parseQuery({ text, file, line }: BatchLine): { expression: string; self?: string } {
  let query: { expression?: unknown; self?: unknown } | null;
  try {
    query = JSON.parse(text);
  } catch (error) {
    throw new OclError({ file, line, message: `The line is not JSON: ${(error as SyntaxError).message}` });
  }
  const { expression, self } = query ?? {};
  if (typeof expression === 'string' && (self == null || typeof self === 'string')) {
    return { expression, self: self ?? undefined };
  }
  throw new OclError({
    file,
    line,
    message: 'Write a query as {"expression": "...", "self": "..."}; "self" is optional.',
  });
}
