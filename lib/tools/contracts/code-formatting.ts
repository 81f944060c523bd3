// Formats generated code for reading: indents it and simplifies its local names.
import { escapeControlCharacters } from '../../engine/reporting/text-formatting.js';
import { Code } from '../../ocl/stdlib/code.js';

const COMMENT_OR_STRING = /\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const LOCAL_NAME = /(?<![\w$])([a-zA-Z]\w*)\$\d+(?![\w$])/g;
const TOKEN = new RegExp(`${COMMENT_OR_STRING.source}|${LOCAL_NAME.source}`, 'g');
const FORWARDED_TEMPORARY = /^const (\w+\$\d+) = (.*);\n+(return|(?:const )?\w+\$\d+ =) \1;$/gm;
export const RESERVED_WORDS =
  `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/);

export function stripCommentsAndStrings(source: string): string {
  return source.replace(COMMENT_OR_STRING, '');
}

/** Emits `text` as line comments, escaping control characters and sequences that would end an HTML script element. */
export function emitComment(text: string): Code {
  const lines = text.split(/\r\n|[\n\r\u2028\u2029]/).map((line, index) => `// ${index > 0 ? '  ' : ''}${line.trim()}`);
  return new Code(escapeControlCharacters(lines.join('\n')).replace(/<(?=\/|!--|script)/gi, '< '));
}

/**
 * Removes the suffix that makes each generated local name unique, so that `item$12` becomes `item`. A name that would
 * then collide gets a number, as in `item2`.
 */
function simplifyLocalNames(source: string): string {
  const usedNames = new Set([
    ...RESERVED_WORDS,
    ...(stripCommentsAndStrings(source).match(/(?<![\w$]|[^.]\.)[\w$]+/g) ?? []),
  ]);
  const [names, counts] = [new Map<string, string>(), new Map<string, number>()];
  return source.replace(TOKEN, (token, baseName?: string) => {
    if (baseName === undefined) return token;
    for (let count = counts.get(baseName) ?? 1; !names.has(token); counts.set(baseName, ++count)) {
      const name = count > 1 ? `${baseName}${count}` : baseName;
      if (usedNames.has(name)) continue;
      usedNames.add(name);
      names.set(token, name);
    }
    return names.get(token)!;
  });
}

function indentSource(source: string): string {
  let depth = 0;
  const lines = source
    .replace(/\n+/g, '\n')
    .replace(/^\}\n(?=(else|catch|finally)\b)/gm, '} ')
    .split('\n')
    .filter(Boolean);
  const indentLine = (line: string): string => {
    if (/^[}\])]/.test(line)) depth--;
    const indentation = '  '.repeat(depth);
    if (/[{[(]$/.test(line) && !line.startsWith('//')) depth++;
    return indentation + line;
  };
  return lines.map((line) => indentLine(line.trim())).join('\n');
}

/** Inlines each temporary whose only use is to be returned or assigned on the next line. */
function inlineTemporaries(source: string): string {
  const useCounts = new Map<string, number>();
  for (const name of source.match(LOCAL_NAME) ?? []) useCounts.set(name, (useCounts.get(name) ?? 0) + 1);
  return source.replace(FORWARDED_TEMPORARY, (match, name: string, value: string, target: string) =>
    useCounts.get(name) === 2 ? `${target} ${value};` : match,
  );
}

/** Formats one top-level declaration of a module. */
export function formatCode({ source }: Code): string {
  return indentSource(simplifyLocalNames(inlineTemporaries(source)));
}
