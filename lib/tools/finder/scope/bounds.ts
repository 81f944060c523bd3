// Parses the user's scope into bounds on objects, links and values.
import { isDerived } from '../../../../metamodel/associations.js';
import {
  getQualifiedName,
  isReference,
  type Association,
  type Class,
  type Classifier,
  type Facets,
  type Feature,
  type Type,
} from '../../../../metamodel/elements.js';
import { createValueParser } from '../../../../metamodel/identity/lexical-values.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import { BOOLEAN, INTEGER, REAL, STRING } from '../../../../metamodel/types.js';
import type { Range } from '../logic/cardinality.js';

/**
 * Bounds for {@link find}, keyed by the name of a class, association, type or `Class.feature`. A bound is a number
 * (`3`), a range (`'2..5'`, `'1..*'`) or a list of values (`'red,green'` or an array).
 */
export type ScopeSpec = Readonly<Record<string, string | number | readonly (string | number | boolean)[]>>;

/** The integers from `min` to `max`, inclusive. */
export interface Interval {
  readonly min: bigint;
  readonly max: bigint;
}

/**
 * The allowed values of an attribute: an Integer interval, or a list of values as text (`texts`). If `realRange` is
 * set, every Real in that range is allowed, and `texts` are only samples of it.
 */
export type Domain =
  Interval | { readonly texts: readonly string[] } | { readonly texts: readonly string[]; readonly realRange: Facets };

export interface Bounds {
  readonly spec: Readonly<Record<string, string>>;
  readonly classes: Map<Class, Range>;
  /** The allowed number of direct instances of each class, not counting instances of subclasses. */
  readonly directInstances: Map<Class, Range>;
  /**
   * The allowed number of objects of each concrete class that has no bound of its own or of a superclass. It is set by
   * the scope key `*`.
   */
  defaultClassRange?: Range;
  /** The allowed total number of links of each reference, summed over all objects. */
  readonly links: Map<Feature, Range>;
  readonly values: Map<Feature | Type, Domain>;
}

/** The prefix of a scope key, as in `only Person`, that bounds the instances of a class without its subclasses. */
export const DIRECT_INSTANCES_PREFIX = 'only ';
const PRIMITIVES = [BOOLEAN, INTEGER, REAL, STRING];
const REAL_SAMPLE_INTERVALS = 20;

export function formatRange({ lower, upper }: Range): string {
  return lower === upper ? `${lower}` : `${lower}..${upper === Infinity ? '*' : upper}`;
}

/**
 * Merges two sets of bounds; `overrides` wins. A key such as `Person` in `overrides` also removes the key `only Person`
 * (the bound on direct instances) from `base`.
 */
export function overrideScope(base: ScopeSpec, overrides: ScopeSpec): ScopeSpec {
  const replacedNames = Object.keys(overrides).map((name) => DIRECT_INSTANCES_PREFIX + name);
  const remainingEntries = Object.entries(base).filter(([name]) => !replacedNames.includes(name));
  return { ...Object.fromEntries(remainingEntries), ...overrides };
}

export function parseBounds(metamodel: Metamodel, scope: ScopeSpec): Bounds {
  const spec = Object.fromEntries(Object.entries(scope).map(([name, value]) => [name, String(value)]));
  const bounds: Bounds = { spec, classes: new Map(), directInstances: new Map(), links: new Map(), values: new Map() };
  for (const [name, value] of Object.entries(scope)) {
    const rejectEntry = (reason: string): never => {
      throw new OclError({ message: `The scope ${name}=${spec[name]} cannot be used. ${reason}` });
    };
    const isDirect = name.startsWith(DIRECT_INSTANCES_PREFIX);
    const targetName = isDirect ? name.slice(DIRECT_INSTANCES_PREFIX.length) : name;
    const target = name === '*' ? undefined : resolveScopeTarget(metamodel, targetName, rejectEntry);
    const parseCount = (): Range => parseRange(spec[name], rejectEntry);
    if (!target) bounds.defaultClassRange = parseCount();
    else if (target.kind === 'class') (isDirect ? bounds.directInstances : bounds.classes).set(target, parseCount());
    else if (isDirect) rejectEntry(`'${targetName}' is not a class.`);
    else if (target.kind === 'association') {
      if (!target.linkClass) bounds.links.set(target.ends[1].feature!, parseCount());
      else if (isDerived(target)) rejectEntry('Its links are derived. Bound their number with a requirement.');
      else bounds.classes.set(target.linkClass, parseCount());
    } else if (target.kind === 'feature' && isReference(target)) bounds.links.set(target, parseCount());
    else if (target.kind === 'feature' && target.derived) rejectEntry('It is derived. Bound it with a requirement.');
    else bounds.values.set(target, parseDomain(target.kind === 'feature' ? target.type : target, value, rejectEntry));
  }
  return bounds;
}

