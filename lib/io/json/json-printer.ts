// Prints JSON whose content is computed on demand.
import type { JsonNode, JsonStream } from './json-stream.js';

const CHUNK_LENGTH = 2 ** 16;
/** JSON that is nested deeper than this is not indented further, so that the output size is linear in the depth. */
const MAX_INDENT_LEVEL = 32;
const LINE_BREAKS = Array.from({ length: MAX_INDENT_LEVEL + 1 }, (_, level) => `\n${'  '.repeat(level)}`);

/** JSON text, or an object or array whose entries are computed as they are written. */
export type JsonOutput = string | { readonly brackets: '{}' | '[]'; readonly entries: Iterator<JsonEntry> };

/**
 * A member of a JSON object or an element of an array. `prefix` is the quoted key with its colon, or '' in an array.
 */
export type JsonEntry = readonly [prefix: string, value: JsonOutput];

export const formatKey = (key: string): string => `${JSON.stringify(key)}: `;

export function createObjectOutput(entries: Iterable<JsonEntry>): JsonOutput {
  return { brackets: '{}', entries: entries[Symbol.iterator]() };
}

export function createArrayOutput<T>(items: Iterable<T>, toOutput: (item: T) => JsonOutput): JsonOutput {
  function* generateEntries(): Generator<JsonEntry> {
    for (const item of items) yield ['', toOutput(item)];
  }
  return { brackets: '[]', entries: generateEntries() };
}

export function createStringMapOutput(map: Iterable<readonly [string, string]>): JsonOutput {
  return createObjectOutput(Array.from(map, ([key, value]) => [formatKey(key), JSON.stringify(value)]));
}

/**
 * Yields the text of `root` in chunks. Uses an explicit stack, because the containment depth may exceed the call stack.
 */
export function* printJson(root: JsonOutput): Generator<string> {
  const stack: Exclude<JsonOutput, string>[] = [];
  let text = '';
  let isEmpty = false;
  const openValue = (value: JsonOutput): void => {
    isEmpty = typeof value !== 'string';
    text += typeof value === 'string' ? value : value.brackets[0];
    if (typeof value !== 'string') stack.push(value);
  };
  const getLineBreak = (): string => LINE_BREAKS[Math.min(stack.length, MAX_INDENT_LEVEL)];
  for (openValue(root); stack.length > 0;) {
    const next = stack.at(-1)!.entries.next();
    if (next.done) {
      const { brackets } = stack.pop()!;
      text += isEmpty ? brackets[1] : getLineBreak() + brackets[1];
      isEmpty = false;
    } else {
      text += (isEmpty ? '' : ',') + getLineBreak() + next.value[0];
      openValue(next.value[1]);
    }
    if (text.length < CHUNK_LENGTH) continue;
    yield text;
    text = '';
  }
  yield `${text}\n`;
}

/** Consumes `root` from `stream`, and returns it as JSON text. */
export function formatNode(stream: JsonStream, root: JsonNode): string {
  function* generateEntries(parent: JsonNode): Generator<JsonEntry> {
    for (let child; (child = stream.takeChild(parent));)
      yield [parent.kind === 'object' ? formatKey(child.key) : '', toOutput(child)];
  }
  function toOutput(node: JsonNode): JsonOutput {
    if (node.kind === 'object' || node.kind === 'array')
      return { brackets: node.kind === 'object' ? '{}' : '[]', entries: generateEntries(node) };
    return node.kind === 'string' ? JSON.stringify(node.text) : node.text;
  }
  return [...printJson(toOutput(root))].join('').trimEnd();
}
