// Productions for conditions that contain other conditions: connectives, quantifiers, `if`, `let`, and null or type
// tests that protect the condition after them.
import { OCL_ELEMENT } from '../../../../../metamodel/conformance.js';
import type { Class } from '../../../../../metamodel/elements.js';
import { BOOLEAN, VOID } from '../../../../../metamodel/types.js';
import type { ChildSlot, Cost } from '../budget.js';
import {
  COLLECTION,
  CONDITION,
  CONDITION_BODY,
  createScopeTerm,
  createCost,
  expectCollection,
  expectSingle,
  VALUE,
  VALUE_BODY,
  type Production,
  type ProductionContext,
} from '../production.js';
import { isRedundant } from '../redundancy.js';
import {
  buildBinary,
  buildCall,
  buildConditional,
  buildIteration,
  buildKeyword,
  buildLet,
  buildNot,
  buildPropertyAccess,
  countOccurrences,
  type Term,
} from '../terms.js';

const EXPECT_BOOLEAN = expectSingle(BOOLEAN);
const ONE_OPERATOR = { logicalOperators: 1 };
const CONNECTIVES = 'and and and and or or or implies implies implies implies xor'.split(' ');

/**
 * Joins `left` and `right` with a random `and`, `or`, `implies` or `xor`. Unless the search is exhaustive, avoids forms
 * that read badly, such as `a and (b and c)` and `a implies b implies c`.
 */
function buildConnective(left: Term, right: Term, context: ProductionContext): Term {
  const connective = context.choices.pickElement(CONNECTIVES);
  const isUnidiomatic = connective === right.operation || (connective === 'implies' && left.operation === connective);
  return isUnidiomatic && !context.isExhaustive
    ? buildConnective(left, right, context)
    : buildBinary(left, connective, right);
}

function createQuantifierProduction(weight: number, quantifiers: number, iterators: readonly string[]): Production {
  return {
    weight,
    resultType: BOOLEAN,
    cost: createCost(1, { quantifiers }),
    slots: [COLLECTION, CONDITION_BODY],
    buildTerm(context, source, body) {
      const items = source(expectCollection(context.choices.nextBoolean(0.9) ? OCL_ELEMENT : undefined));
      const iterator = context.createIterator(items);
      return buildIteration(
        items,
        context.random.pickElement(iterators),
        [iterator],
        body(EXPECT_BOOLEAN, context.createBodyScope(iterator)),
        BOOLEAN,
      );
    },
  };
}

/** Creates a production for `forAll(a, b | ...)` whose body references both variables. */
function createPairwiseForAllProduction(
  weight: number,
  cost: Cost,
  buildBody: (test: Term, first: Term, second: Term) => Term,
): Production {
  return {
    weight,
    resultType: BOOLEAN,
    cost,
    slots: [COLLECTION, CONDITION_BODY],
    buildTerm(context, source, body) {
      const items = source(expectCollection(OCL_ELEMENT));
      const first = context.createIterator(items);
      const second = context.createIterator(items, first);
      const test = body(EXPECT_BOOLEAN, context.createBodyScope(first, second));
      if (countOccurrences(second, test) === 0) return undefined;
      return buildIteration(items, 'forAll', [first, second], buildBody(test, first, second), BOOLEAN);
    },
  };
}

/**
 * Creates a grammar production for `let v = value in body`. `slot` specifies whether `value` is a single value or a
 * collection. Each entry of `tests` specifies one Boolean subexpression to generate, which uses `v`; `buildBody`
 * combines these subexpressions into `body`.
 */
function createLetProduction(
  slot: ChildSlot,
  tests: readonly ChildSlot[],
  cost: Cost,
  buildBody: (context: ProductionContext, tests: Term[]) => Term,
): Production {
  return {
    construct: 'lets',
    weight: 1.5,
    resultType: BOOLEAN,
    cost,
    slots: [slot, ...tests],
    isVerbose: tests.length === 1,
    buildTerm(context, value, ...generators) {
      const initializer = value(slot === VALUE ? expectSingle() : expectCollection());
      if (initializer.children.length === 0 && !context.allowsRedundancy) return undefined;
      const variable = context.createVariable(initializer.type, initializer);
      const body = buildBody(
        context,
        tests.map((_, index) => generators[index](EXPECT_BOOLEAN, context.createBodyScope(variable))),
      );
      return context.allowsRedundancy || !isRedundant(body, context.scopeTerms)
        ? buildLet(variable, initializer, body)
        : undefined;
    },
  };
}

