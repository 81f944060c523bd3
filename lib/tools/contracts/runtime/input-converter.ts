import type { CollectionKind, CollectionType, Type } from '../../../../metamodel/elements.js';
import { formatType, isUnique } from '../../../../metamodel/types.js';
import { Collection, type Value } from '../../../../metamodel/values.js';
import { ValueSet } from '../../../ocl/runtime/membership.js';
import type { Getter } from './api.js';
import { UnknownArgument } from './default-arguments.js';
import { describeValue, UnreadableValueError } from './errors.js';
import type { Monitor } from './monitor.js';
import { hasProperty, isIterable, isIterator, toOclValue } from './value-conversion.js';

/** The raw value of a many-valued feature, in a form that generated code can iterate. */
type HostList = readonly unknown[] | ReadonlySet<unknown>;

export interface ConverterOptions {
  /**
   * The name of the JavaScript property that holds the value to convert. Absent if the value is a method argument or
   * result rather than a feature value.
   */
  readonly property?: string;
  /**
   * Whether the value is a collection passed to or returned from a method. A one-shot iterator is then rejected,
   * because checking it would consume it before the program reads it.
   */
  readonly isPassedCollection?: boolean;
  /** Whether the value may be null. */
  readonly nullable?: boolean;
  /** Whether the value may also be `undefined`, which is converted to null. */
  readonly optional?: boolean;
  /** If the JavaScript value to convert is a collection, whether its elements may be null. */
  readonly containsNull?: boolean;
}

/**
 * Type-checks the JavaScript values of one feature, argument or result, and converts them to OCL values. Generated code
 * accepts common values inline, such as a safe integer for an Integer, and calls this class for all other values.
 */
export class InputConverter {
  getter: Getter | undefined = undefined;

  constructor(
    private readonly monitor: Monitor,
    readonly name: string,
    private readonly type: Type,
    private readonly options: ConverterOptions = {},
  ) {
    monitor.converters.push(this);
  }

  isPresentOn(owner: object): boolean {
    const { property } = this.options;
    return this.getter !== undefined || property === undefined || hasProperty(owner, property);
  }

  convertValue(rawValue: unknown, owner: object): Value {
    const { nullable, optional, isPassedCollection } = this.options;
    if (rawValue instanceof UnknownArgument) throw rawValue.createError();
    if (isPassedCollection && isIterator(rawValue))
      return this.throwWrongType('is an iterator, which the check would consume', owner);
    if (rawValue === undefined && optional && this.isPresentOn(owner)) return null;
    const value = toOclValue(rawValue, this.type, this.monitor.classes);
    return value === undefined || (value === null && !nullable) ? this.throwInvalidValue(rawValue, owner) : value;
  }

  /** Returns `rawValue` as an array or a `Set`. Returns null only for an unset feature that may be null. */
  convertList(rawValue: unknown, owner: object): HostList | null {
    if (!isIterable(rawValue)) return this.convertValue(rawValue, owner) as null;
    const isUsableAsIs =
      Array.isArray(rawValue) || (rawValue instanceof Set && isUnique((this.type as CollectionType).collection));
    const list = isUsableAsIs ? (rawValue as HostList) : [...rawValue];
    const { validatedLists } = this.monitor;
    if (validatedLists && validatedLists.get(rawValue) !== this) {
      const items = Array.from(list, (element) => this.convertElement(element, owner));
      this.createCollection(items, list, owner);
      validatedLists.set(rawValue, this);
    }
    return list;
  }

  convertElement(rawValue: unknown, owner: object): Value {
    const value = toOclValue(rawValue, (this.type as CollectionType).element, this.monitor.classes);
    if (value !== undefined && (value !== null || this.options.containsNull)) return value;
    return this.throwWrongType(`holds ${describeValue(rawValue)}`, owner);
  }

  /** Creates a `Collection` from the converted `items` of `list`. Throws if a unique collection has duplicates. */
  createCollection(items: readonly Value[], list: HostList, owner: object): Collection {
    const kind = (this.type as CollectionType).collection as CollectionKind;
    if (items.length > 1 && isUnique(kind) && !(list instanceof Set)) {
      const seen = new ValueSet();
      const duplicateIndex = items.findIndex((item) => !seen.add(item));
      if (duplicateIndex >= 0)
        this.throwWrongType(`holds ${describeValue((list as unknown[])[duplicateIndex])} twice`, owner);
    }
    return new Collection(kind, items);
  }

  /**
   * Throws an `UnreadableValueError` that wraps `cause`, the error that a JavaScript method of `owner` threw when a
   * constraint called it.
   */
  throwQueryError(cause: unknown, owner: object): never {
    const reason = cause instanceof Error ? cause.message : describeValue(cause);
    throw new UnreadableValueError(`${this.name} of ${describeValue(owner)} threw: ${reason}`, {
      result: 'error',
      cause,
    });
  }

  private throwInvalidValue(rawValue: unknown, owner: object): never {
    if (rawValue !== undefined) return this.throwWrongType(`is ${describeValue(rawValue)}`, owner);
    const hint = this.options.optional ? ' Where it has no value, set it to null.' : '';
    const message = `${this.name} of ${describeValue(owner)} is missing.${hint}`;
    throw new UnreadableValueError(message, { result: 'missing', property: this.name });
  }

  private throwWrongType(detail: string, owner: object): never {
    const message = `${this.name} of ${describeValue(owner)} has the wrong type: it should be ${formatType(this.type)}, but ${detail}.`;
    throw new UnreadableValueError(message, { result: 'wrong type', property: this.name });
  }
}
