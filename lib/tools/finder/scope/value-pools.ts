// Chooses the set of values (the pool) from which the solver picks each attribute value of each object.
import type { Class, DataType, Facets, Feature, Type } from '../../../../metamodel/elements.js';
import { createValueParser, formatValue } from '../../../../metamodel/identity/lexical-values.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { toLowerFirst } from '../../../../metamodel/support/text-formatting.js';
import { BOOLEAN, INTEGER, REAL, STRING } from '../../../../metamodel/types.js';
import type { Value } from '../../../../metamodel/values.js';
import { createFacetConstraints } from '../../../engine/validation/structure/facets.js';
import { removeDuplicates } from '../../../ocl/runtime/membership.js';
import { compareValues } from '../../../ocl/runtime/ordering.js';
import type { Bounds, Domain, Interval } from './bounds.js';
import {
  computeIntegerRange,
  formatNumberedValue,
  generateCandidates,
  generateNameVariants,
  getAdjacentDoubles,
  isStringType,
} from './candidates.js';
import { countCapacity } from './capacities.js';
import { getFeatureHints, type Hints } from './hints.js';
import { SparseValueSelector, type SparseValueOptions } from './sparse-values.js';

export interface EnumeratedPool {
  /** The values that the search tries for one attribute of one object, in ascending order. */
  readonly values: readonly Value[];
  /**
   * For a String attribute: a candidate value made of the class or attribute name and a number that differs per object,
   * such as `person1` for the `name` of one Person and `person2` for the next.
   */
  readonly generatedName?: string;
  /**
   * Set if `values` are only a heuristic sample of the allowed values. It describes all allowed values: their type, and
   * the XML Schema facets (such as `minInclusive`) that they must satisfy.
   */
  readonly fullDomain?: { readonly type: DataType; readonly limits: readonly Facets[] };
}

/**
 * The values that the solver may pick for one attribute of one object: a list, or an Integer `Interval` if there are
 * too many to list.
 */
export type ValuePool = EnumeratedPool | Interval;

export interface ValuePoolOptions extends SparseValueOptions {
  readonly state: State;
  readonly bounds: Bounds;
  readonly roundSize: number;
  /**
   * How to encode attributes whose values the user did not bound. `candidates` lists a few heuristic values, which is
   * fastest. `ranges` uses bit vectors for Integers, which handles multiplication best. `symbolic` uses SMT variables,
   * and is the only one that can prove that no instance exists.
   */
  readonly valueStrategy: 'candidates' | 'ranges' | 'symbolic';
  /**
   * An instance that the solver found with exact Real arithmetic, but that the evaluator rejected when using doubles.
   * If set, the search tries only the values that each attribute has in this instance and, for a Real, the adjacent
   * doubles.
   */
  readonly exactSolution?: State;
}

const MAX_ENUMERATED_VALUES = 128n;
const MAX_DISTINCT_VALUES = 64;
const SCOPE_TYPES: Readonly<Record<string, Type>> = {
  Boolean: BOOLEAN,
  Integer: INTEGER,
  UnlimitedNatural: INTEGER,
  Real: REAL,
  ExactReal: REAL,
  String: STRING,
};

const isNatural = ({ primitive, format }: DataType): boolean => primitive === 'UnlimitedNatural' || format === 'char';

export class ValuePools {
  private readonly lastNumbers = new Map<string, number>();
  private readonly sharedCandidates = new Map<Feature, readonly string[]>();
  private readonly selector: SparseValueSelector;
  private readonly usedValues = new Map<Feature, ReadonlySet<string>>();

  constructor(private readonly options: ValuePoolOptions) {
    this.selector = new SparseValueSelector(options);
  }

  /**
   * Returns the values that the solver may pick for the attribute `feature` of one `ownerClass` object. Each call
   * generates new names (`person1`, then `person2`). The attribute's type must be a data type, an enumeration or
   * OclAny.
   */
  createPool(feature: Feature, ownerClass: Class): ValuePool {
    const type = feature.type!.kind === 'any' ? STRING : feature.type!;
    const domain = this.findScopedDomain(feature, type);
    if (type.kind === 'enumeration') return domain ? toPool(type, domain) : { values: type.literals };
    return this.createDataTypePool(feature, ownerClass, type as DataType, domain);
  }

  private createDataTypePool(
    feature: Feature,
    ownerClass: Class,
    type: DataType,
    domain: Domain | undefined,
  ): ValuePool {
    if (domain && !('realRange' in domain))
      return toPool(
        type,
        this.selector.selectFromDomain(feature, 'texts' in domain ? domain : narrowToType(domain, type)),
      );
    if (type.primitive === 'Boolean') return { values: [false, true] };
    const prefix = toLowerFirst(/^(name|id)$/i.test(feature.name) ? ownerClass.name : feature.name);
    const number = this.allocateNumber(feature, type, prefix);
    const generatedName = isStringType(type) ? formatNumberedValue(type, prefix, number) : undefined;
    const hints = getFeatureHints(feature, this.options.hints);
    if (!hints) return toPool(type, domain ?? { texts: [formatNumberedValue(type, prefix, number)] });
    if (this.options.valueStrategy === 'ranges' && type.primitive === 'Integer' && !type.facets?.enumeration?.length)
      return toPool(type, computeIntegerRange([...hints.literals]));
    const texts = this.getRoundedCandidates(feature, type) ??
      domain?.texts ?? [
        ...(generatedName ? generateNameVariants(prefix, number, hints) : []),
        ...this.selector.selectFromTexts(feature, this.getSharedCandidates(feature, type, hints)),
      ];
    const limits = [type.facets ?? {}, getWidthFacets(type), domain?.realRange ?? {}];
    const values = parseValidValues(type, texts, limits);
    return { values, generatedName, fullDomain: type.facets?.enumeration?.length ? undefined : { type, limits } };
  }

