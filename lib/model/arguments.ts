// Converts the JavaScript values that callers of the API pass into OCL values.
import { Decimal } from 'decimal.js';
import { joinTypes } from '../../metamodel/conformance.js';
import type { CollectionKind, Type } from '../../metamodel/elements.js';
import { findObject } from '../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import { OclError } from '../../metamodel/support/ocl-error.js';
import * as types from '../../metamodel/types.js';
import { BoxedObject, normalizeInteger, Tuple, type Value } from '../../metamodel/values.js';
import { findCounterpart } from '../engine/state-matching/alignment.js';
import { createCollection } from '../ocl/runtime/collections.js';
import { createMap } from '../ocl/runtime/maps.js';
import { boxReal } from '../ocl/runtime/numbers.js';
import { EnumValue, ModelObject } from './results.js';

/**
 * A JavaScript argument converted to an OCL value, with its most specific type. `value` is represented as for the
 * static type `OclAny`: an object id, for example, is wrapped in a `BoxedObject` to distinguish it from an Integer.
 */
export interface Argument {
  readonly value: Value;
  readonly type: Type;
}

/**
 * Resolves an object name or a `ModelObject` to an object of `state`. For a `ModelObject` from another version of the
 * model, returns the corresponding object, matched in the same way as by `model.diff`.
 */
export function resolveObject(state: State, object: string | ModelObject): ObjectId {
  if (typeof object === 'string') return findObject(state, object);
  const { state: sourceState, id } = ModelObject.locate(object);
  const counterpart = findCounterpart(sourceState, id, state);
  if (counterpart === undefined) throw new OclError({ message: `${object.name} is not in this state.` });
  return counterpart;
}

const computeCommonType = (parts: readonly Argument[]): Type =>
  parts.reduce<Type>((type, part) => joinTypes(type, part.type), types.VOID);

/** Converts `input`: an array to a Sequence, a Set to a Set, a Map to a Map, and a plain object to a tuple. */
export function toArgument(input: unknown, state: State): Argument {
  const convertPart = (part: unknown): Argument => toArgument(part, state);
  const toCollectionArgument = (kind: CollectionKind, items: Iterable<unknown>): Argument => {
    const parts = Array.from(items, convertPart);
    const values = parts.map(({ value }) => value);
    return { value: createCollection(kind, values), type: types.createCollectionType(kind, computeCommonType(parts)) };
  };
  if (input === null || input === undefined) return { value: null, type: types.VOID };
  if (typeof input === 'boolean') return { value: input, type: types.BOOLEAN };
  if (typeof input === 'string') return { value: input, type: types.STRING };
  if (typeof input === 'bigint') return { value: normalizeInteger(input), type: types.INTEGER };
  if (Number.isSafeInteger(input)) return { value: (input as number) + 0, type: types.INTEGER };
  if (typeof input === 'number') return { value: boxReal(input), type: types.REAL };
  if (Decimal.isDecimal(input)) return { value: new Decimal(input), type: types.EXACT_REAL };
  if (input instanceof Date) return { value: new Date(input), type: types.DATE };
  if (input instanceof EnumValue)
    return { value: EnumValue.getLiteral(input), type: EnumValue.getLiteral(input).enumeration };
  if (input instanceof ModelObject) {
    const object = resolveObject(state, input);
    return { value: new BoxedObject(object), type: state.getClass(object) };
  }
  if (Array.isArray(input)) return toCollectionArgument('Sequence', input);
  if (input instanceof Set) return toCollectionArgument('Set', input);
  if (input instanceof Map) {
    const [keys, values] = [Array.from(input.keys(), convertPart), Array.from(input.values(), convertPart)];
    const value = createMap(keys.map((key, index) => [key.value, values[index].value]));
    return { value, type: types.createMapType(computeCommonType(keys), computeCommonType(values)) };
  }
  if (typeof input !== 'object' || ![Object.prototype, null].includes(Object.getPrototypeOf(input))) {
    throw new OclError({ message: `OCL has no value for a JavaScript ${(input as object).constructor.name}.` });
  }
  const names = Object.keys(input).sort();
  const parts = names.map((name) => convertPart((input as Record<string, unknown>)[name]));
  const values = parts.map(({ value }) => value);
  return {
    value: new Tuple(names, values),
    type: types.createTupleType(names.map((name, index) => ({ name, type: parts[index].type }))),
  };
}
