// Generates attribute values in their lexical form.
import { isMany, type DataType, type Facets, type Feature } from '../../../../metamodel/elements.js';
import { createValueParser, formatValue, type ValueParser } from '../../../../metamodel/identity/lexical-values.js';
import { createSampleDate, createSampleText } from '../../../../metamodel/identity/schema-values.js';
import { STRING } from '../../../../metamodel/types.js';
import { createFacetConstraints } from '../../../engine/validation/structure/facets.js';
import type { Random } from '../random.js';
import { SAMPLE_WORDS, sampleInteger, sampleReal } from '../sample-values.js';
import { PatternSampler } from './pattern-sampler.js';

/**
 * Maps an index to an attribute value in text form. Distinct indexes give distinct values, until the values of the
 * attribute's type are used up.
 */
type ValueSequence = (index: number) => string;

const MS_PER_DAY = 86_400_000;
const FIRST_DAY = Date.UTC(2000, 0, 1);
const createDate = (index: number): Date =>
  new Date(FIRST_DAY + (index % 10_000) * MS_PER_DAY + Math.floor(index / 10_000) * 1000);

function getNumericRange({ bits = 53, facets = {}, primitive }: DataType): [min: number, max: number] {
  const { minInclusive, minExclusive, maxInclusive, maxExclusive } = facets;
  const width = Number(maxInclusive ?? maxExclusive ?? Infinity) - Number(minInclusive ?? minExclusive ?? -Infinity);
  // The distance that generated values keep from an exclusive bound.
  const step = primitive === 'Real' || primitive === 'ExactReal' ? Math.min(0.25, width / 4) : 1;
  const typeMax = 2 ** (Math.min(bits, 53) - 1) - 1;
  const max = Math.min(typeMax, Number(maxInclusive ?? Infinity), Number(maxExclusive ?? Infinity) - step);
  const min = Math.max(Number(minInclusive ?? -Infinity), Number(minExclusive ?? -Infinity) + step);
  return [min > -typeMax ? min : Math.min(0, max - (max < 0 ? 99 : 0)), max];
}

function createWord(index: number, { minLength = 0, maxLength = Infinity }: Facets = {}): string {
  const word = SAMPLE_WORDS[index % SAMPLE_WORDS.length] + (Math.floor(index / SAMPLE_WORDS.length) || '');
  if (maxLength < 16)
    return index
      .toString(36)
      .padStart(minLength, '0')
      .slice(-maxLength || Infinity);
  return word.padEnd(minLength, 'x');
}

/** Returns the number of distinct values that can be generated for a feature. */
export function countDistinctValues({ type }: Feature): number {
  if (type?.kind === 'enumeration') return new Set(type.literals.map(({ text }) => text)).size;
  if (type?.kind !== 'datatype') return type?.kind === 'any' ? Infinity : 0;
  if (type.facets?.enumeration?.length) return type.facets.enumeration.length;
  if (type.primitive === 'Boolean') return 2;
  if (type.format === 'char') return 26;
  if (['String', 'Opaque', 'Date'].includes(type.primitive)) return 36 ** (type.facets?.maxLength ?? Infinity);
  const [min, max] = getNumericRange(type);
  return Math.max(1, Math.floor(max - min) + 1);
}

function createValueSequence(feature: Feature): ValueSequence {
  const type = feature.type?.kind === 'datatype' ? feature.type : STRING;
  const createCyclicSequence =
    (texts: readonly string[]): ValueSequence =>
    (index) =>
      texts[index % texts.length];
  if (feature.type?.kind === 'enumeration')
    return createCyclicSequence([...new Set(feature.type.literals.map(({ text }) => text))]);
  if (type.facets?.enumeration?.length)
    return createCyclicSequence(type.facets.enumeration.map((value) => formatValue(type, value)));
  switch (type.primitive) {
    case 'Boolean':
      return createCyclicSequence(['false', 'true']);
    case 'Date':
      if (/^xsd-(G|Time)/.test(type.format ?? '')) return (index) => createSampleDate(type.format, 2000, index % 8000);
      return (index) => formatValue(type, createDate(index));
    case 'String':
    case 'Opaque':
      if (type.javaClass === 'byte[]') return (index) => index.toString(16).padStart(8, '0');
      return (index) => createSampleText(type.format, index) ?? createWord(index, type.facets);
    default: {
      const [min, max] = type.format === 'char' ? [97, 122] : getNumericRange(type);
      const count = countDistinctValues(feature);
      return (index) => formatValue(type, Math.min(max, min + (index % count)));
    }
  }
}