function resolveScopeTarget(
  metamodel: Metamodel,
  name: string,
  rejectEntry: (reason: string) => never,
): Classifier | Association | Feature {
  const findClassifiers = (path: string): Classifier[] => {
    const matches = metamodel
      .findClassifiers(path.split('::').at(-1)!)
      .filter((classifier) => `::${getQualifiedName(classifier)}`.endsWith(`::${path}`));
    const userDefined = matches.filter((classifier) => !classifier.package?.builtIn);
    return userDefined.length > 0 ? userDefined : matches;
  };
  const primitive = PRIMITIVES.find((type) => type.name === name);
  const classifiers = findClassifiers(name);
  if (!primitive && classifiers.length > 1) rejectEntry(`Write ${classifiers.map(getQualifiedName).join(' or ')}.`);
  const found =
    primitive ?? classifiers.at(0) ?? metamodel.associations.find((association) => association.name === name);
  if (found) return found;
  const [, path = '', member] = /^(.+)(?:\.|::)(.+)$/.exec(name) ?? [];
  const owner = findClassifiers(path).find((classifier) => classifier.kind === 'class');
  if (!owner) {
    const candidateNames = [...PRIMITIVES, ...metamodel.associations].map((element) => element.name);
    return rejectEntry(
      `There is no class, association or type '${path || name}'.${formatSuggestion(path || name, [...candidateNames, ...metamodel.getClassifierNames()])}`,
    );
  }
  const feature = owner.allFeatures.find((candidate) => candidate.name === member);
  if (feature && feature.owner !== owner)
    rejectEntry(`The feature is inherited: write ${feature.owner.name}.${member}.`);
  const members = owner.allFeatures.map((candidate) => candidate.name);
  return feature ?? rejectEntry(`${owner.name} has no feature '${member}'.${formatSuggestion(member, members)}`);
}

function parseRange(text: string, rejectEntry: (reason: string) => never): Range {
  const [, min, max = min] =
    /^\s*(\d+)\s*(?:\.\.\s*(\d+|\*)\s*)?$/.exec(text) ??
    rejectEntry('Write a number or a range, as in 3, 2..5 or 1..*.');
  const range = { lower: Number(min), upper: max === '*' ? Infinity : Number(max) };
  return range.lower <= range.upper ? range : rejectEntry('The range is empty.');
}

function parseDomain(type: Type | undefined, value: ScopeSpec[string], rejectEntry: (reason: string) => never): Domain {
  const primitive = type?.kind === 'datatype' ? type.primitive : undefined;
  if (!primitive && type?.kind !== 'enumeration')
    rejectEntry('Only values of data types and enumerations can be listed.');
  const isInteger = primitive === 'Integer' || primitive === 'UnlimitedNatural';
  const range = /^\s*(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)\s*$/.exec(String(value))?.slice(1);
  if (range && Number(range[0]) > Number(range[1])) rejectEntry('The range is empty.');
  if (range && isInteger && !range.join().includes('.')) return { min: BigInt(range[0]), max: BigInt(range[1]) };
  if (range && (primitive === 'Real' || primitive === 'ExactReal')) {
    const [minInclusive, maxInclusive] = range.map(Number);
    return { texts: sampleEvenly(minInclusive, maxInclusive), realRange: { minInclusive, maxInclusive } };
  }
  if (range && typeof value === 'string') rejectEntry('List the values with commas.');
  const rawTexts =
    typeof value === 'object'
      ? value.map(String)
      : String(value)
          .split(',')
          .map((text) => text.trim().replace(/^'(.*)'$/, '$1'));
  const texts = rawTexts.map(
    (text) => (type?.kind === 'enumeration' && type.literals.find(({ name }) => name === text)?.text) || text,
  );
  const invalidText = texts.find((text) => createValueParser(type)(text) === undefined);
  return invalidText === undefined
    ? { texts }
    : rejectEntry(`'${invalidText}' is not a value of ${(type as Classifier).name}.`);
}

function sampleEvenly(min: number, max: number): string[] {
  return Array.from(
    { length: REAL_SAMPLE_INTERVALS + 1 },
    (_, step) => `${Number((min + ((max - min) * step) / REAL_SAMPLE_INTERVALS).toPrecision(12))}`,
  );
}
