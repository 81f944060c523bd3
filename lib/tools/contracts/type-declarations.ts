// Emits the TypeScript declarations of a contract module, so that a misspelled class, rule or operation name is a
// compile error.
import { getDeclaredType } from '../../../metamodel/conformance.js';
import { isMany, isReference, type Class, type Type } from '../../../metamodel/elements.js';
import { BOOLEAN, DATE, STRING } from '../../../metamodel/types.js';
import { Code, createIdentifier, joinCode, js, quote } from '../../ocl/stdlib/code.js';
import type { Variable } from '../../ocl/type-checker/typed-tree.js';
import { groupByOperation, selectClauses, type Clause } from './clauses.js';
import { formatCode, RESERVED_WORDS } from './code-formatting.js';
import type { ContractWriter } from './contract-writer.js';
import { joinLines } from './module-writer.js';
import { disambiguateNames } from './runtime/rule.js';
import { getMemberNames, type TypeEmitter } from './type-emitter.js';

const emitStringUnion = (names: readonly string[]): Code =>
  names.length > 0 ? joinCode(names.map(quote), js` | `) : js`never`;

/**
 * The names that an interface generated for a model class must not have: TypeScript's keywords and built-in types, and
 * the other types that the generated `.d.ts` file uses.
 */
const RESERVED_TYPE_NAMES = [
  ...RESERVED_WORDS,
  ...`abstract any as asserts bigint boolean infer intrinsic keyof never number object readonly string symbol unique
  unknown Array Date Iterable PropertyKey Record Set After ClassAssertions ClassName ContractFailure Contracts
  ContractViolation Instance Keys MemberName OperationName SetupError`.split(/\s+/),
];

type InterfaceNames = ReadonlyMap<Class, Code>;

/** Assigns each class a unique TypeScript identifier. A name that is reserved or in use gets the suffix `_`. */
function createInterfaceNames(typeEmitter: TypeEmitter): InterfaceNames {
  const usedNames = new Set(RESERVED_TYPE_NAMES);
  return new Map(
    [...typeEmitter.classes].map((type) => {
      let name = typeEmitter
        .getTypeName(type)
        .replace(/\P{ID_Continue}+/gu, '_')
        .replace(/^(?!\p{ID_Start}|_)/u, '_');
      while (usedNames.has(name)) name += '_';
      usedNames.add(name);
      return [type, new Code(name)];
    }),
  );
}

/**
 * Emits the TypeScript type for values of the OCL `type`. `role` tells where the value appears: as an `argument` of a
 * checked operation, as a `property` of an object, or as the `result` of an OCL query.
 */
function emitValueType(type: Type, role: 'argument' | 'property' | 'result', interfaces: InterfaceNames): Code {
  if (type.kind === 'class') return (role !== 'argument' && interfaces.get(type)) || js`object`;
  if (type.kind === 'enumeration')
    return role === 'argument' ? js`string` : emitStringUnion(type.literals.map(({ name }) => name));
  if (type.kind === 'collection') {
    const element = js`${emitValueType(type.element, role, interfaces)} | null`;
    if (role !== 'result' || type.collection === 'Collection') return js`Iterable<${element}>`;
    return type.collection === 'Set' ? js`Set<${element}>` : js`Array<${element}>`;
  }
  if (type.kind !== 'datatype' || type.primitive === 'Opaque' || type.primitive === 'ExactReal') return js`unknown`;
  if (type === STRING || type === BOOLEAN) return type === STRING ? js`string` : js`boolean`;
  if (type === DATE) return role === 'property' ? js`Date | string` : js`Date`;
  return type.primitive === 'Real' ? js`number` : js`number | bigint`;
}

/** Emits the type parameters and the parameters of a function whose receiver is an instance of `owner`. */
function emitSignature(owner: Class, parameters: readonly Variable[] = [], interfaces: InterfaceNames): Code {
  const typedParameters = parameters.map(
    ({ name, type }, index) =>
      js`${createIdentifier(name, index + 1)}: ${emitValueType(type, 'argument', interfaces)} | null | undefined`,
  );
  const self = js`self: Instance<${interfaces.get(owner) ?? js`object`}, Keys>`;
  return new Code(formatCode(js`<Keys extends PropertyKey = never>(${joinCode([self, ...typedParameters])})`));
}

