import { conforms } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { BOOLEAN, formatType, INTEGER, STRING, UNLIMITED_NATURAL } from '../../../metamodel/types.js';
import { getEntryName } from '../stdlib/entry.js';
import { findOperations } from '../stdlib/operation-table.js';
import { isApplicable, listApplicableEntries } from '../stdlib/overloads.js';
import type { Access, Name } from '../syntax/syntax-tree.js';
import { buildCall, buildConversion, buildLogic, tryBuildCall } from './builders.js';
import { isAssignable } from './coercion.js';
import { warnAboutConstantComparison } from './constant-comparisons.js';
import { adaptKeyedSource } from './emaps.js';
import { checkExpression, isConnective } from './expressions.js';
import { findIterator, warnAboutConstantClosure } from './iterations.js';
import { checkReflection, isReflection } from './reflection.js';
import { isAbsentObject, selectVariant } from './routine-variants.js';
import type { Scope } from './scope.js';
import { buildTwoValuedLogic, isTwoValuedOperator } from './two-valued-logic.js';
import { getSourceText, type Expr, type Routine } from './typed-tree.js';
import { applyValueEquality } from './value-equality.js';

export function hasOperation(type: Type, name: string, scope: Scope): boolean {
  const { members, dialect } = scope.context;
  return (
    members.findRoutines(type, name, 'operation').length > 0 ||
    findOperations(name, dialect).some((entry) => isApplicable(entry, type)) ||
    isReflection(type, name) ||
    (isTwoValuedOperator(name) && type === BOOLEAN) ||
    (type.kind === 'collection' && findIterator(name) !== undefined)
  );
}

export function listOperationNames(type: Type, scope: Scope): string[] {
  const { members, dialect } = scope.context;
  return [...members.listRoutineNames(type, 'operation'), ...listApplicableEntries(type, dialect).map(getEntryName)];
}

/** Type-checks an operation call on `source`. Returns `undefined` if its type has no operation of that name. */
export function checkCall(source: Expr, access: Access, scope: Scope): Expr | undefined {
  const name = access.path.at(-1)!;
  const { iterators = [], accumulator, values = [] } = access.arguments ?? {};
  if (!hasOperation(source.type, name.text, scope) && !isConnective(name.text)) return undefined;
  if (iterators.length > 0 || accumulator)
    scope.throwError(name, `'${name.text}' is not an iterator, and takes no variables.`);
  if (access.brackets) scope.throwError(access.brackets[0], `'${name.text}' takes no qualifiers.`);
  const routines = scope.context.members.findRoutines(source.type, name.text, 'operation');
  const isUserDefined = routines.some((routine) => routine.parameters.length === values.length);
  if (routines.length === 0 && isAbsentObject(source))
    scope.throwError(name, `'${name.text}' needs an object, but is used in a call on the class itself.`);
  const reflection = isUserDefined ? undefined : checkReflection(source, access, scope);
  if (reflection) return reflection;
  const args = values.map((value) => checkExpression(value, scope));
  const takesKey = /^(at$|includ|exclud)/.test(name.text);
  const operands = [takesKey ? adaptKeyedSource(source, args[0], scope) : source, ...args];
  return resolveCall(name, operands, access.atPre, scope) ?? throwArgumentMismatch(name, operands, routines, scope);
}

export function checkOperator(operator: Name, operands: readonly Expr[], scope: Scope): Expr {
  const found = resolveCall(operator, operands, false, scope);
  if (found) return found;
  const types = operands.map(({ type }) => type);
  let hint = '';
  if (operator.text === '+' && types.includes(STRING)) hint = ' Add .toString() to what is not a String.';
  else if (operator.text === 'not' && types[0].kind !== 'collection')
    hint = ` It binds more tightly than a comparison: add parentheses, as in not (${formatComparisonStart(operands[0])} ...).`;
  else if (types.some((type) => type.kind === 'collection')) hint = ' To test each element, use ->forAll(...).';
  return scope.throwError(
    operator,
    `'${operator.text}' does not apply to ${types.map(formatType).join(' and ')}.${hint}`,
  );
}

/**
 * Returns the source text of `operand` and of the comparison operator after it, such as `a =` in `not a = b`, for an
 * error message.
 */
function formatComparisonStart(operand: Expr): string {
  const { text, end } = operand.origin!;
  return `${getSourceText(operand)} ${/^\s*([<>=]+)/.exec(text.text.slice(end))?.[1] ?? '='}`;
}

function resolveCall(name: Name, operands: readonly Expr[], atPre: boolean, scope: Scope): Expr | undefined {
  const { members, dialect } = scope.context;
  const [source, ...args] = operands;
  const acceptsArguments = ({ parameters }: Routine): boolean =>
    parameters.length === args.length && parameters.every(({ type }, index) => isAssignable(args[index].type, type));
  const applicable = members.findRoutines(source.type, name.text, 'operation').filter(acceptsArguments);
  if (applicable.length > 0) {
    const call = members.buildDynamicCall(applicable.reduce(selectMoreSpecific), source, args, atPre);
    return selectVariant(call, name, operands, scope);
  }
  if (isTwoValuedOperator(name.text)) return buildTwoValuedLogic(name.text, operands);
  if (isConnective(name.text)) {
    const areBooleanOperands = operands.length === 2 && operands.every(({ type }) => conforms(type, BOOLEAN));
    const booleans = operands.map((operand) => buildConversion(operand, BOOLEAN));
    return areBooleanOperands ? buildLogic(name.text, booleans) : undefined;
  }
  const toFiniteInteger = (operand: Expr): Expr =>
    operand.type === UNLIMITED_NATURAL ? buildCall('toInteger', operand) : operand;
  const found =
    tryBuildCall(name.text, operands, dialect) ?? tryBuildCall(name.text, operands.map(toFiniteInteger), dialect);
  if (!found) return undefined;
  warnAboutConstantClosure(name, operands, scope);
  warnAboutConstantComparison(name, operands, scope);
  return applyValueEquality(found);
}

/** Returns the overload with the more specific parameter types, or `first` if neither is more specific. */
function selectMoreSpecific(first: Routine, second: Routine): Routine {
  const isAsSpecific = (a: Routine, b: Routine): boolean =>
    a.parameters.every(({ type }, index) => conforms(type, b.parameters[index].type));
  return isAsSpecific(second, first) && !isAsSpecific(first, second) ? second : first;
}

function throwArgumentMismatch(
  name: Name,
  [source, ...args]: readonly Expr[],
  routines: readonly Routine[],
  scope: Scope,
): never {
  const routineSignatures = routines.map(
    ({ parameters }) =>
      `(${parameters.map((parameter) => `${parameter.name} : ${formatType(parameter.type)}`).join(', ')})`,
  );
  const librarySignatures = findOperations(name.text, scope.context.dialect)
    .filter((entry) => isApplicable(entry, source.type) && !entry.signature.includes('Exact'))
    .filter((entry) => source.type !== INTEGER || !entry.signature.startsWith(UNLIMITED_NATURAL.name))
    .map(({ signature }) =>
      signature.slice(signature.indexOf(`${name.text}(`) + name.text.length, signature.lastIndexOf(') : ') + 1),
    );
  const expected = [...new Set([...routineSignatures, ...librarySignatures])].join(' or ') || '()';
  const actual = `(${args.map(({ type }) => formatType(type)).join(', ')})`;
  return scope.throwError(
    name,
    `'${name.text}' of ${formatType(source.type)} takes ${expected}, but is given ${actual}.`,
  );
}
