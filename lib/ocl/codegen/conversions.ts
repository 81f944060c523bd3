// Code generation for conversions, casts and type tests. A value's JavaScript representation depends on its static
// type. For `OclAny`, object ids and integral Reals are wrapped in objects, to distinguish them from Integers.
import { isSubtype, isUndefinedType, isUniversalClass, mapLeafTypes } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import {
  ANY,
  BOOLEAN,
  createCollectionType,
  DATE,
  EXACT_REAL,
  INTEGER,
  REAL,
  UNLIMITED_NATURAL,
} from '../../../metamodel/types.js';
import { joinCode, js, quote, type Code } from '../stdlib/code.js';
import type { ExprOf } from '../type-checker/typed-tree.js';
import type { Emitter, Operand } from './emitter.js';

/**
 * Replaces the element, part, key and value types of `type` with `OclAny`. `Set(Integer)` gives `Collection(OclAny)`.
 */
function eraseToAny(type: Type): Type {
  if (type.kind === 'tuple') return { kind: 'tuple', parts: type.parts.map(({ name }) => ({ name, type: ANY })) };
  return type.kind === 'collection' ? createCollectionType('Collection', ANY) : mapLeafTypes(type, () => ANY);
}

function emitNonNullConversion(from: Type, to: Type, value: Code): Code {
  const emitPartConversion = (a: Type, b: Type, part: Code): Code => emitConversion(a, b, part, true);
  if (from.kind === 'class') return to.kind === 'any' ? js`new BoxedObject(${value})` : value;
  if (to.kind === 'class') return from.kind === 'any' ? js`${value}.object` : value;
  if (from === REAL) return to === REAL ? value : js`boxReal(${value})`;
  if (to === REAL) return from === INTEGER ? js`Number(${value})` : js`toDouble(${value})`;
  const [a, b] = [from.kind === 'any' ? eraseToAny(to) : from, to.kind === 'any' ? eraseToAny(from) : to];
  if (a.kind === 'collection' && b.kind === 'collection' && !hasSameRepresentation(a.element, b.element)) {
    return js`mapElements(${value}, (item) => ${emitPartConversion(a.element, b.element, js`item`)})`;
  }
  if (
    a.kind === 'tuple' &&
    b.kind === 'tuple' &&
    a.parts.some(({ type }, index) => !hasSameRepresentation(type, b.parts[index].type))
  ) {
    const parts = a.parts.map(({ type }, index) =>
      emitPartConversion(type, b.parts[index].type, js`${value}.values[${index}]`),
    );
    return js`new Tuple(${value}.names, [${joinCode(parts)}])`;
  }
  if (
    a.kind === 'map' &&
    b.kind === 'map' &&
    !(hasSameRepresentation(a.key, b.key) && hasSameRepresentation(a.value, b.value))
  ) {
    const entry = js`[${emitPartConversion(a.key, b.key, js`key`)}, ${emitPartConversion(a.value, b.value, js`value`)}]`;
    return js`createMap(getMapEntries(${value}).map(([key, value]) => ${entry}))`;
  }
  return value;
}

/**
 * Emits `value` converted from the JavaScript representation of the type `from` to that of `to`, as when an object id
 * is wrapped in a `BoxedObject` for `OclAny`. Returns `value` itself if no conversion is needed.
 */
export function emitConversion(from: Type, to: Type, value: Code, nullable = false): Code {
  if (from === to || isUndefinedType(from) || isUndefinedType(to)) return value;
  const converted = emitNonNullConversion(from, to, value);
  return nullable && converted !== value ? js`${value} === null ? null : ${converted}` : converted;
}

export function hasSameRepresentation(from: Type, to: Type): boolean {
  const value = js`value`;
  return emitConversion(from, to, value) === value;
}

function emitObjectTest(emitter: Emitter, object: Code, target: Type, exact: boolean): Code {
  if (target.kind !== 'class' || isUniversalClass(target))
    return quote(!exact && (target.kind === 'any' || target.kind === 'class'));
  return emitter.target.access.emitClassTest(emitter, object, target, exact);
}

/**
 * Emits a test of whether the non-null `value`, whose static type is `OclAny`, is of the type `target`: `oclIsTypeOf`
 * if `exact`, and otherwise `oclIsKindOf`.
 */
