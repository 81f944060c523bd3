// Keeps the encoding of a large instance small by letting each object choose an attribute's value from only a few.
// Objects get different subsets, so that many objects can still have different values.
import { isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { NO_LIMITS, type NumericLimits } from './attribute-limits.js';
import type { Domain } from './bounds.js';
import { isRealType, isStringType } from './candidates.js';
import { countCapacity, type Capacity } from './capacities.js';
import type { Hints } from './hints.js';
import type { Sparsity } from './sparsity.js';

export interface SparseValueOptions {
  readonly hints: ReadonlyMap<Feature, Hints>;
  readonly attributeLimits: ReadonlyMap<Feature, NumericLimits>;
  readonly capacities: ReadonlyMap<Class, Capacity>;
  /**
   * If set, each object may choose from only a few link targets and attribute values, which keeps the encoding of a
   * large instance small.
   */
  readonly sparsity?: Sparsity;
}

/**
 * If the search has room for at least this many objects with a given attribute, each of them may take only a few of the
 * attribute's allowed values, to keep the encoding small. With fewer objects, each may take any allowed value.
 */
const MIN_SPARSE_OBJECTS = 12;

/** The allowed values of an attribute in a fixed order, accessed by index because there may be too many to list. */
interface ValueSequence {
  readonly length: bigint;
  /**
   * The attribute values, as text, that are candidates for every object and not just for some: for example the ends of
   * the range, and the literals in constraints. The most useful come first, since only the first few are used.
   */
  readonly commonTexts: readonly string[];
  getText(index: bigint): string;
}

export class SparseValueSelector {
  private readonly ordinals = new Map<Feature, bigint>();
  private readonly sequences = new Map<Feature, ValueSequence>();

  constructor(private readonly options: SparseValueOptions) {}

  /**
   * Whether the solver may choose each object's value of the given attribute from only a small subset of the allowed
   * values, rather than from all of them. This keeps the circuit small when there are many objects.
   */
  isSparse({ owner }: Feature): boolean {
    const { sparsity, capacities } = this.options;
    return (
      !!sparsity && sparsity.valueCount < Infinity && countCapacity(capacities, owner.descendants) >= MIN_SPARSE_OBJECTS
    );
  }

  /**
   * Returns the few values of `domain` (all allowed values of `feature`) that one object may take. Successive calls
   * return different subsets, so call it once per object, always with the same `domain`.
   */
  selectFromDomain(feature: Feature, domain: Domain): Domain {
    if (!this.isSparse(feature)) return domain;
    const sequence = getOrCompute(this.sequences, feature, () => this.createSequence(feature, domain));
    const { valueCount } = this.options.sparsity!;
    const ordinal = this.ordinals.get(feature) ?? 0n;
    this.ordinals.set(feature, ordinal + 1n);
    // `sequence` lists the allowed values, and `offset` shifts the indexes offered to object number `ordinal`. It
    // differs between same-typed attributes `a` and `b` of one object, so that `a < b` is satisfiable. It grows after
    // every `sequence.length` objects, so that later objects get new pairs (a, b).
    const offset = BigInt(this.countPrecedingAttributes(feature)) * (1n + ordinal / (sequence.length || 1n));
    const texts = valueCount > 1 ? sequence.commonTexts.slice(0, 2 * valueCount) : [];
    // The candidate values for this object are every `stride`-th value of `sequence`, starting one index later than for
    // the previous object. With a stride of 10, objects get {0, 10, ...}, {1, 11, ...} and so on, so they can have
    // distinct values even if a constraint requires `value < 5`.
    const stride = sequence.length / BigInt(valueCount) || 1n;
    for (let index = (ordinal + offset) % stride; index < sequence.length; index += stride)
      texts.push(sequence.getText(index));
    return { texts };
  }

  selectFromTexts(feature: Feature, texts: readonly string[]): readonly string[] {
    return (this.selectFromDomain(feature, { texts }) as { texts: readonly string[] }).texts;
  }

  private countPrecedingAttributes(feature: Feature): number {
    const attributes = feature.owner.allFeatures.filter((other) => !isReference(other) && other.type === feature.type);
    return attributes.indexOf(feature);
  }

  private createSequence(feature: Feature, domain: Domain): ValueSequence {
    const { type } = feature;
    const isInteger = type?.kind === 'datatype' && !isStringType(type) && !isRealType(type);
    const limits = (isInteger && this.options.attributeLimits.get(feature)) || NO_LIMITS;
    const literals = [...(this.options.hints.get(feature)?.literals ?? [])];
    const neighbours = literals.flatMap((literal): (number | string)[] =>
      typeof literal === 'number' ? [literal, literal + 1, literal - 1] : typeof literal === 'string' ? [literal] : [],
    );
    if ('texts' in domain) {
      const isOutside = (text: string): boolean => Number(text) < limits.min || Number(text) > limits.max;
      const texts = [...new Set(domain.texts.filter((text) => !isOutside(text)))];
      const commonTexts = [...texts.slice(0, 1), ...neighbours.map(String).filter((text) => texts.includes(text))];
      return {
        length: BigInt(texts.length),
        commonTexts: [...new Set([...commonTexts, ...texts])],
        getText: (index) => texts[Number(index)],
      };
    }
    const min = limits.min > domain.min ? BigInt(limits.min) : domain.min;
    const max = limits.max < domain.max ? BigInt(limits.max) : domain.max;
    const lowest = Array.from({ length: this.options.sparsity!.valueCount }, (_, index) => min + BigInt(index));
    const common = [min, max, ...neighbours.filter(Number.isInteger).map(BigInt), ...lowest];
    return {
      length: max < min ? 0n : max - min + 1n,
      commonTexts: [...new Set(common.filter((value) => min <= value && value <= max).map(String))],
      getText: (index) => `${min + index}`,
    };
  }
}
