// The parts of EMF URI fragments that identify an object by a value instead of a list index: ID attributes, key
// attributes (`eKeys`) and the names of Ecore elements.
import { EcoreView } from '../ecore/view.js';
import { isMany, type Class, type Feature } from '../elements.js';
import type { ObjectId } from '../state/pages.js';
import type { State } from '../state/state.js';
import { formatValue } from './lexical-values.js';

const idAttributes = new WeakMap<Class, Feature | null>();

export function findIdAttribute(type: Class): Feature | null {
  let attribute = idAttributes.get(type);
  if (attribute === undefined) {
    attribute = type.allFeatures.find((feature) => feature.isId && !isMany(feature)) ?? null;
    idAttributes.set(type, attribute);
  }
  return attribute;
}

/** Returns the lexical form of the ID attribute of `object`, or `undefined` if it has none or it is unset. */
export function findIdValue(state: State, object: ObjectId): string | undefined {
  const attribute = findIdAttribute(state.getClass(object));
  const value = attribute && state.getValue(object, attribute);
  if (!attribute || value === null) return undefined;
  const isSet = attribute.unsettable ? state.isAssigned(object, attribute) : value !== attribute.defaultValue;
  return isSet ? formatValue(attribute.type, value) : undefined;
}

function encodePercentEscapes(text: string, reserved: RegExp): string {
  return text.replace(reserved, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

const RESERVED_IN_NAME = /[\0- "#%&',/:<>]/g;
const RESERVED_IN_SOURCE = /[\0- "#%/<>?[\\\]^`{|}]/g;

export function encodeName(name: string): string {
  return encodePercentEscapes(name, RESERVED_IN_NAME);
}

/**
 * Formats the values that `object` has for the key attributes `keys` (EMF's `eKeys`), as written between the brackets
 * of a URI fragment segment such as `@people[name='Ann%20Lee',born=null]`.
 */
export function formatKeyPredicate(state: State, object: ObjectId, keys: readonly Feature[]): string {
  const conditions = keys.map((key) => {
    const texts = state
      .getValues(object, key)
      .map((value) => (value === null ? 'null' : `'${encodeName(formatValue(key.type, value))}'`));
    return `${key.name}=${isMany(key) ? `[${texts.join(',')}]` : (texts[0] ?? 'null')}`;
  });
  return conditions.join(',');
}

/**
 * Returns the URI fragment segment of each named child and each EAnnotation of the Ecore element `owner`. As in EMF, it
 * is the child's name or `%source%`, with a suffix `.1`, `.2`, ... for duplicates.
 */
export function computeNamedSegments(state: State, owner: ObjectId): Map<ObjectId, string> {
  const view = new EcoreView(state);
  const segments = new Map<ObjectId, string>();
  const counts = new Map<string, number>();
  for (const child of state.getContents(owner)) {
    const baseSegment = child < 0 ? undefined : findBaseSegment(view, child);
    if (baseSegment === undefined) continue;
    const count = counts.get(baseSegment) ?? 0;
    counts.set(baseSegment, count + 1);
    segments.set(child, count === 0 ? baseSegment : `${baseSegment}.${count}`);
  }
  return segments;
}

function findBaseSegment(view: EcoreView, child: ObjectId): string | undefined {
  if (view.isInstanceOf(child, 'ENamedElement')) return encodeName(view.getString(child, 'name') ?? '') || '%';
  if (!view.isInstanceOf(child, 'EAnnotation')) return undefined;
  return `%${encodePercentEscapes(view.getString(child, 'source') ?? '', RESERVED_IN_SOURCE) || '%'}%`;
}
