// Productions for atomic conditions on values and collections.
import { OCL_ELEMENT } from '../../../../../metamodel/conformance.js';
import type { Class, Type } from '../../../../../metamodel/elements.js';
import { ANY, BOOLEAN, EXACT_REAL, INTEGER, REAL, STRING, VOID } from '../../../../../metamodel/types.js';
import { SAMPLE_WORDS } from '../../sample-values.js';
import {
  COLLECTION,
  createCost,
  expectCollection,
  expectSingle,
  OPERAND,
  VALUE,
  type Production,
  type ProductionContext,
} from '../production.js';
import {
  areTermsEqual,
  buildBinary,
  buildCall,
  buildCollectionLiteral,
  buildKeyword,
  buildString,
  getElementType,
  type Term,
} from '../terms.js';
import { buildRandomLiteral } from './values.js';

const EQUALITIES = ['=', '<>'];
const MEMBERSHIPS = ['includes', 'excludes'];
const COMPARISONS = ['<', '<=', '>', '>=', '<=', '>=', '=', '<>'];

/**
 * Returns the type to generate for the operand that is compared with a value of `type`. For a Real it is `EXACT_REAL`,
 * the type to which all numbers conform.
 */
export const getComparableType = (type: Type): Type => (type === REAL ? EXACT_REAL : type);

/**
 * Picks the element type of `xs` in `xs->includes(x)` or `xs->excludes(x)`: String, Integer, or the class of a variable
 * in `scopeTerms`. A literal or that variable can then be `x`; for other types there is usually no `x` to pass.
 */
function pickElementType(scopeTerms: readonly Term[], { random, isExhaustive }: ProductionContext): Type {
  if (isExhaustive) return ANY;
  const { type } = random.pickElement(scopeTerms);
  return type.kind === 'class' && random.nextBoolean(0.7) ? type : random.pickElement([STRING, INTEGER]);
}

function createNullTestProduction(size: number, construct?: 'undefined'): Production {
  return {
    construct,
    weight: construct ? 0.5 : 1.5,
    resultType: BOOLEAN,
    cost: createCost(size),
    slots: [VALUE],
    buildTerm({ random, isExhaustive }, source) {
      const value = source(expectSingle(isExhaustive ? ANY : random.nextBoolean(0.5) ? STRING : OCL_ELEMENT));
      if (value.children.length === 0 && !construct) return undefined;
      return size === 1
        ? buildCall(value, 'oclIsUndefined', [], BOOLEAN)
        : buildBinary(value, '<>', buildKeyword('null', VOID));
    },
  };
}

export const PREDICATE_PRODUCTIONS: readonly Production[] = [
  {
    weight: 14,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [VALUE, OPERAND],
    buildTerm({ random }, left, right) {
      const number = left(expectSingle(EXACT_REAL));
      return buildBinary(number, random.pickElement(COMPARISONS), right(expectSingle(getComparableType(number.type))));
    },
  },
  {
    weight: 10,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [VALUE, OPERAND],
    buildTerm({ random }, left, right) {
      const value = left(expectSingle());
      return buildBinary(value, random.pickElement(EQUALITIES), right(expectSingle(getComparableType(value.type))));
    },
  },
  {
    construct: 'joins',
    weight: 8,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [VALUE, VALUE],
    buildTerm(context, inner, outer) {
      const joinScopes = context.createJoinScopes();
      if (!joinScopes) return undefined;
      const key = inner(expectSingle(), joinScopes[0]);
      const probe = outer(expectSingle(getComparableType(key.type)), joinScopes[1]);
      const operator = context.random.pickElement(EQUALITIES);
      return context.random.nextBoolean(0.7) ? buildBinary(key, operator, probe) : buildBinary(probe, operator, key);
    },
  },
  {
    construct: 'joins',
    weight: 4,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [COLLECTION, VALUE],
    buildTerm(context, source, item) {
      const joinScopes = context.createJoinScopes();
      if (!joinScopes) return undefined;
      const [first, second] = context.random.toShuffled(joinScopes);
      const items = source(
        expectCollection(pickElementType(second.preferredTerm ? [second.preferredTerm] : context.scopeTerms, context)),
        first,
      );
      return buildCall(
        items,
        context.random.pickElement(MEMBERSHIPS),
        [item(expectSingle(getElementType(items.type)), second)],
        BOOLEAN,
      );
    },
  },
  {
    weight: 8,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [COLLECTION],
    buildTerm: ({ random }, source) =>
      buildCall(source(expectCollection()), random.pickElement(['isEmpty', 'notEmpty']), [], BOOLEAN),
  },
  {
    construct: 'collections',
    weight: 4,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [COLLECTION, OPERAND],
    buildTerm(context, source, item) {
      const items = source(expectCollection(pickElementType(context.scopeTerms, context)));
      return buildCall(
        items,
        context.random.pickElement(MEMBERSHIPS),
        [item(expectSingle(getElementType(items.type)))],
        BOOLEAN,
      );
    },
  },
  {
    construct: 'collections',
    weight: 1.5,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [COLLECTION, COLLECTION],
    buildTerm({ random }, source, others) {
      const items = source(expectCollection());
      return buildCall(
        items,
        random.pickElement(['includesAll', 'excludesAll']),
        [others(expectCollection(getElementType(items.type)))],
        BOOLEAN,
      );
    },
  },
  {
    // Generates a membership test on a literal, such as `Set{Colour::red, Colour::green}->includes(...)`.
    construct: 'collections',
    weight: 2,
    resultType: BOOLEAN,
    cost: createCost(4),
    slots: [VALUE],
    buildTerm(context, item) {
      const value = item(expectSingle());
      const [first, second] = [buildRandomLiteral(value.type, context), buildRandomLiteral(value.type, context)];
      if (!first || !second || (areTermsEqual(first, second) && !context.isExhaustive)) return undefined;
      return buildCall(
        buildCollectionLiteral('Set', [first, second], value.type),
        context.random.pickElement(MEMBERSHIPS),
        [value],
        BOOLEAN,
      );
    },
  },
  {
    construct: 'strings',
    weight: 2,
    resultType: BOOLEAN,
    cost: createCost(2),
    slots: [VALUE],
    buildTerm({ random, metamodelView }, text) {
      if (metamodelView.registry.dialect.name === 'use') return undefined;
      const word = random.pickElement(SAMPLE_WORDS);
      const [name, part] = random.nextBoolean(0.6) ? ['startsWith', word.slice(0, 2)] : ['endsWith', word.slice(-1)];
      return buildCall(text(expectSingle(STRING)), name, [buildString(part)], BOOLEAN);
    },
  },
  {
    construct: 'typeTests',
    weight: 4,
    resultType: BOOLEAN,
    cost: createCost(2),
    slots: [VALUE],
    buildTerm({ random, metamodelView }, source) {
      const object = source(expectSingle(OCL_ELEMENT, (type) => metamodelView.getSubclasses(type).length > 0));
      if (object.type.kind !== 'class') return undefined;
      const subclass = random.pickElement(metamodelView.getSubclasses(object.type as Class));
      const name = subclass.abstract || random.nextBoolean(0.7) ? 'oclIsKindOf' : 'oclIsTypeOf';
      return buildCall(object, name, [metamodelView.findTypeReference(subclass)!], BOOLEAN);
    },
  },
  ...[1, 2].flatMap((size) => [createNullTestProduction(size), createNullTestProduction(size, 'undefined')]),
];