function emitObjectType(entries: readonly Code[]): Code {
  return entries.length > 0
    ? joinLines(js`{`, ...entries.map((entry) => js`${entry};`), js`}`)
    : js`Record<never, never>`;
}

/**
 * Emits the TypeScript interface of the model class `type`. Each property is optional, because an object needs only
 * those that the constraints read. Inherited features are repeated instead of using `extends`, because the type of a
 * redefined feature need not be a TypeScript subtype of the original.
 */
function emitInterface(type: Class, interfaces: InterfaceNames): Code {
  // Omit features with names such as `valueOf`: every object inherits those from `Object.prototype`, with a type that
  // would conflict with the declared one.
  const features = type.allFeatures.filter(({ name, implicit }) => !implicit && !(name in Object.prototype));
  const properties = [...new Map(features.map((feature) => [feature.name, feature]))].map(([name, feature]) => {
    const isReferenceList = isMany(feature) && isReference(feature);
    const valueType = isReferenceList
      ? js`Iterable<${emitValueType(feature.type!, 'property', interfaces)}>`
      : emitValueType(getDeclaredType(feature), 'property', interfaces);
    return js`${quote(name)}?: ${valueType} | null | undefined;`;
  });
  return joinLines(js`export interface ${interfaces.get(type)!} {`, ...properties, js`}`);
}

function emitConstraintsType(clauses: readonly Clause[], interfaces: InterfaceNames): Code {
  const names = disambiguateNames(clauses.map(({ name }) => name));
  return emitObjectType(
    clauses.map(({ context, parameters, result }, index) => {
      const returnType = result ? js`(result?: unknown) => boolean` : js`boolean`;
      return js`${quote(names[index])}${emitSignature(context, parameters, interfaces)}: ${returnType}`;
    }),
  );
}

export function emitTypeDeclarations({ typeEmitter, clauses, queries }: ContractWriter): string {
  const classes = [...typeEmitter.classes];
  const interfaces = createInterfaceNames(typeEmitter);
  const qualifyName = (type: Class, name: string): string => `${typeEmitter.getTypeName(type)}::${name}`;
  const memberNames = classes.flatMap((type) => getMemberNames(type).map((name) => qualifyName(type, name)));
  const operationNames = classes.flatMap((type) =>
    type.operations.flatMap(({ name }) => [name, qualifyName(type, name)]),
  );
  const assertions = classes.map((type) => {
    const operations = groupByOperation(selectClauses(type, clauses)).map(
      ([{ operation, parameters }]) => js`${quote(operation)}${emitSignature(type, parameters, interfaces)}: After`,
    );
    return js`readonly ${quote(typeEmitter.getTypeName(type))}: ClassAssertions<${emitObjectType(operations)}, ${interfaces.get(type)!}>`;
  });
  const typedQueries = [...queries].map(
    ([name, { owner, parameters, type }]) =>
      js`${quote(name)}${emitSignature(owner as Class, parameters, interfaces)}: ${emitValueType(type, 'result', interfaces)} | null | undefined`,
  );
  const genericExports = [js`check`, js`initialize`, js`contract`, js`weave`, js`enable`, js`disable`, js`configure`];
  const parts = [
    js`import type { After, ClassAssertions, Contracts, Instance } from 'oclkit/runtime';`,
    js`export { ContractViolation, SetupError, type ContractFailure } from 'oclkit/runtime';`,
    js`export type ClassName = ${emitStringUnion(classes.map((type) => typeEmitter.getTypeName(type)))};`,
    js`export type MemberName = ${emitStringUnion(memberNames)};`,
    js`export type OperationName = ${emitStringUnion([...new Set(operationNames)])};`,
    ...classes.map((type) => emitInterface(type, interfaces)),
    joinLines(
      ...genericExports.map(
        (name) => js`export const ${name}: Contracts<ClassName, MemberName, OperationName>['${name}'];`,
      ),
    ),
    js`export const constraints: ${emitConstraintsType(clauses, interfaces)};`,
    js`export const queries: ${emitObjectType(typedQueries)};`,
    js`export const assertions: ${emitObjectType(assertions)};`,
  ];
  return `${parts.map(formatCode).join('\n\n')}\n`;
}