function emitDynamicTest(emitter: Emitter, value: Code, target: Type, exact: boolean): Code {
  const emitPartTest = (part: Code, type: Type): Code =>
    js`(${part} === null || ${emitDynamicTest(emitter, part, type, false)})`;
  switch (target.kind) {
    case 'class':
      return js`${value} instanceof BoxedObject && ${emitObjectTest(emitter, js`${value}.object`, target, exact)}`;
    case 'enumeration':
      return js`${value}.enumeration === ${emitter.prelude.internConstant(target, target.name)}`;
    case 'collection': {
      const isKind =
        target.collection === 'Collection' ? quote(!exact) : js`${value}.kind === ${quote(target.collection)}`;
      return js`${value} instanceof Collection && ${isKind} && ${value}.items.every((item) => ${emitPartTest(js`item`, target.element)})`;
    }
    case 'tuple': {
      const parts = target.parts.map(
        ({ name, type }, index) =>
          js`${value}.names[${index}] === ${quote(name)} && ${emitPartTest(js`${value}.values[${index}]`, type)}`,
      );
      const tags = target.definition && (exact ? [target.definition.tag] : target.definition.descendantTags);
      const tagTests = tags ? [js`[${joinCode(tags.map(quote))}].includes(${value}.values[0])`] : [];
      return joinCode(
        [js`${value} instanceof Tuple && ${value}.names.length === ${parts.length}`, ...tagTests, ...parts],
        js` && `,
      );
    }
    case 'map': {
      const entry = js`${emitPartTest(js`key`, target.key)} && ${emitPartTest(js`value`, target.value)}`;
      return js`${value} instanceof MapValue && getMapEntries(${value}).every(([key, value]) => ${entry})`;
    }
    case 'datatype':
      return emitPrimitiveTest(value, target, exact);
    default:
      return quote(target.kind === 'any' && !exact);
  }
}

function emitPrimitiveTest(value: Code, target: Type, exact: boolean): Code {
  if (target === INTEGER) return js`isInteger(${value})`;
  if (target === UNLIMITED_NATURAL)
    return js`(${value} === Infinity || (${quote(!exact)} && isInteger(${value}) && ${value} >= 0))`;
  if (target === REAL || target === EXACT_REAL) {
    return js`isNumeric(${value}) && ${value} !== Infinity && !(${quote(exact)} && isInteger(${value}))`;
  }
  if (target === DATE) return js`${value} instanceof Date`;
  return js`typeof ${value} === ${quote(target === BOOLEAN ? 'boolean' : 'string')}`;
}

/**
 * Emits a test of whether `source`, whose static type is `from`, is of the type `target`. Unless `from` is a class,
 * `source` is first converted to `OclAny`. Returns the tested value, its static type, and the test expression.
 */
function prepareTypeTest(
  emitter: Emitter,
  source: Operand,
  from: Type,
  target: Type,
  exact: boolean,
): [Code, Type, Code] {
  if (from.kind === 'class') return [source.code, from, emitObjectTest(emitter, source.code, target, exact)];
  const value = emitter.declareConst('value', emitConversion(from, ANY, source.code, source.nullable));
  return [value, ANY, emitDynamicTest(emitter, value, target, exact)];
}

export function emitTypeTest(emitter: Emitter, { source, target, exact, resultForNull }: ExprOf<'test'>): Operand {
  const operand = emitter.emitValue(source);
  const [value, , test] = prepareTypeTest(emitter, operand, source.type, target, exact);
  return {
    code: emitter.declareConst(
      'is',
      operand.nullable ? js`${value} === null ? ${quote(resultForNull)} : ${test}` : test,
    ),
  };
}

export function emitCast(emitter: Emitter, { source, type }: ExprOf<'cast'>): Operand {
  const operand = emitter.emitValue(source);
  let [value, from] = [operand.code, source.type];
  if (!isSubtype(from, type)) {
    let test: Code;
    [value, from, test] = prepareTypeTest(emitter, operand, from, type, false);
    emitter.emitFailIf(operand.nullable ? js`${value} !== null && !(${test})` : js`!(${test})`);
  }
  return { ...operand, code: emitter.declareConst('cast', emitConversion(from, type, value, operand.nullable)) };
}
