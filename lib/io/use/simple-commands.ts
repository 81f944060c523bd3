// A fast parser for the most common script statements. Long, generated scripts consist mostly of simple `new`,
// `create`, assignment, `insert` and call lines, which regular expressions match much faster than the full grammar.
import { RESERVED_WORDS } from '../../ocl/syntax/lexer.js';
import type { Name, Syntax } from '../../ocl/syntax/syntax-tree.js';
import type { Participant, Statement } from './script-syntax.js';

const NAME = '[A-Za-z]\\w*';
const UNRESERVED = `(?!(?:${[...RESERVED_WORDS].join('|')}|new|create|end|Undefined)\\b)`;
/** Matches a variable or object name with a lower-case initial. A capitalized name might be a type or a constant. */
const VARIABLE = `${UNRESERVED}[a-z]\\w*`;
const LITERAL = `${UNRESERVED}${NAME}::${UNRESERVED}${NAME}`;
const STRING = "'[^'\\\\\\r\\n]*'";
const ATOM = `(?:${VARIABLE}|${STRING}|${LITERAL}|true|false|\\d{1,15}|\\d+\\.\\d+)`;

const createListPattern = (item: string): string => `${item}(?:, ?${item})*`;
const createLineRegex = (pattern: string): RegExp => new RegExp(`^${pattern} *$`);

const PARTICIPANTS = `\\(${createListPattern(`${VARIABLE}(?:\\{${createListPattern(ATOM)}\\})?`)}\\)`;
const NEW = createLineRegex(`new ${NAME}\\(${STRING}\\)(?: between ${PARTICIPANTS})?`);
const CREATE = createLineRegex(`create ${NAME} ?: ?${NAME}`);
const SET = createLineRegex(`(?:set )?${VARIABLE}\\.${NAME} ?:= ?${ATOM}`);
const INSERT = createLineRegex(`insert ?${PARTICIPANTS} into ${NAME}`);
const CALL = createLineRegex(`${VARIABLE}\\.${VARIABLE}\\((?:${createListPattern(ATOM)})?\\)`);

const WORD = /\d+\.\d+|\w+(?:::\w+)?|'[^']*'|[{}]/g;

function splitWords(line: string): Name[] {
  const words: Name[] = [];
  for (let match; (match = WORD.exec(line));) words.push({ text: match[0], start: match.index, end: WORD.lastIndex });
  return words;
}

function splitQualifiedName({ text, start, end }: Name): Name[] {
  const [first, last] = text.split('::');
  return [
    { text: first, start, end: start + first.length },
    { text: last, start: end - last.length, end },
  ];
}

function parseAtom(word: Name): Syntax {
  const { text, start, end } = word;
  if (text[0] === "'") return { kind: 'string', value: text.slice(1, -1), start, end };
  if (text.includes('.')) return { kind: 'real', text, start, end };
  if (text[0] <= '9') return { kind: 'integer', value: Number(text), start, end };
  if (text === 'true' || text === 'false') return { kind: 'keyword', word: text, start, end };
  const path = text.includes('::') ? splitQualifiedName(word) : [word];
  return { kind: 'access', path, atPre: false, start, end };
}

function parseParticipants(words: readonly Name[]): Participant[] {
  const participants: { object: Syntax; qualifiers: Syntax[] }[] = [];
  let isQualifier = false;
  for (const word of words) {
    if (word.text === '{' || word.text === '}') isQualifier = !isQualifier;
    else if (isQualifier) participants[participants.length - 1].qualifiers.push(parseAtom(word));
    else participants.push({ object: parseAtom(word), qualifiers: [] });
  }
  return participants;
}

/**
 * Parses `line` by regular expression if it is a simple `new`, `create`, assignment, `insert` or call. The result
 * equals that of the full grammar. Returns `undefined` for any other `line`.
 */
export function parseSimpleCommand(line: string): Statement | undefined {
  if (INSERT.test(line)) {
    const words = splitWords(line);
    return { kind: 'insert', association: words.at(-1)!, between: parseParticipants(words.slice(1, -2)) };
  }
  if (SET.test(line)) {
    const [object, feature, value] = splitWords(line).slice(-3);
    return { kind: 'set', object: parseAtom(object), feature, value: parseAtom(value) };
  }
  if (CALL.test(line)) {
    const [object, name, ...args] = splitWords(line);
    const span = { start: 0, end: line.trimEnd().length };
    const callArguments = { iterators: [], values: args.map(parseAtom) };
    return {
      kind: 'call',
      call: {
        kind: 'access',
        source: parseAtom(object),
        operator: '.',
        path: [name],
        atPre: false,
        arguments: callArguments,
        ...span,
      },
    };
  }
  if (NEW.test(line)) {
    const [, type, name, ...rest] = splitWords(line);
    const between = rest.length > 0 ? parseParticipants(rest.slice(1)) : undefined;
    return { kind: 'new', type: [type], name: parseAtom(name), between, start: 0, end: line.trimEnd().length };
  }
  if (!CREATE.test(line)) return undefined;
  const [, { text, start, end }, type] = splitWords(line);
  return { kind: 'new', type: [type], name: { kind: 'string', value: text, start, end }, start, end };
}
