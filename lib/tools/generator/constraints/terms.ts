// The tree in which the generator represents OCL expressions, and a builder function for each kind of node.
import type { CollectionKind, Type } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { mixString } from '../../../../metamodel/support/hash.js';
import { BOOLEAN, createCollectionType, INTEGER, isOrdered, REAL, STRING, TYPE } from '../../../../metamodel/types.js';
import type { Arguments, Binding, Name, Syntax, SyntaxOf, TypeSyntax } from '../../../ocl/syntax/syntax-tree.js';

/** An attribute or association end of one class that a generated expression can read. */
export interface Property {
  readonly name: string;
  readonly type: Type;
  /**
   * The property's name as a one-segment qualified name. All syntax tree nodes that read the property share this array
   * as their `path`.
   */
  readonly path: readonly Name[];
  /** The name of the opposite reference, if any. */
  readonly oppositeName?: string;
  /** Whether a valid instance always has a value: the lower bound is positive, or the type has no null. */
  readonly isRequired: boolean;
}

/** A generated OCL expression: its syntax tree, its type and its subexpressions. */
export interface Term {
  readonly syntax: Syntax;
  readonly type: Type;
  /** The name of the operator, operation or iterator; the empty string for other terms. */
  readonly operation: string;
  /** The child terms. The source of a call or property access is first. */
  readonly children: readonly Term[];
  /** For a property access, the property that is read. */
  readonly property: Property | undefined;
  /**
   * If this term is an iterator variable, the collection that it iterates over. If it is a `let` variable, its
   * initializer.
   */
  readonly origin: Term | undefined;
  /**
   * A hash of the whole expression. Expressions with equal hashes are treated as equal; a collision at worst makes the
   * generator discard a usable expression as a duplicate.
   */
  readonly hash: number;
}

const NO_CHILDREN: readonly Term[] = [];
const NO_ARGUMENTS: Arguments = { iterators: [], values: [] };

function computeHash(text: string, children: readonly Term[]): number {
  let hash = mixString(1, text);
  // Changing this hash function changes the generated constraints for a given seed, because an expression whose hash
  // collides with another's is discarded as a duplicate.
  for (const child of children) hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ child.hash;
  // Shift the hash down to 31 bits, which V8 stores unboxed.
  return Math.imul(hash, 0x297a2d39) >> 1;
}

function createLeaf(syntax: Syntax, type: Type, text: string, origin?: Term): Term {
  return {
    syntax,
    type,
    operation: '',
    children: NO_CHILDREN,
    property: undefined,
    origin,
    hash: computeHash(text, NO_CHILDREN),
  };
}

function createNode(
  syntax: Syntax,
  type: Type,
  operation: string,
  children: readonly Term[],
  property?: Property,
): Term {
  const hash = computeHash(property?.name ?? operation, children);
  return { syntax, type, operation, children, property, origin: undefined, hash };
}

export const areTermsEqual = (a: Term, b: Term): boolean => a.hash === b.hash;

/** Counts the occurrences of `subterm` in `container`. */
export function countOccurrences(subterm: Term, container: Term): number {
  let count = Number(areTermsEqual(subterm, container));
  for (const child of container.children) count += countOccurrences(subterm, child);
  return count;
}

export const readsProperty = (term: Term): boolean => !!term.property || term.children.some(readsProperty);

export const createName = (text: string): Name => ({ text, start: 0, end: 0 });

/**
 * Maps an operation name to the `path` array that names it in a call's syntax node. All calls of the operation share
 * the array, to save allocations.
 */
const OPERATION_PATHS = new Map<string, readonly Name[]>();

function getOperationPath(operation: string): readonly Name[] {
  return OPERATION_PATHS.get(operation) ?? getOrCompute(OPERATION_PATHS, operation, () => [createName(operation)]);
}

export function getElementType(type: Type): Type {
  return type.kind === 'collection' ? type.element : type;
}

export function buildNameSyntax(path: readonly string[]): SyntaxOf<'access'> {
  return { kind: 'access', path: path.map(createName), atPre: false, start: 0, end: 0 };
}

export function buildVariable(name: string, type: Type, origin: Term | undefined): Term {
  return createLeaf(buildNameSyntax([name]), type, name, origin);
}

export function buildTypeReference(path: readonly string[]): Term {
  return createLeaf(buildNameSyntax(path), TYPE, path.join());
}

/** Builds `Enumeration::name`, where `typeReference` is the name of `enumeration`. */
export function buildEnumLiteral(enumeration: Type, typeReference: Term, name: string): Term {
  const path = [...(typeReference.syntax as SyntaxOf<'access'>).path.map(({ text }) => text), name];
  return createLeaf(buildNameSyntax(path), enumeration, path.join());
}

