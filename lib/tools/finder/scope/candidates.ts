// Heuristically chooses a few values for the solver to try for each attribute whose values the user did not bound. The
// values are returned as text, as they would appear in an XMI file.
import type { DataType } from '../../../../metamodel/elements.js';
import {
  createSampleDate,
  createSampleText,
  findTextValidator,
  formatSchemaDate,
} from '../../../../metamodel/identity/schema-values.js';
import type { Value } from '../../../../metamodel/values.js';
import { compileJavaRegex } from '../../../ocl/runtime/java-regex.js';
import { isNumeric, toDouble } from '../../../ocl/runtime/numbers.js';
import type { Interval } from './bounds.js';
import type { Hints } from './hints.js';
import { createSamplers } from './pattern-samples.js';

const MAX_PADDED_LENGTH = 300;
const MAX_AFFIXES = 12;
const AFFIX_OPERATIONS = ['startsWith', 'endsWith', 'substring', 'indexOf', 'lastIndexOf', 'at', 'characters'];

const usesAnyOperation = ({ stringOperations }: Hints, names: readonly string[]): boolean =>
  names.some((name) => stringOperations.has(name));

export const usesCaseOperations = (hints: Hints): boolean =>
  usesAnyOperation(hints, ['toUpper', 'toUpperCase', 'toLower', 'toLowerCase', 'equalsIgnoreCase']);

export const getCaseVariants = (text: string): string[] => [
  text.charAt(0).toUpperCase() + text.slice(1),
  text.toUpperCase(),
  text.toLowerCase(),
];

export const usesOrdering = (hints: Hints): boolean => usesAnyOperation(hints, ['<', '<=', '>', '>=', 'compareTo']);

/** Returns the positive `number` in bijective base 26: `a` to `z`, then `aa`, and so on. */
function formatAsLetters(number: number): string {
  return number === 0
    ? ''
    : formatAsLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}

/**
 * Returns String values to try for an attribute: `prefix` + `number`, such as `person1`, and variants that suit the
 * operations that constraints apply to the attribute (recorded in `hints`), such as `PERSON1` for `toUpper`. Different
 * numbers give different variants.
 */
export function generateNameVariants(prefix: string, number: number, hints: Hints): string[] {
  const name = `${prefix}${number}`;
  const variants = [name];
  const literals = [...hints.literals];
  if (hints.patterns.size > 0 || usesCaseOperations(hints)) variants.push(...getCaseVariants(name));
  if (hints.patterns.size > 0 || usesAnyOperation(hints, ['substring', 'at', 'characters'])) {
    const letters = formatAsLetters(number);
    variants.push(...new Set([letters, ...getCaseVariants(letters)]));
  }
  if (usesAnyOperation(hints, ['toInteger', 'toReal'])) variants.push(`${number}`);
  if (usesAnyOperation(hints, AFFIX_OPERATIONS)) {
    const affixes = literals.filter((literal) => typeof literal === 'string').slice(0, MAX_AFFIXES);
    variants.push(...affixes.flatMap((affix) => [affix + name, name + affix, `${name}${affix}${prefix}`]));
  }
  if (!usesAnyOperation(hints, ['size', 'substring', 'at'])) return variants;
  const limits = literals.filter(
    (literal): literal is number => Number.isInteger(literal) && (literal as number) <= MAX_PADDED_LENGTH,
  );
  const lengths = [...new Set(limits.flatMap((limit) => [limit - 1, limit, limit + 1]))].filter((length) => length > 0);
  const suffix = number < 10 || lengths.every((length) => length > 2) ? `${number}` : number.toString(36);
  const resizeVariant = (variant: string, length: number): string =>
    variant.padEnd(length, variant).slice(0, Math.max(0, length - suffix.length)) + suffix.slice(-length);
  return [
    ...variants,
    ...variants
      .slice(0, 4)
      .flatMap((variant) => lengths.map((length) => resizeVariant(variant.replace(/\d+$/, '') || '0', length))),
  ];
}

/** Returns up to `count` Strings that match the Java regular expression `pattern`. The result is deterministic. */
export function samplePattern(pattern: string, count: number): string[] {
  const samples = Array.from(createSamplers(pattern, 4), (sample) => Array.from({ length: 3 * count }, sample)).flat();
  const regex = compileJavaRegex(pattern, 'full');
  return [...new Set(samples)].filter((sample) => regex?.test(sample) && !/\p{Cc}/u.test(sample)).slice(0, count);
}

export interface CandidateOptions {
  /**
   * Values that constraints may compare the attribute with: their literals, values in the input state, and the
   * attribute's default.
   */
  readonly comparedValues: readonly Value[];
  /**
   * How many distinct candidate values to generate for an attribute, so that the solver can give each object a
   * different one.
   */
  readonly distinctCount: number;
  /**
   * The finder searches for ever larger instances, in rounds. This is roughly how many new objects the current round
   * allows for each class whose object count the user did not bound.
   */
  readonly roundSize: number;
  /**
   * How many consecutive candidate values to generate, at least, above each number that the attribute may be compared
   * with. For `age > 18` and a `runLength` of 3, the candidates include 19, 20 and 21, so three objects can have
   * different ages.
   */
  readonly runLength: number;
}