  private findScopedDomain(feature: Feature, type: Type): Domain | undefined {
    const { values } = this.options.bounds;
    return (
      values.get(feature) ??
      values.get(type) ??
      (type.kind === 'datatype' ? values.get(SCOPE_TYPES[type.primitive]) : undefined)
    );
  }

  /**
   * Returns the next number from which to generate a value of `feature`, such as 3 for `person3` with the `prefix`
   * `person`. Skips values that input objects already have. String attributes share one counter per `prefix`. Other ID
   * attributes all share one counter, because IDs must be unique across classes.
   */
  private allocateNumber(feature: Feature, type: DataType, prefix: string): number {
    const { state } = this.options;
    const usedValues = getOrCompute(this.usedValues, feature, () => {
      const competingFeatures = feature.isId ? state.metamodel.features.filter(({ isId }) => isId) : [feature];
      return new Set(collectValues(state, competingFeatures).map(String));
    });
    const counterKey = isStringType(type) ? prefix : feature.isId ? '#' : `#${feature.id}`;
    let number = (this.lastNumbers.get(counterKey) ?? 0) + 1;
    while (usedValues.has(formatNumberedValue(type, prefix, number))) number++;
    this.lastNumbers.set(counterKey, number);
    return number;
  }

  private getRoundedCandidates(feature: Feature, type: DataType): string[] | undefined {
    const { exactSolution } = this.options;
    const values = exactSolution && collectValues(exactSolution, [feature]).filter((value) => value !== null);
    return (type.primitive === 'Real' ? (values as number[] | undefined)?.flatMap(getAdjacentDoubles) : values)?.map(
      (value) => formatValue(type, value),
    );
  }

  private getSharedCandidates(feature: Feature, type: DataType, hints: Hints): readonly string[] {
    return getOrCompute(this.sharedCandidates, feature, () => {
      const { state, capacities, roundSize } = this.options;
      const valueCount = countCapacity(capacities, feature.owner.descendants) * Math.max(1, feature.lower);
      const isSparse = this.selector.isSparse(feature);
      const distinctCount = Math.max(
        2 * roundSize + 1,
        isSparse ? valueCount : Math.min(valueCount, MAX_DISTINCT_VALUES * roundSize),
      );
      const fixedValues = collectValues(state, hints.features).slice(0, MAX_DISTINCT_VALUES * roundSize);
      return generateCandidates(type, hints, {
        comparedValues: [...hints.literals, ...fixedValues, feature.defaultValue],
        distinctCount,
        roundSize,
        runLength: isSparse ? distinctCount : 0,
      });
    });
  }
}

function collectValues(state: State, features: Iterable<Feature>): readonly Value[] {
  return removeDuplicates(
    [...features].flatMap((feature) =>
      state.getExtent(feature.owner).flatMap((object) => state.getValues(object, feature)),
    ),
  );
}

/** Returns the bounds that the bit width and signedness of an integer type impose. */
function getWidthFacets(type: DataType): Facets {
  const span = type.format === 'char' ? 0x10000n : type.bits ? 1n << BigInt(type.bits - 1) : undefined;
  return { minInclusive: isNatural(type) ? 0 : span && -span, maxExclusive: span };
}

function parseValidValues(type: Type, texts: readonly string[], limits: readonly Facets[]): Value[] {
  const facetChecks = limits.flatMap(createFacetConstraints);
  const isUnsigned = type.kind === 'datatype' && isNatural(type);
  const values: (Value | undefined)[] = texts
    .filter((text) => !(isUnsigned && text.startsWith('-')))
    .map(createValueParser(type));
  const validValues = values.filter(
    (value): value is Value => value !== undefined && facetChecks.every(([, isMet]) => isMet(value)),
  );
  return removeDuplicates(validValues).toSorted(compareValues);
}

function toPool(type: Type, domain: Domain): ValuePool {
  const facets = (type.kind === 'datatype' && type.facets) || {};
  if ('texts' in domain) return { values: parseValidValues(type, domain.texts, [facets]) };
  const { min, max } = narrowToType(domain, type as DataType);
  if (max - min >= MAX_ENUMERATED_VALUES) return { min, max };
  return toPool(type, { texts: Array.from({ length: Number(max - min) + 1 }, (_, index) => `${min + BigInt(index)}`) });
}

function narrowToType(interval: Interval, type: DataType): Interval {
  return [type.facets ?? {}, getWidthFacets(type)].reduce(narrowInterval, interval);
}

function narrowInterval({ min, max }: Interval, facets: Facets): Interval {
  const toBounds = (value: Value | undefined, offset = 0n): bigint[] =>
    value == null ? [] : [BigInt(value as number) + offset];
  return {
    min: [...toBounds(facets.minInclusive), ...toBounds(facets.minExclusive, 1n)].reduce(
      (a, b) => (a > b ? a : b),
      min,
    ),
    max: [...toBounds(facets.maxInclusive), ...toBounds(facets.maxExclusive, -1n)].reduce(
      (a, b) => (a < b ? a : b),
      max,
    ),
  };
}
