// Productions for single values: literals, numbers, strings and objects.
import { joinTypes, OCL_ELEMENT } from '../../../../../metamodel/conformance.js';
import type { Type } from '../../../../../metamodel/elements.js';
import { ANY, BOOLEAN, EXACT_REAL, INTEGER, REAL, STRING } from '../../../../../metamodel/types.js';
import { SAMPLE_WORDS, sampleIntegerLiteral, sampleReal } from '../../sample-values.js';
import {
  COLLECTION,
  CONDITION,
  CONDITION_BODY,
  createCost,
  expectCollection,
  expectSingle,
  expectsObjects,
  OPERAND,
  VALUE,
  type ExpectedType,
  type Production,
  type ProductionContext,
} from '../production.js';
import {
  buildBinary,
  buildCall,
  buildConditional,
  buildInteger,
  buildIteration,
  buildKeyword,
  buildEnumLiteral,
  buildReal,
  buildString,
  getElementType,
  isOrderedCollection,
  type Term,
} from '../terms.js';
import { PROPERTY_ACCESS_PRODUCTIONS } from './property-access.js';

const expectsNonBooleanValue = ({ isCollection, element }: ExpectedType): boolean =>
  !isCollection && element !== BOOLEAN;
const expectsNumber = ({ isCollection, element }: ExpectedType): boolean =>
  !isCollection && (element === INTEGER || element === EXACT_REAL);

export function buildRandomLiteral(
  type: Type,
  { random, metamodelView }: Pick<ProductionContext, 'random' | 'metamodelView'>,
): Term | undefined {
  if (type === INTEGER) return buildInteger(sampleIntegerLiteral(random));
  if (type === EXACT_REAL) return buildReal(sampleReal(random));
  if (type === STRING) return buildString(random.pickElement(SAMPLE_WORDS));
  const name = type.kind === 'enumeration' && metamodelView.findTypeReference(type);
  const literal = name ? random.pickElement(type.literals.filter((candidate) => candidate.name))?.name : undefined;
  return name && literal ? buildEnumLiteral(type, name, literal) : undefined;
}

function createArithmeticProduction(
  construct: Production['construct'],
  weight: number,
  operators: readonly string[],
): Production {
  return {
    construct,
    weight,
    resultType: expectsNumber,
    cost: createCost(1),
    slots: [VALUE, OPERAND],
    buildTerm({ expected, choices, isExhaustive }, first, second) {
      const operator = choices.pickElement(operators);
      const isCall = /\w/.test(operator);
      const left = first(isCall ? expectSingle(INTEGER) : expected);
      const right = second(expectSingle(left.type === INTEGER ? INTEGER : EXACT_REAL));
      const isNeutral = right.syntax.kind === 'integer' && right.syntax.value < (operator === '+' ? 1 : 2);
      if (construct === 'arithmetic' && isNeutral && !isExhaustive) return undefined;
      if (isCall) return buildCall(left, operator, [right], INTEGER);
      return buildBinary(left, operator, right, operator === '/' ? REAL : joinTypes(left.type, right.type));
    },
  };
}