export function buildKeyword(word: SyntaxOf<'keyword'>['word'], type: Type): Term {
  return createLeaf({ kind: 'keyword', word, start: 0, end: 0 }, type, word);
}

export function buildInteger(value: number): Term {
  return createLeaf({ kind: 'integer', value, start: 0, end: 0 }, INTEGER, String(value));
}

export function buildReal(value: number): Term {
  const text = Number.isInteger(value) ? `${value}.0` : String(value);
  return createLeaf({ kind: 'real', text, start: 0, end: 0 }, REAL, text);
}

export function buildString(value: string): Term {
  return createLeaf({ kind: 'string', value, start: 0, end: 0 }, STRING, `'${value}`);
}

export function buildCollectionLiteral(kind: CollectionKind, items: readonly Term[], element: Type): Term {
  const literalParts = items.map(({ syntax }) => ({ first: syntax }));
  const syntax: Syntax = { kind: 'collection', collection: kind, parts: literalParts, start: 0, end: 0 };
  return createNode(syntax, { kind: 'collection', collection: kind, element }, kind, items);
}

export function buildNot(operand: Term): Term {
  const syntax: Syntax = {
    kind: 'unary',
    operator: getOperationPath('not')[0],
    operand: operand.syntax,
    start: 0,
    end: 0,
  };
  return createNode(syntax, BOOLEAN, 'not', [operand]);
}

export function buildBinary(left: Term, operator: string, right: Term, type: Type = BOOLEAN): Term {
  return createNode(
    {
      kind: 'binary',
      operator: getOperationPath(operator)[0],
      left: left.syntax,
      right: right.syntax,
      start: 0,
      end: 0,
    },
    type,
    operator,
    [left, right],
  );
}

export function buildConditional(condition: Term, then: Term, otherwise: Term, type: Type): Term {
  return createNode(
    { kind: 'if', condition: condition.syntax, then: then.syntax, else: otherwise.syntax, start: 0, end: 0 },
    type,
    'if',
    [condition, then, otherwise],
  );
}

const getVariableName = ({ syntax }: Term): Name => (syntax as SyntaxOf<'access'>).path[0];

/** The declaration `variable : declaredType = initializer` in an `iterate`. */
export interface Accumulator {
  readonly variable: Term;
  readonly declaredType: TypeSyntax | undefined;
  readonly initializer: Term;
}

function buildBinding(variable: Term, value: Term, type?: TypeSyntax): Binding {
  return { name: getVariableName(variable), type, value: value.syntax };
}

export function buildLet(variable: Term, value: Term, body: Term): Term {
  const syntax: Syntax = {
    kind: 'let',
    bindings: [buildBinding(variable, value)],
    body: body.syntax,
    start: 0,
    end: 0,
  };
  return createNode(syntax, body.type, 'let', [value, body]);
}

function buildAccessSyntax(source: Term, path: readonly Name[], args?: Arguments): Syntax {
  const operator = args && source.type.kind === 'collection' ? '->' : '.';
  return { kind: 'access', source: source.syntax, operator, path, atPre: false, arguments: args, start: 0, end: 0 };
}

export function isOrderedCollection({ type }: Term): boolean {
  return type.kind === 'collection' && isOrdered(type.collection);
}

/** Returns the result type of a `collect` over `source` whose body has type `element`. */
export function getCollectType(source: Term, element: Type): Type {
  return createCollectionType(isOrderedCollection(source) ? 'Sequence' : 'Bag', element);
}

/** Builds `source.property`, which is an implicit `collect` if `source` is a collection. */
export function buildPropertyAccess(source: Term, property: Property): Term {
  const type =
    source.type.kind === 'collection' ? getCollectType(source, getElementType(property.type)) : property.type;
  return createNode(buildAccessSyntax(source, property.path), type, '', [source], property);
}

/** Builds an operation call, with `->` if `source` is a collection and `.` otherwise. */
export function buildCall(source: Term, name: string, values: readonly Term[], type: Type): Term {
  const syntax = buildAccessSyntax(
    source,
    getOperationPath(name),
    values.length === 0 ? NO_ARGUMENTS : { iterators: [], values: values.map(({ syntax }) => syntax) },
  );
  return createNode(syntax, type, name, [source, ...values]);
}

export function buildIteration(
  source: Term,
  name: string,
  variables: readonly Term[],
  body: Term,
  type: Type,
  accumulator?: Accumulator,
): Term {
  const iterators = variables.map((variable) => ({ name: getVariableName(variable) }));
  const syntax = buildAccessSyntax(source, getOperationPath(name), {
    iterators,
    accumulator: accumulator && buildBinding(accumulator.variable, accumulator.initializer, accumulator.declaredType),
    values: [body.syntax],
  });
  return createNode(syntax, type, name, accumulator ? [source, body, accumulator.initializer] : [source, body]);
}
