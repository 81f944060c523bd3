// The JavaScript representation of OCL values that the API returns.
import { Decimal } from 'decimal.js';
import type { EnumLiteral } from '../../metamodel/elements.js';
import { getObjectName } from '../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import { formatType } from '../../metamodel/types.js';
import {
  BoxedObject,
  Collection,
  findConstructorCall,
  TYPE_TAG,
  IntegralReal,
  MapValue,
  Tuple,
  type Outcome,
} from '../../metamodel/values.js';
import { getOrderedItems, getSortedEntries } from '../ocl/runtime/ordering.js';

/**
 * An OCL value in JavaScript: a collection is an array, a tuple is a plain object, a type is its name, and `invalid` is
 * `undefined`.
 */
export type OclValue =
  | undefined
  | null
  | boolean
  | number
  | bigint
  | string
  | Decimal
  | Date
  | EnumValue
  | ModelObject
  | OclValue[]
  | Map<OclValue, OclValue>
  | { [part: string]: OclValue };

/**
 * A model object in the result of a query or a diff. It can be passed to `model.evaluate` as `self` or as a variable.
 */
export class ModelObject {
  readonly #state: State;
  readonly #id: ObjectId;
  /** The name of the object's class. */
  readonly className: string;

  constructor(state: State, id: ObjectId) {
    this.#state = state;
    this.#id = id;
    this.className = state.getClass(id).name;
  }

  /** @internal */
  static locate(object: ModelObject): { state: State; id: ObjectId } {
    return { state: object.#state, id: object.#id };
  }

  /** The object's display name: `file#fragment` for an XMI object, or the name of a UML or USE object. */
  get name(): string {
    return getObjectName(this.#state, this.#id);
  }

  /** The file that contains the object. */
  get file(): string {
    return this.#state.getDocument(this.#id).name;
  }

  /** The object's line in its file, if known. */
  get line(): number | undefined {
    return this.#state.getLine(this.#id);
  }

  /** Returns `name`. */
  toString(): string {
    return this.name;
  }

  /** Returns `name`, for `JSON.stringify`. */
  toJSON(): string {
    return this.name;
  }
}

/** An enumeration literal. */
export class EnumValue {
  readonly #literal: EnumLiteral;
  /** The name of the enumeration. */
  readonly enumeration: string;
  /** The name of the literal. */
  readonly name: string;

  constructor(literal: EnumLiteral) {
    this.#literal = literal;
    this.enumeration = literal.enumeration.name;
    this.name = literal.name;
  }

  /** @internal */
  static getLiteral(value: EnumValue): EnumLiteral {
    return value.#literal;
  }

  /** Returns `name`. */
  toString(): string {
    return this.name;
  }

  /** Returns `name`, for `JSON.stringify`. */
  toJSON(): string {
    return this.name;
  }
}

const createEnumValue = (literal: EnumLiteral): OclValue => new EnumValue(literal);

/**
 * Converts the OCL `value` to the JavaScript value that the API returns. Object ids in `value` must be wrapped in
 * `BoxedObject`, or they are taken for Integers.
 */
export function toResult(
  value: Outcome,
  wrapObject: (id: ObjectId) => OclValue,
  wrapLiteral = createEnumValue,
): OclValue {
  const convertPart = (part: Outcome): OclValue => toResult(part, wrapObject, wrapLiteral);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Decimal) return new Decimal(value);
  if (value instanceof Date) return new Date(value);
  if (value instanceof IntegralReal) return value.value + 0;
  if (value instanceof BoxedObject) return wrapObject(value.object as ObjectId);
  if (value instanceof Collection) return getOrderedItems(value).map(convertPart);
  const constructorCall = value instanceof Tuple && findConstructorCall(value);
  if (constructorCall) {
    const attributes = constructorCall.args.map(([name, argument]) => [name, convertPart(argument)]);
    return Object.fromEntries([[TYPE_TAG, constructorCall.name], ...attributes]);
  }
  if (value instanceof Tuple)
    return Object.fromEntries(value.names.map((name, index) => [name, convertPart(value.values[index])]));
  if (value instanceof MapValue)
    return new Map(getSortedEntries(value).map(([key, entryValue]) => [convertPart(key), convertPart(entryValue)]));
  return value.kind === 'literal' ? wrapLiteral(value) : formatType(value);
}
