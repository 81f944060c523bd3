import type { EnumLiteral, Type } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { ANY } from '../../../metamodel/types.js';
import { BoxedObject, Collection, Tuple, type Value } from '../../../metamodel/values.js';

export interface Replacements {
  mapObject?(object: ObjectId): Value;
  mapLiteral?(literal: EnumLiteral): Value;
}

/**
 * Returns the feature value `value`, of type `type`, with `replacements` applied to each object and enumeration literal
 * in it. It recurses, because an attribute of a USE model can hold nested collections and tuples.
 */
export function mapStoredValue(value: Value, type: Type | undefined, replacements: Replacements): Value {
  if (value === null || type?.kind === 'datatype') return value;
  if (type?.kind === 'class') return replacements.mapObject?.(value as ObjectId) ?? value;
  if (typeof value !== 'object') return value;
  if (value instanceof BoxedObject)
    return new BoxedObject(replacements.mapObject?.(value.object as number) ?? value.object);
  if (value instanceof Collection) {
    const element = type?.kind === 'collection' ? type.element : ANY;
    const items = value.items.map((item) => mapStoredValue(item, element, replacements));
    return new Collection(value.kind, items);
  }
  if (value instanceof Tuple) {
    const getPartType = (index: number): Type => (type?.kind === 'tuple' ? type.parts[index].type : ANY);
    const values = value.values.map((part, index) => mapStoredValue(part, getPartType(index), replacements));
    return new Tuple(value.names, values);
  }
  return 'kind' in value && value.kind === 'literal' ? (replacements.mapLiteral?.(value) ?? value) : value;
}
