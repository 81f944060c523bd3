// Productions for collection-valued expressions: `allInstances`, iterators and collection operations.
import { OCL_ELEMENT } from '../../../../../metamodel/conformance.js';
import type { Class, CollectionKind, CollectionType, Type } from '../../../../../metamodel/elements.js';
import { BOOLEAN, createCollectionType, INTEGER, isOrdered, isUnique, STRING } from '../../../../../metamodel/types.js';
import type { Access, TypeSyntax } from '../../../../ocl/syntax/syntax-tree.js';
import type { ChildSlot } from '../budget.js';
import {
  COLLECTION,
  CONDITION_BODY,
  createCost,
  expectCollection,
  expectSingle,
  expectsObjects,
  OPERAND,
  hideScopeTerm,
  VALUE_BODY,
  type ScopeTerm,
  type ChildGenerator,
  type ExpectedType,
  type Production,
  type ProductionContext,
} from '../production.js';
import {
  buildBinary,
  buildCall,
  buildCollectionLiteral,
  buildConditional,
  buildInteger,
  buildIteration,
  createName,
  getCollectType,
  getElementType,
  isOrderedCollection,
  type Term,
} from '../terms.js';

const COLLECTION_KINDS: readonly CollectionKind[] = ['Set', 'Sequence', 'Bag', 'OrderedSet'];

function buildTypeSyntax(type: Type, context: ProductionContext): TypeSyntax | undefined {
  if (type.kind === 'collection') {
    const element = buildTypeSyntax(type.element, context);
    return element && { kind: 'collection', collection: type.collection, element, start: 0, end: 0 };
  }
  if (type === INTEGER || type === STRING) return { kind: 'named', path: [createName(type.name)], start: 0, end: 0 };
  const name =
    type.kind === 'class' || type.kind === 'enumeration' ? context.metamodelView.findTypeReference(type) : undefined;
  return name && { kind: 'named', path: (name.syntax as Access).path, start: 0, end: 0 };
}

/** The inputs for building the body of an `iterate` that accumulates a collection. */
interface IterateStep {
  readonly context: ProductionContext;
  readonly iterator: ScopeTerm;
  readonly accumulator: ScopeTerm;
  /**
   * Builds a call that adds an element to the collection `target`, such as `target->including(x)`. `item` generates the
   * expression `x`.
   */
  buildInsertion(target: Term, item: ChildGenerator): Term;
}

/**
 * Creates a grammar production that generates an OCL `iterate` whose accumulator is a collection. `buildStep` builds
 * the body of the `iterate`, and `slots` describes the subexpressions to generate for that body.
 */
function createIterateProduction(
  size: number,
  slots: readonly ChildSlot[],
  buildStep: (step: IterateStep, ...generators: ChildGenerator[]) => Term,
): Production {
  return {
    construct: 'iterate',
    weight: 0.4,
    resultType: (expected) => expected.isCollection,
    cost: createCost(size + 2),
    isVerbose: size !== 4,
    slots: [COLLECTION, ...slots],
    buildTerm(context, source, ...generators) {
      const items = source(context.expected);
      const kind = context.random.pickElement(COLLECTION_KINDS);
      const iterator = context.createIterator(items);
      const accumulator = context.createVariable(createCollectionType(kind, iterator.type), items, iterator);
      const declaredType = buildTypeSyntax(accumulator.type, context);
      if (!declaredType) return undefined;
      const buildInsertion = (target: Term, item: ChildGenerator): Term => {
        const name = isOrdered(kind) ? context.random.pickElement(['append', 'prepend', 'including']) : 'including';
        // The `iterate` body can be `acc->including(a)->including(b)`, where `acc` is the accumulator. To keep the
        // random arguments `a` and `b` from being the same, `a` must use the iterator variable and `b` must use `acc`.
        const scope =
          target === accumulator
            ? context.createBodyScope(iterator, accumulator)
            : context.createBodyScope(accumulator, iterator);
        return buildCall(target, name, [item(expectSingle(iterator.type), scope)], accumulator.type);
      };
      const initializer = buildCollectionLiteral(kind, [], iterator.type);
      return buildIteration(
        items,
        'iterate',
        [iterator],
        buildStep({ context, iterator, accumulator, buildInsertion }, ...generators),
        accumulator.type,
        { variable: accumulator, declaredType, initializer },
      );
    },
  };
}

