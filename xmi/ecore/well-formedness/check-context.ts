import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { EcoreSource } from '../ecore-source.js';

/**
 * The consequence of violating an Ecore well-formedness rule, which determines the severity of the report. `instances`:
 * instance files cannot be interpreted reliably. `metamodel`: the metamodel is invalid but usable. `code`: only the
 * Java code that EMF generates is affected. `advice`: the metamodel is suspicious but may be valid.
 */
export type Impact = 'instances' | 'metamodel' | 'code' | 'advice';

export interface CheckContext {
  readonly source: EcoreSource;
  /** Whether to report violations that affect only the Java code that EMF generates. If false, checks may skip them. */
  readonly includesCodeRules: boolean;
  report(impact: Impact, object: ObjectId, message: string): void;
}

/** Checks the well-formedness of `object`, an element of an .ecore file such as an EClass or an EReference. */
export type ElementCheck = (object: ObjectId, context: CheckContext) => void;

export function getName(source: EcoreSource, object: ObjectId): string {
  return source.getString(object, 'name') ?? '';
}

/** Returns `'Shop'` for a package or a classifier, and a path such as `Shop::sell::price` for an element inside one. */
export function describeElement(source: EcoreSource, object: ObjectId): string {
  const names: string[] = [];
  for (let element: ObjectId | null = object; element !== null; element = source.state.getContainer(element)) {
    if (source.isInstanceOf(element, 'ENamedElement')) names.unshift(getName(source, element));
    if (source.isInstanceOf(element, 'EClassifier') || source.isInstanceOf(element, 'EPackage')) break;
  }
  return names.length === 1 ? `'${names[0]}'` : names.join('::');
}

/**
 * Returns a [duplicate, first] pair for each of `elements` whose key equals that of an earlier one. Elements for which
 * `getKey` returns `undefined` are ignored.
 */
export function findDuplicates<T>(elements: readonly T[], getKey: (element: T) => unknown): [T, T][] {
  const firstByKey = new Map<unknown, T>();
  const pairs: [T, T][] = [];
  for (const element of elements) {
    const key = getKey(element);
    if (firstByKey.has(key)) pairs.push([element, firstByKey.get(key)!]);
    else if (key !== undefined) firstByKey.set(key, element);
  }
  return pairs;
}

export function isManyValued(source: EcoreSource, typedElement: ObjectId): boolean {
  const upperBound = source.getNumber(typedElement, 'upperBound');
  return upperBound > 1 || upperBound === -1;
}

/** Whether the file gives the reference `name` of `object` a value, even one that cannot be resolved. */
export function isDeclared(source: EcoreSource, object: ObjectId, name: string): boolean {
  const { attributes, children } = source.getXmlElement(object)!;
  return attributes.has(name) || children.some((child) => child.name === name);
}