export const VALUE_PRODUCTIONS: readonly Production[] = [
  ...PROPERTY_ACCESS_PRODUCTIONS,
  {
    weight: 70,
    resultType: (expected) => expectsNonBooleanValue(expected) && !expectsObjects(expected),
    cost: createCost(1),
    slots: [],
    isLiteral: true,
    buildTerm: (context) => buildRandomLiteral(context.expected.element, context),
  },
  {
    construct: 'undefined',
    weight: 2,
    resultType: (expected) => expectsNonBooleanValue(expected) && expected.element !== ANY,
    cost: createCost(1),
    slots: [],
    isLiteral: true,
    buildTerm: ({ random, expected, metamodelView }) =>
      buildKeyword(
        random.nextBoolean(0.8) || metamodelView.registry.dialect.failureValue === 'null' ? 'null' : 'invalid',
        expected.element,
      ),
  },
  {
    weight: 6,
    resultType: expectsNumber,
    cost: createCost(1),
    slots: [COLLECTION],
    buildTerm: (_, source) => buildCall(source(expectCollection()), 'size', [], INTEGER),
  },
  {
    construct: 'collections',
    weight: 2,
    resultType: expectsNumber,
    cost: createCost(1),
    slots: [COLLECTION],
    buildTerm({ expected, random }, source) {
      const numbers = source(expectCollection(expected.element));
      return buildCall(numbers, random.pickElement(['sum', 'sum', 'max', 'min']), [], getElementType(numbers.type));
    },
  },
  {
    construct: 'collections',
    weight: 0.5,
    resultType: expectsNumber,
    cost: createCost(1),
    slots: [COLLECTION, OPERAND],
    buildTerm(_, source, item) {
      const items = source(expectCollection());
      return buildCall(items, 'count', [item(expectSingle(getElementType(items.type)))], INTEGER);
    },
  },
  createArithmeticProduction('arithmetic', 3, ['+', '+', '+', '-', '-', '*', '*', 'max', 'min', 'mod']),
  createArithmeticProduction('undefined', 1, ['/', 'div', 'mod']),
  {
    construct: 'arithmetic',
    weight: 0.3,
    resultType: expectsNumber,
    cost: createCost(1),
    slots: [VALUE],
    buildTerm({ expected }, operand) {
      const number = operand(expected);
      return buildCall(number, 'abs', [], number.type);
    },
  },
  {
    construct: 'strings',
    weight: 2,
    resultType: expectsNumber,
    cost: createCost(1),
    slots: [VALUE],
    buildTerm: (_, text) => buildCall(text(expectSingle(STRING)), 'size', [], INTEGER),
  },
  {
    construct: 'strings',
    weight: 0.5,
    resultType: STRING,
    cost: createCost(1),
    slots: [VALUE, OPERAND],
    buildTerm: (_, left, right) =>
      buildCall(left(expectSingle(STRING)), 'concat', [right(expectSingle(STRING))], STRING),
  },
  {
    construct: 'strings',
    weight: 0.5,
    resultType: STRING,
    cost: createCost(1),
    slots: [VALUE],
    buildTerm: (_, text) => buildCall(text(expectSingle(STRING)), 'toLowerCase', [], STRING),
  },
  {
    construct: 'conditionals',
    weight: 0.2,
    resultType: (expected) =>
      expectsNonBooleanValue(expected) && expected.element !== ANY && expected.element !== OCL_ELEMENT,
    cost: createCost(1),
    slots: [CONDITION, VALUE, OPERAND],
    buildTerm({ expected }, condition, first, second) {
      const [test, then] = [condition(expectSingle(BOOLEAN)), first(expected)];
      return buildConditional(test, then, second(expectSingle(then.type)), then.type);
    },
  },
  {
    construct: 'collections',
    weight: 0.3,
    resultType: expectsNonBooleanValue,
    cost: createCost(1),
    slots: [COLLECTION],
    buildTerm({ expected, random }, source) {
      const items = source(expectCollection(expected.element, expected.acceptsClass, true));
      return isOrderedCollection(items)
        ? buildCall(items, random.pickElement(['first', 'last']), [], getElementType(items.type))
        : undefined;
    },
  },
  {
    construct: 'collections',
    weight: 1.5,
    resultType: (expected) => !expected.isCollection && expectsObjects(expected),
    cost: createCost(1),
    slots: [COLLECTION, CONDITION_BODY],
    buildTerm(context, source, body) {
      const items = source(expectCollection(context.expected.element, context.expected.acceptsClass));
      const iterator = context.createIterator(items);
      return buildIteration(
        items,
        'any',
        [iterator],
        body(expectSingle(BOOLEAN), context.createBodyScope(iterator)),
        iterator.type,
      );
    },
  },
  {
    construct: 'undefined',
    weight: 0.7,
    resultType: (expected) => !expected.isCollection && expectsObjects(expected),
    cost: createCost(2),
    slots: [VALUE],
    buildTerm({ choices, metamodelView }, source) {
      const object = source(expectSingle(OCL_ELEMENT, (type) => metamodelView.getSubclasses(type).length > 0));
      const subclass = object.type.kind === 'class' && choices.pickElement(metamodelView.getSubclasses(object.type));
      return subclass
        ? buildCall(object, 'oclAsType', [metamodelView.findTypeReference(subclass)!], subclass)
        : undefined;
    },
  },
];
