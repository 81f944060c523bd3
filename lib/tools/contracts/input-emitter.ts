// Emits the code that reads properties and arguments of the JavaScript program being checked, and converts them to OCL
// values. Each value is type-checked, so compiled OCL sees only values of their static type.
import { getDeclaredType } from '../../../metamodel/conformance.js';
import {
  isMany,
  isReference,
  type CollectionType,
  type Feature,
  type Type,
  type TypedElement,
} from '../../../metamodel/elements.js';
import { BOOLEAN, INTEGER, REAL, STRING } from '../../../metamodel/types.js';
import type { Operand } from '../../ocl/codegen/emitter.js';
import { js, quote, type Code } from '../../ocl/stdlib/code.js';
import type { Dialect } from '../../ocl/stdlib/dialect.js';
import { emitMemberAccess, emitObjectLiteral, joinLines, MONITOR, type ModuleWriter } from './module-writer.js';
import type { ConverterOptions } from './runtime/input-converter.js';
import type { TypeEmitter } from './type-emitter.js';

/**
 * Describes an `InputConverter` declared in the generated module: the object that type-checks one property, argument or
 * result and converts it to an OCL value. `converterCode` is its identifier.
 */
export interface ConverterRef extends ConverterOptions {
  readonly converterCode: Code;
  readonly type: Type;
}

const isNullableType = ({ type }: TypedElement): boolean => type?.kind !== 'datatype' || type.zero === undefined;

/**
 * Returns which missing values the JavaScript value of `element`, a parameter or operation result, may have: `null` if
 * `nullable`, and `undefined` if `optional`. `element` is absent for an operation introduced by an OCL `def`, which
 * declares no multiplicities.
 */
export function getConverterOptions(element: TypedElement | undefined): ConverterOptions {
  const nullable = !element || (!isMany(element) && isNullableType(element));
  return { nullable, optional: nullable && element?.lower === 0 };
}

/** Emits a read of the property `name` that ignores members inherited from `Object.prototype`. */
function emitPropertyRead(object: Code, name: string): Code {
  return name in Object.prototype ? js`getProperty(${object}, ${quote(name)})` : emitMemberAccess(object, name);
}

/**
 * Whether generated code may get the many-valued feature as a JavaScript `Set` instead of an array. This is so only for
 * a unique feature; a `Set` in any other feature is copied to an array.
 */
export const mayBeSet = ({ unique }: Feature): boolean => unique;

/**
 * Pairs `code`, which yields a JavaScript value already converted to OCL, with what the code generator needs to know
 * about it: whether it can be null or contain null.
 */
export function createInputOperand({ nullable, type }: ConverterRef, code: Code): Operand {
  return { code, nullable, containsNull: type.kind !== 'class' && type.kind !== 'datatype' };
}

export class InputEmitter {
  constructor(
    private readonly module: ModuleWriter,
    private readonly typeEmitter: TypeEmitter,
    private readonly dialect: Dialect,
  ) {}

  declareConverter(
    path: readonly string[],
    name: string,
    type: Type,
    options: ConverterOptions,
    cacheKey?: object,
  ): ConverterRef {
    const emitFlag = (isSet?: boolean): Code | false => !!isSet && js`true`;
    const flags = emitObjectLiteral({
      property: options.property !== undefined && quote(options.property),
      isPassedCollection: emitFlag(options.isPassedCollection),
      nullable: emitFlag(options.nullable),
      optional: emitFlag(options.optional),
      containsNull: emitFlag(options.containsNull),
    });
    const code = js`new InputConverter(${MONITOR}, ${quote(name)}, ${this.typeEmitter.emitType(type)}, ${flags})`;
    return {
      ...options,
      type,
      converterCode: this.module.declareConstant(cacheKey ?? code.source, 'reading', path, () => code),
    };
  }

  getFeatureConverter(feature: Feature): ConverterRef {
    const { owner, name } = feature;
    const nullable = isMany(feature)
      ? feature.unsettable && this.dialect.unsetCollectionIsNull
      : feature.nullable || isReference(feature);
    const containsNull = isMany(feature) && !isReference(feature) && isNullableType(feature);
    const options = { property: name, nullable, optional: nullable && feature.lower === 0, containsNull };
    return this.declareConverter(
      [owner.name, name],
      `${this.typeEmitter.getTypeName(owner)}::${name}`,
      getDeclaredType(feature),
      options,
      feature,
    );
  }

  /** Emits the conversion of `rawValue` to its OCL representation. `rawValue` and `owner` must be variable names. */
  emitConversion({ converterCode, type, nullable }: ConverterRef, rawValue: Code, owner: Code): Code {
    return this.emitFastPath(type, !!nullable, rawValue, js`${converterCode}.convertValue(${rawValue}, ${owner})`);
  }

