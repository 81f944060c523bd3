// Translates standard library operations on symbolic numbers and Strings to SMT-LIB.
import type { Value } from '../../../../metamodel/values.js';
import { FALSE, type Lit } from '../logic/circuit.js';
import type { SmtTerm, Sort } from '../logic/smt-circuit.js';
import {
  coerceToSort,
  createSymbolic,
  getCandidates,
  encodeSmtHasValue,
  isSymbolic,
  toSmtTerm,
  unifySorts,
} from '../terms/smt-terms.js';
import { createBoolean, failIf, type Term, type TermCircuit } from '../terms/term.js';

/**
 * The SMT-LIB text of an OCL operation's result, and of the condition under which the operation fails, such as a zero
 * divisor.
 */
interface SmtDefinition {
  /** The sort of the result. Defaults to the sort of the first operand. */
  readonly sort?: Sort | 'Bool';
  readonly value: string;
  readonly failureCondition?: string;
}

type SmtOperation = (...operands: string[]) => SmtDefinition;

const SMALL_NUMBERS: readonly Value[] = Array.from({ length: 21 }, (_, number) => number);
const DIGITS_REGEX = '(re.+ (re.range "0" "9"))';

const formatAbsolute = (a: string): string => `(ite (< ${a} 0) (- ${a}) ${a})`;

/** Defines `div` or `mod` with OCL's truncation towards zero. SMT-LIB's division is Euclidean. */
const createTruncatingOperation =
  (operator: string): SmtOperation =>
  (a, b) => ({
    value: `(ite (< ${a} 0) (- (${operator} (- ${a}) ${b})) (${operator} ${a} ${b}))`,
    failureCondition: `(= ${b} 0)`,
  });

const NUMBER_OPERATIONS = new Map<string, SmtOperation>([
  ['+', (a, b) => ({ value: `(+ ${a} ${b})` })],
  ['-', (...operands) => ({ value: `(- ${operands.join(' ')})` })],
  ['*', (a, b) => ({ value: `(* ${a} ${b})` })],
  ['/', (a, b) => ({ value: `(/ ${a} ${b})`, failureCondition: `(= ${b} 0)` })],
  ['div', createTruncatingOperation('div')],
  ['mod', createTruncatingOperation('mod')],
  ['abs', (a) => ({ value: formatAbsolute(a) })],
  ['max', (a, b) => ({ value: `(ite (< ${a} ${b}) ${b} ${a})` })],
  ['min', (a, b) => ({ value: `(ite (< ${b} ${a}) ${b} ${a})` })],
  ['floor', (a) => ({ sort: 'Int', value: `(to_int ${a})` })],
  ['round', (a) => ({ sort: 'Int', value: `(to_int (+ ${a} 0.5))` })],
]);

const REAL_OPERATIONS = new Set(['/', 'floor', 'round']);

const defineConcatenation: SmtOperation = (a, b) => ({ value: `(str.++ ${a} ${b})` });

const defineSubstring: SmtOperation = (text, first, last = first) => ({
  value: `(str.substr ${text} (- ${first} 1) (+ (- ${last} ${first}) 1))`,
  failureCondition: `(not (<= 1 ${first} ${last} (str.len ${text})))`,
});

const defineToInteger: SmtOperation = (text) => {
  const unsignedValue = `(str.to_int (str.substr ${text} 1 (str.len ${text})))`;
  return {
    sort: 'Int',
    value: `(ite (str.prefixof "-" ${text}) (- ${unsignedValue}) (ite (str.prefixof "+" ${text}) ${unsignedValue} (str.to_int ${text})))`,
    failureCondition: `(not (str.in_re ${text} (re.++ (re.opt (re.union (str.to_re "-") (str.to_re "+"))) ${DIGITS_REGEX})))`,
  };
};

const STRING_OPERATIONS = new Map<string, SmtOperation>([
  ['+', defineConcatenation],
  ['concat', defineConcatenation],
  ['size', (text) => ({ sort: 'Int', value: `(str.len ${text})` })],
  ['at', defineSubstring],
  ['substring', defineSubstring],
  ['indexOf', (text, part) => ({ sort: 'Int', value: `(ite (= ${text} "") 0 (+ (str.indexof ${text} ${part} 0) 1))` })],
  ['startsWith', (text, prefix) => ({ sort: 'Bool', value: `(str.prefixof ${prefix} ${text})` })],
  ['endsWith', (text, suffix) => ({ sort: 'Bool', value: `(str.suffixof ${suffix} ${text})` })],
  ['toString', (text) => ({ value: text })],
  ['toInteger', defineToInteger],
]);

/**
 * Translates the OCL operation `name` to an SMT-LIB term, assuming that no operand is null or invalid. Returns
 * `undefined` if no operand is an SMT term, or if SMT-LIB has no equivalent operation.
 */
export function translateSymbolicCall(circuit: TermCircuit, name: string, operands: readonly Term[]): Term | undefined {
  if (!operands.some(isSymbolic)) return undefined;
  const smtOperands = operands.map((operand) => toSmtTerm(circuit, operand));
  const isString = smtOperands[0].sort === 'String';
  const operation = (isString ? STRING_OPERATIONS : NUMBER_OPERATIONS).get(name);
  if (!operation) return undefined;
  const coerced = isString
    ? smtOperands
    : REAL_OPERATIONS.has(name)
      ? smtOperands.map((operand) => coerceToSort('Real', operand))
      : unifySorts(smtOperands);
  const { sort = coerced[0].sort, value, failureCondition } = operation(...coerced.map(({ text }) => text));
  const candidates = sort === 'String' ? getCandidates(circuit, operands[0]) : SMALL_NUMBERS;
  const result =
    sort === 'Bool'
      ? createBoolean(circuit, circuit.getTheoryAtom(value))
      : createSymbolic(circuit.defineTerm(sort, value), candidates);
  return failIf(circuit, failureCondition ? circuit.getTheoryAtom(failureCondition) : FALSE, result);
}

export function translateIntegerToString(circuit: TermCircuit, number: SmtTerm): Term {
  const { text } = number;
  const digits = `(str.++ (ite (< ${text} 0) "-" "") (str.from_int ${formatAbsolute(text)}))`;
  const encodeEqualsString = (other: string): Lit =>
    /^(0|-?[1-9]\d*)$/.test(other) ? encodeSmtHasValue(circuit, number, BigInt(other)) : FALSE;
  return createSymbolic({ ...circuit.defineTerm('String', digits), encodeEqualsString }, SMALL_NUMBERS.map(String));
}
