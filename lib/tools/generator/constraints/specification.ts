// The user's specification of the constraints to generate, and its validation.
import { LIMITS } from '../../../../metamodel/support/limits.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import { formatList } from '../../../engine/reporting/text-formatting.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import { parseIntegerOption } from '../integer-option.js';
import { MEASURES, type Measures } from '../metrics/measures.js';

const DEFAULT_WEIGHTS = {
  arithmetic: 1,
  strings: 1,
  collections: 1,
  typeTests: 1,
  joins: 1,
  lets: 1,
  conditionals: 1,
  closures: 1,
  iterate: 1,
  undefined: 0,
};

export type Construct = keyof typeof DEFAULT_WEIGHTS;

export type Range = readonly [min: number, max: number];

/**
 * Specifies the constraints to generate. Each complexity measure, such as `size` or `depth`, applies to every
 * constraint, and is an exact value or a range `[min, max]`.
 */
export interface Specification extends Partial<Record<keyof Measures, number | Range>> {
  /**
   * The number of constraints, including both constraints of each contradictory pair (see `conflicts`). Default: 10.
   */
  readonly count?: number;
  /** The names of the context classes. Default: every class that has a feature. */
  readonly classes?: readonly string[];
  /** The features that constraints may read, each as `name` or `Class::name`. Default: all stored features. */
  readonly features?: readonly string[];
  /** The number of pairs of constraints that contradict each other. Default: 0. */
  readonly conflicts?: number;
  /**
   * A factor on how often each group of OCL constructs, such as `arithmetic` or `lets`, is generated: 1 is the normal
   * frequency, and 0 disables the group.
   */
  readonly weights?: Readonly<Partial<Record<Construct, number>>>;
}

/** A validated `Specification` with defaults applied. */
export interface GeneratorOptions extends Pick<Specification, 'classes' | 'features'> {
  readonly count: number;
  readonly conflicts: number;
  readonly ranges: Partial<Record<keyof Measures, Range>>;
  readonly weights: Readonly<Record<Construct, number>>;
}

const SPECIFICATION_KEYS = ['count', 'classes', 'features', 'conflicts', 'weights', ...MEASURES];

function assertKnownKeys(value: unknown, allowedKeys: readonly string[], description: string): void {
  if (typeof value !== 'object' || !value || Array.isArray(value)) throwOclError(`${description} must be an object.`);
  for (const key of Object.keys(value)) {
    if (!allowedKeys.includes(key))
      throwOclError(
        `${description} has no '${key}'.${formatSuggestion(key, allowedKeys) || ` It has ${allowedKeys.join(', ')}.`}`,
      );
  }
}

function parseRange(measure: keyof Measures, value: unknown): Range {
  const limit = measure === 'depth' ? LIMITS.generatedDepth : LIMITS.generatedSize;
  const bounds = Array.isArray(value) && value.length === 2 ? value : [value, value];
  const [min, max] = bounds.map((bound) => parseIntegerOption(measure, bound, limit));
  return min <= max ? [min, max] : throwOclError(`'${measure}' must be [min, max], but ${min} is above ${max}.`);
}

function assertConsistentOptions({ count, conflicts, ranges }: GeneratorOptions): void {
  if (2 * conflicts > count)
    throwOclError(`${conflicts} conflicts take ${2 * conflicts} constraints, but the count is ${count}.`);
  if (ranges.quantifiers?.[0] && ranges.depth?.[1] === 0)
    throwOclError('A quantifier has a depth of 1, but the depth must be 0.');
}

export function formatRanges(ranges: GeneratorOptions['ranges']): string {
  const parts = Object.entries(ranges).map(([name, [a, b]]) => `${name} ${a === b ? a : `${a} to ${b}`}`);
  return formatList(parts);
}

/** Validates `specification` and applies defaults. Throws an `OclError` if it is malformed or inconsistent. */
export function parseSpecification(specification: Specification): GeneratorOptions {
  assertKnownKeys(specification, SPECIFICATION_KEYS, 'The specification');
  const { count = 10, conflicts = 0, classes, features, weights = {} } = specification;
  assertKnownKeys(weights, Object.keys(DEFAULT_WEIGHTS), "'weights'");
  for (const [name, weight] of Object.entries(weights)) {
    if (!Number.isFinite(weight) || weight < 0) throwOclError(`The weight of '${name}' must be a number, 0 or more.`);
  }
  for (const [name, names] of Object.entries({ classes, features })) {
    const isValid = Array.isArray(names) && names.length > 0 && names.every((element) => typeof element === 'string');
    if (names !== undefined && !isValid) throwOclError(`'${name}' must be a list of one or more names.`);
  }
  const specifiedMeasures = MEASURES.filter((measure) => specification[measure] !== undefined);
  const options: GeneratorOptions = {
    count: parseIntegerOption('count', count, LIMITS.generatedConstraints),
    conflicts: parseIntegerOption('conflicts', conflicts, LIMITS.generatedConstraints),
    classes,
    features,
    ranges: Object.fromEntries(
      specifiedMeasures.map((measure) => [measure, parseRange(measure, specification[measure])]),
    ),
    weights: { ...DEFAULT_WEIGHTS, ...weights },
  };
  assertConsistentOptions(options);
  return options;
}
