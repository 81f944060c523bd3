import { js } from './code.js';
import type { LibraryEntry, LibraryOperation } from './entry.js';

export const BOOLEAN_OPERATIONS: readonly LibraryOperation[] = [
  {
    signature: 'Boolean.not() : Boolean',
    doc: 'The logical negation; null for null.',
    code: ([a]) => js`!${a}`,
    propagatesNull: true,
  },
  {
    signature: 'Boolean.xor(other : Boolean) : Boolean',
    doc: 'Whether exactly one operand is true; null if either is null.',
    code: ([a, b]) => js`${a} !== ${b}`,
    propagatesNull: true,
  },
  { signature: 'Boolean.toString() : String', code: ([a]) => js`String(${a})` },
];

/** Non-strict operators: one operand can determine the result even if the other is null or invalid. */
export const CONNECTIVES: readonly LibraryEntry[] = [
  {
    signature: 'Boolean.and(other : Boolean) : Boolean',
    doc: 'False if either operand is false. Otherwise invalid if either is invalid, null if either is null, and else true.',
  },
  {
    signature: 'Boolean.or(other : Boolean) : Boolean',
    doc: 'True if either operand is true. Otherwise invalid if either is invalid, null if either is null, and else false.',
  },
  { signature: 'Boolean.implies(other : Boolean) : Boolean', doc: 'The same as `not self or other`.' },
];
