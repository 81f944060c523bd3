import { js } from './code.js';
import { defineComparisons } from './comparison-operations.js';
import type { LibraryOperation } from './entry.js';

const emitConcatenation: LibraryOperation['code'] = ([a, b]) => js`${a} + ${b}`;
const emitUpperCase: LibraryOperation['code'] = ([text]) => js`${text}.toUpperCase()`;
const emitLowerCase: LibraryOperation['code'] = ([text]) => js`${text}.toLowerCase()`;

export const STRING_OPERATIONS: readonly LibraryOperation[] = [
  { signature: 'String.size() : Integer', doc: 'The number of characters.', run: 'countCharacters' },
  {
    signature: 'String.+(other : String) : String',
    doc: 'The concatenation of the source and `other`.',
    code: emitConcatenation,
  },
  { signature: 'String.concat(other : String) : String', doc: 'The same as `+`.', code: emitConcatenation },
  {
    signature: 'String.at(position : Integer) : String',
    doc: 'The character at a position, counted from 1; invalid if out of range.',
    code: ([text, position]) => js`getSubstring(${text}, ${position}, ${position})`,
    canFail: true,
  },
  {
    signature: 'String.substring(first : Integer, last : Integer) : String',
    doc: 'The characters from `first` to `last`; invalid unless 1 <= first <= last <= size.',
    run: 'getSubstring',
    canFail: true,
  },
  {
    signature: 'String.characters() : Sequence(String)',
    doc: 'Each character as a string.',
    run: 'toCharacterSequence',
  },
  {
    signature: 'String.indexOf(part : String) : Integer',
    doc: 'The position of the first occurrence of `part`, or 0.',
    code: ([text, part]) => js`${text} === '' ? 0 : toCharacterPosition(${text}, ${text}.indexOf(${part}))`,
  },
  {
    signature: 'String.lastIndexOf(part : String) : Integer',
    doc: 'The position of the last occurrence of `part`, or 0.',
    code: ([text, part]) => js`toCharacterPosition(${text}, ${text}.lastIndexOf(${part}))`,
  },
  {
    signature: 'String.startsWith(prefix : String) : Boolean',
    doc: 'Whether it starts with `prefix`.',
    code: ([text, prefix]) => js`${text}.startsWith(${prefix})`,
  },
  {
    signature: 'String.endsWith(suffix : String) : Boolean',
    doc: 'Whether it ends with `suffix`.',
    code: ([text, suffix]) => js`${text}.endsWith(${suffix})`,
  },
  {
    signature: 'String.toUpperCase() : String',
    doc: 'The source in upper case, independent of the locale.',
    code: emitUpperCase,
  },
  {
    signature: 'String.toLowerCase() : String',
    doc: 'The source in lower case, independent of the locale.',
    code: emitLowerCase,
  },
  { signature: 'String.toUpper() : String', doc: 'The same as `toUpperCase`.', code: emitUpperCase },
  { signature: 'String.toLower() : String', doc: 'The same as `toLowerCase`.', code: emitLowerCase },
  {
    signature: 'String.equalsIgnoreCase(other : String) : Boolean',
    doc: 'Whether both are equal, ignoring case.',
    code: ([a, b]) => js`${a}.toUpperCase() === ${b}.toUpperCase()`,
  },
  {
    signature: 'String.trim() : String',
    doc: 'The source without leading and trailing whitespace.',
    run: 'trimString',
  },
  {
    signature: 'String.toInteger() : Integer',
    doc: 'The source parsed as an Integer, or invalid.',
    run: 'parseInteger',
    canFail: true,
  },
  {
    signature: 'String.toReal() : Real',
    doc: 'The source parsed as a Real, or invalid.',
    run: 'parseReal',
    canFail: true,
  },
  {
    signature: 'String.toBoolean() : Boolean',
    doc: "Whether it is `'true'`.",
    code: ([text]) => js`${text} === 'true'`,
  },
  { signature: 'String.toString() : String', code: ([text]) => text },
  {
    signature: 'String.matches(pattern : String) : Boolean',
    doc: "Whether the whole string matches a regular expression in Java's syntax; invalid for a malformed one.",
    code: ([text, pattern]) => js`compileJavaRegex(${pattern}, 'full')?.test(${text})`,
    canFail: true,
  },
  {
    signature: 'String.replaceAll(pattern : String, replacement : String) : String',
    doc: 'The source with each match of a regular expression replaced. `$1` stands for its first group.',
    code: ([text, pattern, replacement]) => js`replaceMatches(${text}, ${pattern}, ${replacement}, 'all')`,
    canFail: true,
  },
  {
    signature: 'String.replaceFirst(pattern : String, replacement : String) : String',
    doc: 'Like `replaceAll`, for the first match only.',
    code: ([text, pattern, replacement]) => js`replaceMatches(${text}, ${pattern}, ${replacement}, 'first')`,
    canFail: true,
  },
  {
    signature: 'String.substituteAll(part : String, replacement : String) : String',
    doc: 'The source with each occurrence of the literal text `part` replaced.',
    code: ([text, part, replacement]) => js`${text}.replaceAll(${part}, () => ${replacement})`,
  },
  {
    signature: 'String.substituteFirst(part : String, replacement : String) : String',
    doc: 'The source with the first occurrence of `part` replaced; invalid if there is none.',
    run: 'substituteFirst',
    canFail: true,
  },
  {
    signature: 'String.tokenize() : Sequence(String)',
    doc: 'The substrings separated by whitespace.',
    run: 'tokenizeString',
  },
  {
    signature: 'String.tokenize(delimiters : String) : Sequence(String)',
    doc: 'The substrings separated by any character of `delimiters`.',
    run: 'tokenizeString',
  },
  {
    signature: 'String.tokenize(delimiters : String, keep : Boolean) : Sequence(String)',
    doc: 'Like `tokenize(delimiters)`, and includes the delimiters if `keep` is true.',
    run: 'tokenizeString',
  },
  {
    signature: 'String.split(delimiters : String) : Sequence(String)',
    doc: 'The substrings separated by the matches of a regular expression.',
    dialect: 'use',
    run: 'splitAtMatches',
    canFail: true,
  },
  ...defineComparisons('String', 'by character codes'),
];