export const LOGIC_PRODUCTIONS: readonly Production[] = [
  {
    weight: 60,
    resultType: BOOLEAN,
    cost: createCost(1, ONE_OPERATOR),
    slots: [CONDITION, CONDITION],
    buildTerm: (context, left, right) => buildConnective(left(EXPECT_BOOLEAN), right(EXPECT_BOOLEAN), context),
  },
  {
    weight: 8,
    resultType: BOOLEAN,
    cost: createCost(1, ONE_OPERATOR),
    slots: [CONDITION],
    buildTerm(_, operand) {
      const term = operand(EXPECT_BOOLEAN);
      return term.operation === 'not' ? undefined : buildNot(term);
    },
  },
  createQuantifierProduction(100, 1, ['forAll', 'forAll', 'exists']),
  createQuantifierProduction(5, 0, ['one']),
  createPairwiseForAllProduction(2, createCost(1, { quantifiers: 1 }), (test) => test),
  createPairwiseForAllProduction(25, createCost(5, { quantifiers: 1, ...ONE_OPERATOR }), (test, first, second) =>
    buildBinary(buildBinary(first, '<>', second), 'implies', test),
  ),
  {
    construct: 'collections',
    weight: 10,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [COLLECTION, VALUE_BODY],
    buildTerm(context, source, body) {
      const items = source(expectCollection(OCL_ELEMENT));
      const iterator = context.createIterator(items);
      const key = body(expectSingle(), context.createBodyScope(iterator));
      return (key === iterator && !context.isExhaustive) || countOccurrences(iterator, key) === 0
        ? undefined
        : buildIteration(items, 'isUnique', [iterator], key, BOOLEAN);
    },
  },
  {
    construct: 'conditionals',
    weight: 1,
    resultType: BOOLEAN,
    cost: createCost(1),
    slots: [CONDITION, CONDITION, CONDITION],
    buildTerm: (_, condition, then, otherwise) =>
      buildConditional(condition(EXPECT_BOOLEAN), then(EXPECT_BOOLEAN), otherwise(EXPECT_BOOLEAN), BOOLEAN),
  },
  {
    construct: 'conditionals',
    weight: 1,
    resultType: BOOLEAN,
    cost: createCost(2),
    slots: [CONDITION, CONDITION],
    isVerbose: true,
    buildTerm({ random }, condition, branch) {
      const [test, rest] = [condition(EXPECT_BOOLEAN), branch(EXPECT_BOOLEAN)];
      const literal = buildKeyword(random.pickElement(['true', 'false'] as const), BOOLEAN);
      return random.nextBoolean(0.7)
        ? buildConditional(test, rest, literal, BOOLEAN)
        : buildConditional(test, literal, rest, BOOLEAN);
    },
  },
  ...[VALUE, COLLECTION].flatMap((slot) => [
    createLetProduction(slot, [CONDITION], createCost(1), (_, [test]) => test),
    createLetProduction(slot, [CONDITION, CONDITION], createCost(2, ONE_OPERATOR), (context, [left, right]) =>
      buildConnective(left, right, context),
    ),
  ]),
  {
    // Generates `x.oclIsKindOf(Sub) implies ... x.oclAsType(Sub) ...`.
    construct: 'typeTests',
    weight: 15,
    resultType: BOOLEAN,
    cost: createCost(4, ONE_OPERATOR),
    slots: [CONDITION],
    buildTerm(context, body) {
      const { random, metamodelView, innermostTerm: object } = context;
      const isVariable = object.type.kind === 'class' && object.cost.size === 1;
      const subclass = isVariable ? random.pickElement(metamodelView.getSubclasses(object.type)) : undefined;
      if (!subclass || metamodelView.getProperties(subclass).length === 0) return undefined;
      const name = [metamodelView.findTypeReference(subclass)!];
      const cast = createScopeTerm(buildCall(object, 'oclAsType', name, subclass), createCost(3));
      const guard = buildCall(object, 'oclIsKindOf', name, BOOLEAN);
      return buildBinary(
        guard,
        random.nextBoolean(0.7) ? 'implies' : 'and',
        body(EXPECT_BOOLEAN, context.createBodyScope(cast)),
      );
    },
  },
  {
    // Generates a condition guarded by a null test: `x.owner <> null implies ... x.owner ...`.
    weight: 10,
    resultType: BOOLEAN,
    cost: createCost(5, { ...ONE_OPERATOR, navigations: 1 }),
    slots: [CONDITION],
    buildTerm(context, body) {
      const object = context.innermostTerm;
      if (object.type.kind !== 'class' || object.cost.size > 1) return undefined;
      const reference = context.random.pickElement(
        context.metamodelView.getPropertiesByType(object.type as Class, OCL_ELEMENT),
      );
      if (reference?.type.kind !== 'class') return undefined;
      const target = createScopeTerm(buildPropertyAccess(object, reference), createCost(2, { navigations: 1 }));
      if (!context.allowsRedundancy && isRedundant(target, context.scopeTerms)) return undefined;
      return buildBinary(
        buildBinary(target, '<>', buildKeyword('null', VOID)),
        'implies',
        body(EXPECT_BOOLEAN, context.createBodyScope(target)),
      );
    },
  },
  {
    construct: 'undefined',
    weight: 2,
    resultType: BOOLEAN,
    cost: createCost(2),
    slots: [CONDITION],
    buildTerm: ({ random }, operand) =>
      buildBinary(
        operand(EXPECT_BOOLEAN),
        random.pickElement(['=', '=', '<>']),
        buildKeyword(random.pickElement(['true', 'true', 'false'] as const), BOOLEAN),
      ),
  },
];