  emitElementConversion({ converterCode, type }: ConverterRef, rawValue: Code, owner: Code): Code {
    return this.emitFastPath(
      (type as CollectionType).element,
      false,
      rawValue,
      js`${converterCode}.convertElement(${rawValue}, ${owner})`,
    );
  }

  /**
   * Emits a test of whether `object` has a property for `feature`, or the user gave an accessor for it in `configure({
   * getters })`.
   */
  emitPresenceTest(feature: Feature, object: Code): Code {
    const { converterCode } = this.getFeatureConverter(feature);
    if (feature.name in Object.prototype) return js`${converterCode}.isPresentOn(${object})`;
    return js`${converterCode}.getter !== undefined || ${quote(feature.name)} in ${object}`;
  }

  /** Emits a test of whether the number of values of `feature` is within its bounds, or `object` lacks the property. */
  emitBoundsTest(feature: Feature, object: Code): Code {
    const rawValue = js`(${this.emitRawRead(feature, object)})`;
    const isInBounds = isMany(feature)
      ? js`hasSizeInBounds(${rawValue}, ${quote(feature.lower)}, ${quote(feature.upper)})`
      : js`${rawValue} != null`;
    return js`${isInBounds} || !(${this.emitPresenceTest(feature, object)})`;
  }

  /** Emits a read of `feature` without a type check. `object` must be a variable name. */
  emitRawRead(feature: Feature, object: Code): Code {
    const { converterCode } = this.getFeatureConverter(feature);
    return js`${converterCode}.getter === undefined ? ${emitPropertyRead(object, feature.name)} : ${converterCode}.getter(${object})`;
  }

  /** Declares a function that returns a many-valued feature as an array or a `Set`, without checking its elements. */
  declareListReader(feature: Feature): Code {
    const { converterCode } = this.getFeatureConverter(feature);
    const isNativeList = mayBeSet(feature)
      ? js`(Array.isArray(value) || value instanceof Set)`
      : js`Array.isArray(value)`;
    return this.module.declareFunction(feature, 'reading', [feature.owner.name, feature.name], (name) =>
      joinLines(
        js`function ${name}(self) {`,
        js`const value = ${this.emitRawRead(feature, js`self`)};`,
        js`return ${isNativeList} && ${MONITOR}.validatedLists === undefined ? value : ${converterCode}.convertList(value, self);`,
        js`}`,
      ),
    );
  }

  /** Declares a function that returns a many-valued feature as an immutable `Collection` of converted elements. */
  declareCollectionReader(feature: Feature): Code {
    const converter = this.getFeatureConverter(feature);
    return this.module.declareFunction(feature, 'reading', [feature.owner.name, feature.name, 'all'], (name) =>
      joinLines(
        js`function ${name}(self) {`,
        js`const list = ${this.declareListReader(feature)}(self);`,
        converter.nullable && js`if (list === null) return null;`,
        mayBeSet(feature) ? js`const items = [...list];` : js`const items = list.slice();`,
        js`for (let index = 0; index < items.length; index++) {`,
        js`const rawValue = items[index];`,
        js`const item = ${this.emitElementConversion(converter, js`rawValue`, js`self`)};`,
        js`if (item !== rawValue) items[index] = item;`,
        js`}`,
        js`return ${converter.converterCode}.createCollection(items, list, self);`,
        js`}`,
      ),
    );
  }

  private emitFastPath(type: Type, nullable: boolean, rawValue: Code, slowPath: Code): Code {
    if (type.kind === 'enumeration')
      return js`${this.typeEmitter.emitType(type)}.byName.get(${rawValue}) ?? ${slowPath}`;
    const test = this.emitFastTypeTest(type, rawValue);
    if (!test) return slowPath;
    return js`${nullable ? js`${rawValue} === null || ` : js``}${test} ? ${rawValue} : ${slowPath}`;
  }

  /**
   * Emits a test that is true for common values of `type` that need no conversion, or returns `undefined` if there is
   * no such test.
   */
  private emitFastTypeTest(type: Type, value: Code): Code | undefined {
    if (type === INTEGER) return js`Number.isSafeInteger(${value})`;
    if (type === REAL) return js`Number.isFinite(${value})`;
    if (type === STRING || type === BOOLEAN) return js`typeof ${value} === ${quote(type.name.toLowerCase())}`;
    if (type.kind === 'any') return js`typeof ${value} === "string" || Number.isSafeInteger(${value})`;
    if (type.kind !== 'class') return undefined;
    return js`${this.typeEmitter.emitType(type)}.isCachedConstructor(${value}?.constructor)`;
  }
}
