import { escapeControlCharacters } from './text-formatting.js';

/**
 * Yields the JSON text of `value` in chunks, because a report with a million violations exceeds the maximum string
 * length. Iterables and objects nested up to `depth` levels get one line per entry; deeper values stay on one line.
 */
export function* generateJson(value: unknown, depth = 2): Generator<string> {
  yield* generateJsonChunks(value, depth, '\n');
  yield '\n';
}

function* generateJsonChunks(value: unknown, depth: number, lineStart: string): Generator<string> {
  if (depth === 0 || typeof value !== 'object' || value === null || 'toJSON' in value) {
    yield escapeControlCharacters(JSON.stringify(value) ?? 'null');
    return;
  }
  const isArray = Symbol.iterator in value;
  const entries = isArray
    ? generateElementEntries(value as Iterable<unknown>)
    : Object.entries(value).filter(([, entry]) => entry !== undefined);
  let separator = '';
  yield isArray ? '[' : '{';
  for (const [key, entry] of entries) {
    yield `${separator}${lineStart}  ${isArray ? '' : `${escapeControlCharacters(JSON.stringify(key))}: `}`;
    yield* generateJsonChunks(entry, depth - 1, `${lineStart}  `);
    separator = ',';
  }
  yield `${separator && lineStart}${isArray ? ']' : '}'}`;
}

function* generateElementEntries(elements: Iterable<unknown>): Generator<[key: undefined, element: unknown]> {
  for (const element of elements) yield [undefined, element];
}
