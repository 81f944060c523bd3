// Warns about comparisons whose result follows from the operand types alone, such as `name = 1` for a String `name`,
// because a constraint with such a comparison does not check what its author intended.
import { conforms, isUndefinedType, isUniversalClass } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { EXACT_REAL, formatType, STRING, UNLIMITED_NATURAL } from '../../../metamodel/types.js';
import type { Name } from '../syntax/syntax-tree.js';
import type { Scope } from './scope.js';
import type { Expr } from './typed-tree.js';

const isNumberType = (type: Type): boolean => type === UNLIMITED_NATURAL || conforms(type, EXACT_REAL);

/**
 * Whether values of `type` are stored as strings: it is String, or a data type that has no OCL counterpart and whose
 * values are kept as unparsed text.
 */
const isTextType = (type: Type): boolean =>
  type === STRING || (type.kind === 'datatype' && type.primitive === 'Opaque');

/** Whether the types `a` and `b` have no value in common, apart from null and empty collections. */
export function areDisjointTypes(a: Type, b: Type): boolean {
  if (conforms(a, b) || conforms(b, a) || isUndefinedType(a) || isUndefinedType(b)) return false;
  if (a.kind === 'class' && b.kind === 'class')
    return !isUniversalClass(a) && !a.descendants.some(({ ancestors }) => ancestors.has(b));
  if (a.kind === 'collection' && b.kind === 'collection') {
    const kinds = [a.collection, b.collection];
    return (kinds[0] !== kinds[1] && !kinds.includes('Collection')) || areDisjointTypes(a.element, b.element);
  }
  if (a.kind === 'map' && b.kind === 'map') return areDisjointTypes(a.key, b.key) || areDisjointTypes(a.value, b.value);
  if (a.kind === 'tuple' && b.kind === 'tuple') {
    return (
      a.parts.length !== b.parts.length ||
      a.parts.some(
        ({ name, type }, index) => name !== b.parts[index].name || areDisjointTypes(type, b.parts[index].type),
      )
    );
  }
  return !(isNumberType(a) && isNumberType(b)) && !(isTextType(a) && isTextType(b));
}

const getElementType = (type: Type): Type =>
  type.kind === 'collection' ? type.element : type.kind === 'map' ? type.key : type;

/**
 * Returns the two types whose values the library operation `name` compares for equality, such as the element type and
 * the argument type for `includes`. Returns `undefined` if the operation compares none.
 */
function findComparedTypes(name: string, source: Type, argument: Type): [Type, Type] | undefined {
  if (name === '=' || name === '<>') return [source, argument];
  if (source.kind === 'map' && /^(in|ex)cludesValue$/.test(name)) return [source.value, argument];
  if (source.kind !== 'collection' && source.kind !== 'map') return undefined;
  if (/^((in|ex)cludes|excluding|count|indexOf)$/.test(name)) return [getElementType(source), argument];
  const comparesElements = /^((in|ex)cludesAll|excludingAll|intersection|-)$/.test(name);
  return comparesElements ? [getElementType(source), getElementType(argument)] : undefined;
}

function suggestComparison(name: string, types: readonly Type[], operands: readonly Expr[]): string {
  const [a, b] = types;
  const enumeration = types.find((type) => type.kind === 'enumeration');
  if (enumeration && types.includes(STRING)) {
    const texts = operands.map((operand) => operand.kind === 'literal' && operand.value);
    const literal = enumeration.literals.find((candidate) => texts.includes(candidate.name));
    return ` Write ${enumeration.name}::${literal?.name ?? 'literal'}, without quotes.`;
  }
  if (a.kind === 'collection' && b.kind === 'collection')
    return areDisjointTypes(a.element, b.element) ? '' : ` Convert one operand, as with ->as${a.collection}().`;
  if (a.kind !== 'collection' && b.kind !== 'collection') return '';
  if (name === '=' || name === '<>') return ` To test for an element, use ->${name === '=' ? 'in' : 'ex'}cludes(...).`;
  return b.kind === 'collection' && /^(in|ex)cludes$|^excluding$/.test(name) ? ` Did you mean '${name}All'?` : '';
}

function warnAboutDisjointTypes(name: Name, operands: readonly Expr[], scope: Scope): void {
  const types = findComparedTypes(name.text, operands[0].type, operands[1].type);
  if (!types || !areDisjointTypes(...types)) return;
  const [a, b] = types.map(formatType);
  const hint = suggestComparison(name.text, types, operands);
  scope.reportWarning(name, `'${name.text}' compares ${a} with ${b}, which have no value in common.${hint}`);
}

const COMPARISONS = new Map<string, (a: number, b: number) => boolean>([
  ['=', (a, b) => a === b],
  ['<>', (a, b) => a !== b],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

/** Returns `x` if `expr` is `x->size()` and `x` is not a collection, so that `->` implicitly calls `oclAsSet()`. */
function findSingleValueSize(expr: Expr): Expr | undefined {
  const source = expr.kind === 'call' && expr.name === 'size' ? expr.operands[0] : undefined;
  return source?.kind === 'call' && source.name === 'oclAsSet' ? source.operands[0] : undefined;
}

function warnAboutSingleValueSize(name: Name, operands: readonly Expr[], scope: Scope): void {
  const compare = COMPARISONS.get(name.text);
  const value = operands.map(findSingleValueSize).find(Boolean);
  const limit = operands.find((operand) => operand.kind === 'literal');
  if (!compare || !value || typeof limit?.value !== 'number') return;
  const bound = limit.value;
  const [ifNull, ifPresent] = [0, 1].map((size) =>
    limit === operands[0] ? compare(bound, size) : compare(size, bound),
  );
  if (ifNull !== ifPresent) return;
  const hint = value.type === STRING ? ' For the number of characters, write .size().' : '';
  scope.reportWarning(
    name,
    `This is always ${ifNull}: ->size() of a single ${formatType(value.type)} is 0 or 1.${hint}`,
  );
}

/** Reports a warning if the types of `operands` determine the result of the library operation `name`. */
export function warnAboutConstantComparison(name: Name, operands: readonly Expr[], scope: Scope): void {
  if (operands.length !== 2) return;
  warnAboutDisjointTypes(name, operands, scope);
  warnAboutSingleValueSize(name, operands, scope);
}