const ITERATE_PRODUCTIONS: readonly Production[] = [
  createIterateProduction(2, [VALUE_BODY], ({ accumulator, buildInsertion }, item) =>
    buildInsertion(accumulator, item),
  ),
  createIterateProduction(3, [VALUE_BODY, VALUE_BODY], ({ accumulator, buildInsertion }, first, second) =>
    buildInsertion(buildInsertion(accumulator, first), second),
  ),
  createIterateProduction(
    4,
    [CONDITION_BODY, VALUE_BODY],
    ({ context, iterator, accumulator, buildInsertion }, test, item) => {
      const condition = test(
        expectSingle(BOOLEAN),
        context.createBodyScope(...context.random.toShuffled([iterator, accumulator])),
      );
      return buildConditional(condition, buildInsertion(accumulator, item), accumulator, accumulator.type);
    },
  ),
  // Generates an `iterate` with the body `acc->includingAll(...)`. The argument of `includingAll` must not reference
  // `acc`, whose size could otherwise double in every iteration.
  createIterateProduction(
    2,
    [{ kind: 'collection', isIteratorBody: true }],
    ({ context, iterator, accumulator }, others) =>
      buildCall(
        accumulator,
        'includingAll',
        [others(expectCollection(iterator.type), context.createBodyScope(iterator, hideScopeTerm(accumulator)))],
        accumulator.type,
      ),
  ),
  {
    construct: 'iterate',
    weight: 1,
    resultType: INTEGER,
    cost: createCost(4),
    slots: [COLLECTION, VALUE_BODY],
    buildTerm(context, source, body) {
      const items = source(expectCollection());
      const iterator = context.createIterator(items);
      const sum = context.createVariable(INTEGER, undefined, iterator);
      const term = body(expectSingle(INTEGER), context.createBodyScope(iterator, hideScopeTerm(sum)));
      const accumulator = {
        variable: sum,
        declaredType: buildTypeSyntax(INTEGER, context),
        initializer: buildInteger(0),
      };
      return buildIteration(items, 'iterate', [iterator], buildBinary(sum, '+', term, INTEGER), INTEGER, accumulator);
    },
  },
];

const expectsCollection = ({ isCollection }: ExpectedType): boolean => isCollection;
const expectsObjectCollection = (expected: ExpectedType): boolean => expected.isCollection && expectsObjects(expected);
const getCollectionKind = ({ type }: Term): CollectionType['collection'] => (type as CollectionType).collection;

/**
 * Builds `C.allInstances()`. If the `expected` type leaves the class open, `C` is usually the class of a variable in
 * scope.
 */
function buildAllInstances({ expected, scopeTerms, random, metamodelView }: ProductionContext): Term | undefined {
  const acceptsAnyClass = expected.element === OCL_ELEMENT || expected.element.kind !== 'class';
  const scopeTermType = random.nextBoolean(0.7) ? random.pickElement(scopeTerms).type : undefined;
  const type = (
    acceptsAnyClass
      ? scopeTermType?.kind === 'class' && expected.acceptsClass?.(scopeTermType) !== false
        ? scopeTermType
        : random.pickElement(metamodelView.classes)
      : expected.element
  ) as Class;
  const name = metamodelView.findTypeReference(type);
  return name && buildCall(name, 'allInstances', [], createCollectionType('Set', type));
}