/** Samples random values for one attribute. */
export class AttributeSampler {
  readonly parseValue: ValueParser;
  private readonly getText: ValueSequence;
  private readonly distinctCount: number;
  private readonly facetChecks: ReturnType<typeof createFacetConstraints>;
  private readonly patternSampler: PatternSampler | undefined;
  private readonly sampleIndex: () => number;

  /**
   * `nextSerial` is given for an ID or key attribute, whose values must be unique. It returns a new integer on each
   * call, and each integer is mapped to a different attribute value. If `usedTexts` is given, the sampler skips the
   * values in it and adds those that it returns.
   */
  constructor(
    readonly feature: Feature,
    private readonly random: Random,
    objectCount: number,
    private readonly nextSerial?: () => number,
    private readonly usedTexts?: Set<string>,
  ) {
    const { primitive, facets } = feature.type as Partial<DataType>;
    this.getText = createValueSequence(feature);
    this.distinctCount = countDistinctValues(feature);
    this.parseValue = createValueParser(feature.type);
    this.facetChecks = facets ? createFacetConstraints(facets) : [];
    const hasPatterns = facets?.patterns?.length && !facets.enumeration?.length;
    this.patternSampler = hasPatterns ? new PatternSampler(facets, (text) => this.satisfiesFacets(text)) : undefined;
    // In a small instance, strings mostly come from `SAMPLE_WORDS`, so that they can equal the string literals of
    // generated constraints. In a large instance they are mostly distinct.
    const sampleTextIndex = (): number =>
      random.nextInt(random.nextBoolean(Math.min(0.7, 500 / objectCount)) ? SAMPLE_WORDS.length : objectCount);
    if (this.distinctCount < 26) this.sampleIndex = () => random.nextInt(this.distinctCount);
    else if (primitive === 'Real' || primitive === 'ExactReal') this.sampleIndex = () => sampleReal(random);
    else
      this.sampleIndex =
        primitive === 'Integer' || primitive === 'UnlimitedNatural' ? () => sampleInteger(random) : sampleTextIndex;
  }

  /**
   * Returns up to `count` random attribute values in text form; fewer if the type has too few distinct values, or if no
   * string that matches its pattern facets was found.
   */
  sampleTexts(count: number): string[] {
    const texts: string[] = [];
    let skippedCount = 0;
    const isUnique = isMany(this.feature) && this.feature.unique;
    for (let attempt = 0; texts.length < count && attempt < 20 * count && this.distinctCount > 0; attempt++) {
      const index = this.nextSerial ? this.nextSerial() : this.sampleIndex() + (attempt > count ? attempt : 0);
      if (this.feature.isId && index >= this.distinctCount) break;
      const text =
        (this.nextSerial ? this.patternSampler?.takeUniqueMatch() : this.patternSampler?.getMatch(index)) ??
        this.getText(index);
      if (this.usedTexts?.has(text)) {
        // `text` is already taken, so try another value. Do not count this against the loop's limit on `attempt`,
        // because a long run of taken values would exhaust that limit. At most `usedTexts.size` retries are exempt, so
        // that the loop ends.
        if (skippedCount++ < this.usedTexts.size) attempt--;
      } else if (this.satisfiesFacets(text) && !(isUnique && texts.includes(text))) {
        this.usedTexts?.add(text);
        texts.push(text);
      }
    }
    return texts;
  }

  private satisfiesFacets(text: string): boolean {
    if (this.facetChecks.length === 0) return true;
    const value = this.parseValue(text);
    return value !== undefined && this.facetChecks.every(([, isSatisfied]) => isSatisfied(value));
  }
}