const MAX_SUMMED_CONSTANTS = 6;
const MS_PER_DAY = 86_400_000;

export const isStringType = ({ primitive }: DataType): boolean => primitive === 'String' || primitive === 'Opaque';
export const isRealType = ({ primitive }: DataType): boolean => primitive === 'Real' || primitive === 'ExactReal';

const countUpTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

const extractNumbers = (values: readonly Value[]): number[] =>
  [...new Set(values.filter(isNumeric).map(toDouble))].filter(Number.isFinite).sort((a, b) => a - b);

const addOffsets = (numbers: readonly number[], offsets: readonly number[]): number[] =>
  numbers.flatMap((number) => offsets.map((offset) => number + offset));

/**
 * Returns the text of the `number`-th generated value of `type`. For `number` 3, that is `3` for an Integer, and
 * `person3` for a String with the `prefix` `person`. Different numbers give different values.
 */
export function formatNumberedValue(type: DataType, prefix: string, number: number): string {
  if (type.primitive === 'Date') return createSampleDate(type.format, 2025, number - 1);
  const sampleText = createSampleText(type.format, number);
  if (sampleText !== undefined) return sampleText;
  if (type.format === 'char') return `${96 + number}`;
  return isStringType(type) ? `${prefix}${number}` : `${type.bits === 8 ? number % 128 : number}`;
}

export function generateCandidates(type: DataType, hints: Hints, options: CandidateOptions): string[] {
  if (findTextValidator(type.format))
    return countUpTo(options.distinctCount).map((number) => formatNumberedValue(type, '', number));
  if (isStringType(type)) return generateStrings(hints, options);
  return type.primitive === 'Date' ? generateDates(type, options) : generateNumbers(type, options);
}

function generateStrings(hints: Hints, { comparedValues, distinctCount, roundSize }: CandidateOptions): string[] {
  const shared = countUpTo(usesOrdering(hints) ? distinctCount : roundSize).flatMap((number) =>
    generateNameVariants('text', number, hints),
  );
  const samples = [...hints.patterns].flatMap((pattern) => samplePattern(pattern, distinctCount));
  const isParsed = hints.stringOperations.has('toInteger') || hints.stringOperations.has('toReal');
  const numerals = isParsed ? addOffsets(extractNumbers(comparedValues), [-1, 0, 1]).map(String) : [];
  const booleanTexts = hints.stringOperations.has('toBoolean') ? ['true', 'false'] : [];
  const texts = comparedValues.filter((value) => typeof value === 'string');
  return [
    '',
    ...shared,
    ...texts,
    ...(usesCaseOperations(hints) ? texts.flatMap(getCaseVariants) : []),
    ...samples,
    ...numerals,
    ...booleanTexts,
  ];
}

function generateDates(type: DataType, { comparedValues, distinctCount }: CandidateOptions): string[] {
  const times = addOffsets(comparedValues.filter((value) => value instanceof Date).map(Number), [
    -MS_PER_DAY,
    0,
    MS_PER_DAY,
  ]);
  return [
    ...countUpTo(distinctCount).map((number) => formatNumberedValue(type, '', number)),
    ...times.map((time) => formatSchemaDate(new Date(time), type.format)),
  ];
}

function generateNumbers(
  type: DataType,
  { comparedValues, distinctCount, roundSize, runLength }: CandidateOptions,
): string[] {
  const constants = extractNumbers(comparedValues);
  const neighbours = addOffsets(constants, [-1, 0, ...countUpTo(Math.max(roundSize, runLength))]);
  const sums = roundSize > 1 && constants.length <= MAX_SUMMED_CONSTANTS ? addOffsets(constants, constants) : [];
  const midpoints = constants.slice(1).map((number, index) => (number + constants[index]) / 2);
  const candidates = [-1, 0, ...countUpTo(distinctCount), ...neighbours, ...sums];
  return (
    isRealType(type)
      ? [...candidates, 0.5, ...midpoints]
      : [...candidates, ...(roundSize > 1 ? midpoints : [])].map(Math.floor)
  ).map(String);
}

/**
 * Returns the range `-m..m` to search for an unbounded Integer attribute, where `m` is four times the largest magnitude
 * in `comparedValues`, and at least 1,000.
 */
export function computeIntegerRange(comparedValues: readonly Value[]): Interval {
  const magnitude = BigInt(
    Math.ceil(Math.max(1000, ...extractNumbers(comparedValues).map((number) => 4 * Math.abs(number)))),
  );
  return { min: -magnitude, max: magnitude };
}

/** Returns `number` and the doubles within two ULPs of it, to allow for rounding. */
export function getAdjacentDoubles(number: number): number[] {
  const [bits] = new BigInt64Array(Float64Array.of(number).buffer);
  const neighbours = new Float64Array(BigInt64Array.from([-2n, -1n, 0n, 1n, 2n], (step) => bits + step).buffer);
  return number === 0 ? [0] : [...neighbours];
}