export const COLLECTION_PRODUCTIONS: readonly Production[] = [
  {
    construct: 'joins',
    weight: 2,
    resultType: expectsObjectCollection,
    cost: createCost(2),
    slots: [],
    buildTerm: buildAllInstances,
  },
  {
    weight: 20,
    resultType: expectsCollection,
    cost: createCost(1),
    slots: [COLLECTION, CONDITION_BODY],
    buildTerm(context, source, body) {
      const items = source(context.expected);
      const iterator = context.createIterator(items);
      const operation = context.random.nextBoolean(0.75) ? 'select' : 'reject';
      return buildIteration(
        items,
        operation,
        [iterator],
        body(expectSingle(BOOLEAN), context.createBodyScope(iterator)),
        items.type,
      );
    },
  },
  {
    construct: 'collections',
    weight: 5,
    resultType: expectsCollection,
    cost: createCost(1),
    slots: [COLLECTION, VALUE_BODY],
    buildTerm(context, source, body) {
      const items = source(expectCollection(OCL_ELEMENT));
      const iterator = context.createIterator(items);
      const value = body(
        expectSingle(context.expected.element, context.expected.acceptsClass),
        context.createBodyScope(iterator),
      );
      return value === iterator
        ? undefined
        : buildIteration(items, 'collect', [iterator], value, getCollectType(items, value.type));
    },
  },
  {
    construct: 'collections',
    weight: 4,
    resultType: expectsObjectCollection,
    cost: createCost(1),
    slots: [COLLECTION, VALUE_BODY],
    buildTerm(context, source, body) {
      if (!context.expected.isOrderSignificant && !context.allowsRedundancy) return undefined;
      const items = source(expectCollection(context.expected.element, context.expected.acceptsClass));
      const iterator = context.createIterator(items);
      const key = body(expectSingle(context.choices.pickElement([INTEGER, STRING])), context.createBodyScope(iterator));
      const isSet = isUnique(getCollectionKind(items)) && context.metamodelView.registry.dialect.name !== 'use';
      return buildIteration(
        items,
        'sortedBy',
        [iterator],
        key,
        createCollectionType(isSet ? 'OrderedSet' : 'Sequence', iterator.type),
      );
    },
  },
  {
    construct: 'closures',
    weight: 3,
    resultType: expectsObjectCollection,
    cost: createCost(1),
    slots: [COLLECTION, { kind: 'collection', isIteratorBody: true }],
    buildTerm(context, source, body) {
      const { element, acceptsClass } = context.expected;
      const items = source(expectCollection(element.kind === 'class' ? element : OCL_ELEMENT, acceptsClass));
      const iterator = context.createIterator(items);
      const next = body(expectCollection(iterator.type), context.createBodyScope(iterator));
      if (getElementType(next.type) !== iterator.type) return undefined;
      return buildIteration(
        items,
        'closure',
        [iterator],
        next,
        createCollectionType(isOrderedCollection(items) ? 'OrderedSet' : 'Set', iterator.type),
      );
    },
  },
  {
    construct: 'collections',
    weight: 1.2,
    resultType: expectsCollection,
    cost: createCost(1),
    slots: [COLLECTION, OPERAND],
    buildTerm({ expected, random }, source, item) {
      const items = source(expected);
      const name = items.operation === 'allInstances' || random.nextBoolean(0.7) ? 'excluding' : 'including';
      return buildCall(items, name, [item(expectSingle(getElementType(items.type)))], items.type);
    },
  },
  {
    construct: 'collections',
    weight: 0.7,
    resultType: expectsCollection,
    cost: createCost(1),
    slots: [COLLECTION],
    buildTerm({ expected, choices, allowsRedundancy }, source) {
      const items = source(expected);
      const kind = allowsRedundancy
        ? choices.pickElement(COLLECTION_KINDS)
        : expected.isOrderSignificant
          ? 'Sequence'
          : 'Set';
      const isRedundantConversion =
        !allowsRedundancy &&
        (expected.isOrderSignificant ? isOrderedCollection(items) : isUnique(getCollectionKind(items)));
      if (isRedundantConversion || kind === getCollectionKind(items)) return undefined;
      return buildCall(items, `as${kind}`, [], createCollectionType(kind, getElementType(items.type)));
    },
  },
  {
    construct: 'collections',
    weight: 0.7,
    resultType: expectsCollection,
    cost: createCost(1),
    slots: [COLLECTION, COLLECTION],
    buildTerm({ expected, random }, first, second) {
      const left = first(expected);
      const right = second(expectCollection(getElementType(left.type)));
      const kind = getCollectionKind(left);
      if (kind !== getCollectionKind(right) || kind === 'OrderedSet') return undefined;
      return buildCall(left, kind === 'Set' && random.nextBoolean(0.5) ? 'intersection' : 'union', [right], left.type);
    },
  },
  {
    construct: 'typeTests',
    weight: 1.5,
    resultType: expectsObjectCollection,
    cost: createCost(2),
    slots: [COLLECTION],
    buildTerm({ choices, metamodelView }, source) {
      const items = source(expectCollection(OCL_ELEMENT, (type) => metamodelView.getSubclasses(type).length > 0));
      const element = getElementType(items.type);
      if (element.kind !== 'class') return undefined;
      const subclass = choices.pickElement(metamodelView.getSubclasses(element));
      return buildCall(
        items,
        'selectByKind',
        [metamodelView.findTypeReference(subclass)!],
        createCollectionType(getCollectionKind(items), subclass),
      );
    },
  },
  ...ITERATE_PRODUCTIONS,
];
