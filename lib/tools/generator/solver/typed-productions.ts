// Specializes the generic grammar productions of constraints/productions for each type of a metamodel. Each production
// is run on placeholder operands, once for each combination of its decisions (such as which property to read), which
// reveals the types of its operands and result.
import type { Class, CollectionKind, Type } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { ANY, BOOLEAN, createCollectionType, EXACT_REAL, REAL } from '../../../../metamodel/types.js';
import type { ChildSlot } from '../constraints/budget.js';
import type { MetamodelView } from '../constraints/metamodel-view.js';
import { negateCondition } from '../constraints/negation.js';
import {
  createCost,
  createScopeTerm,
  expectCollection,
  expectSingle,
  FAILED_TERM,
  matchesExpectedType,
  ProductionContext,
  type Choices,
  type ExpectedType,
  type GeneratorScope,
  type Production,
  type ScopeTerm,
} from '../constraints/production.js';
import { getComparableType } from '../constraints/productions/predicates.js';
import { buildCall, buildKeyword, buildVariable, getElementType, type Term } from '../constraints/terms.js';
import type { ProductionTable } from '../constraints/weighted-productions.js';
import { Random } from '../random.js';

/** A single value of type `element`, or a collection of such values of any collection kind. */
export interface ValueType {
  readonly id: number;
  readonly element: Type;
  readonly isCollection: boolean;
}

/**
 * A grammar production, the type that it must yield, and the option to take at each of its random choices (such as
 * which property to read), so that `runProduction` can repeat the same run.
 */
export interface ProductionRun {
  readonly production: Production;
  readonly expected: ExpectedType;
  /**
   * For each decision that the production makes, in order, such as which property to read: the index of the option to
   * take.
   */
  readonly choiceIndexes: readonly number[];
}

/** An operand of a grammar production other than the source that it applies to, such as `x` in `xs->includes(x)`. */
export interface TypedChild {
  readonly slot: ChildSlot;
  readonly expected: ExpectedType;
  /**
   * Usually the type of the operand. A Boolean operand or an iterator body is generated as an expression over the
   * innermost variable in scope, so for those this is that variable's type: the type of `x` for the body of
   * `xs->forAll(x | ...)`.
   */
  readonly type: ValueType;
  /**
   * Whether negating the parent expression negates this operand too: true for `b` in `a implies b`, but not for `a`.
   */
  readonly isNegatedWithParent: boolean;
}

/**
 * A grammar production with a fixed input type (`source`) and a fixed option for each of its random choices. For
 * example, "read a property" becomes "read `title` from a `Book`".
 */
export interface TypedProduction extends ProductionRun {
  /**
   * The input type that this production is specialized for: that of its first operand, such as `Book` for `b.title`. If
   * the first operand is a condition, as in `a and b`, it is the type of the innermost variable in scope. Unused if
   * there are no operands.
   */
  readonly source: ValueType;
  readonly children: readonly TypedChild[];
  readonly result: ValueType;
  /**
   * A sample of the OCL expressions that this grammar production builds, in which each operand is a dummy expression.
   */
  readonly example: Term;
  /**
   * Whether `negateCondition` can negate the expressions that this production builds, by swapping operators for their
   * opposites.
   */
  readonly isNegatable: boolean;
  /**
   * Whether the production may be applied directly to a variable. `source <> null`, for example, is generated for
   * `x.owner` but not for `x`.
   */
  readonly acceptsVariable: boolean;
  /**
   * Whether this grammar production may be applied to its own result as the first operand. False for the production of
   * `not`, so that `not not a` is not generated.
   */
  readonly isRepeatable: boolean;
}

/** Supplies the operand at `index` to a running grammar production, or returns `undefined` to abort the production. */
export type ChildSupplier = (index: number, expected: ExpectedType, scope?: GeneratorScope) => Term | undefined;

/**
 * Whether the grammar `production` has a first operand that is a value, such as `source` in `source.name` or `source <
 * 3`, rather than a Boolean condition, such as `a` in `a and b`.
 */
export const hasSource = ({ slots }: Production): boolean => slots.length > 0 && slots[0].kind !== 'condition';

/**
 * Builds the expression of `production` from the operands that `supplyChild` returns. At its i-th decision the
 * production takes option `choiceIndexes[i]`, or the first option if that is missing. The number of options of each
 * decision is appended to `optionCounts`.
 */
export function runProduction(
  { production, expected, choiceIndexes }: ProductionRun,
  { random, metamodelView }: { readonly random: Random; readonly metamodelView: MetamodelView },
  scopeTerms: readonly ScopeTerm[],
  supplyChild: ChildSupplier,
  optionCounts: number[] = [],
): Term | undefined {
  let hasFailed = false;
  const pickElement = <T>(options: ArrayLike<T>): T =>
    options[hasFailed ? 0 : (choiceIndexes[optionCounts.push(options.length) - 1] ?? 0)];
  const choices: Choices = { pickElement, nextBoolean: () => pickElement([true, false]) };
  const search = { random, choices, metamodelView, isExhaustive: true, relaxations: { allowsRedundancy: true } };
  const term = production.buildTerm(
    new ProductionContext(expected, scopeTerms, search),
    ...production.slots.map((_, index) => (childType: ExpectedType, scope?: GeneratorScope): Term => {
      const child = hasFailed ? undefined : supplyChild(index, childType, scope);
      hasFailed = !child;
      return child ?? FAILED_TERM;
    }),
  );
  return hasFailed ? undefined : term;
}

/**
 * To discover the operand types of a grammar production, it is run with each of these as its expected result type.
 * Every production that has operands can yield at least one of these types.
 */
const GENERAL_EXPECTED_TYPES = [
  expectSingle(BOOLEAN),
  expectSingle(ANY),
  expectSingle(EXACT_REAL),
  expectCollection(ANY),
];
const NEGATABLE_CONDITION = buildKeyword('true', BOOLEAN);
const OPAQUE_CONDITION = buildVariable('condition', BOOLEAN, undefined);

const toType = ({ element, isCollection }: ValueType, kind: CollectionKind = 'Set'): Type =>
  isCollection ? createCollectionType(kind, element) : element;

/**
 * Builds the dummy call `source.placeholder()` of type `type`. It is passed to a grammar production in place of a real
 * operand, and stands for any compound expression that contains `source`.
 */
const buildPlaceholder = (source: Term, type: Type): Term => buildCall(source, 'placeholder', [], type);

/**
 * The grammar productions, specialized for every type that an expression starting from `self` can have, and indexed by
 * source type and by result type.
 */
export class TypedProductionIndex {
  readonly valueTypes: ValueType[] = [];
  /**
   * For each `ValueType.id`, the productions that apply to a value of that type, such as `->size()` for a collection.
   */
  readonly bySource: TypedProduction[][] = [];
  /**
   * The grammar productions that yield each non-Boolean type, indexed by `ValueType.id`. Leaf productions, such as
   * literals, are included.
   */
  readonly byResult: TypedProduction[][] = [];
  private readonly valueTypesByElement = new Map<Type, ValueType[]>();
  /**
   * The random number generator for trial runs of grammar productions, which only discover their operand and result
   * types. Random choices of literals and operators do not affect those types, so the seed is arbitrary.
   */
  readonly random = new Random(1);

  constructor(
    readonly metamodelView: MetamodelView,
    productionTable: ProductionTable,
    contexts: readonly Class[],
  ) {
    for (const context of contexts) this.getValueType(context);
    // `valueTypes` is a worklist. `addInstances` specializes a grammar production for the type `source` and appends any
    // new operand or result types to `valueTypes`, so this loop visits them too.
    for (const source of this.valueTypes) {
      const leafType = { ...source, element: getComparableType(source.element) };
      for (const expected of [leafType, ...GENERAL_EXPECTED_TYPES]) {
        for (const production of productionTable.getApplicableProductions(expected))
          if ((production.slots.length === 0) === (expected === leafType))
            this.addInstances(production, expected, source);
      }
    }
  }

  getValueType(element: Type, isCollection = false): ValueType {
    const createValueType = (isMany: boolean): ValueType => {
      const valueType = { id: this.valueTypes.length, element, isCollection: isMany };
      this.valueTypes.push(valueType);
      this.bySource.push([]);
      this.byResult.push([]);
      return valueType;
    };
    const pair = getOrCompute(this.valueTypesByElement, element, () => [false, true].map(createValueType));
    return pair[Number(isCollection)];
  }

  private getTermType({ type }: Term): ValueType {
    return this.getValueType(getElementType(type), type.kind === 'collection');
  }

  /**
   * Specializes `production` for the type `source`, once for each combination of its decisions (such as which property
   * to read), and adds the results to `bySource` and `byResult`.
   */
  private addInstances(production: Production, expected: ExpectedType, source: ValueType): void {
    for (let choiceIndexes: number[] | undefined = []; choiceIndexes;) {
      const optionCounts: number[] = [];
      const typed = this.instantiateProduction({ production, expected, choiceIndexes }, source, optionCounts);
      if (typed && production.slots.length > 0) this.bySource[source.id].push(typed);
      if (typed && typed.result.element !== BOOLEAN) this.byResult[typed.result.id].push(typed);
      const taken: number[] = optionCounts.map((_, index) => choiceIndexes![index] ?? 0);
      const lastOpenIndex = taken.findLastIndex((option, index) => option + 1 < optionCounts[index]);
      choiceIndexes = lastOpenIndex < 0 ? undefined : [...taken.slice(0, lastOpenIndex), taken[lastOpenIndex] + 1];
    }
  }

  /**
   * Finds the operand and result types of the grammar production `run.production` for a source value of type `source`,
   * by building its expression with dummy operands. Returns `undefined` if the production does not apply to `source`,
   * or if the context-free grammar in rules.ts cannot express it.
   */
  private instantiateProduction(
    run: ProductionRun,
    source: ValueType,
    optionCounts: number[],
  ): TypedProduction | undefined {
    const { slots } = run.production;
    const variable = createScopeTerm(buildVariable('source', toType(source), undefined), createCost(1));
    const children: Omit<TypedChild, 'isNegatedWithParent'>[] = [];
    const childTerms: Term[] = [];
    const supplyPlaceholder: ChildSupplier = (index, expected, scope) => {
      if (index === 0 && hasSource(run.production)) {
        childTerms[0] = buildPlaceholder(variable, variable.type);
        return matchesExpectedType(variable.type, expected) ? childTerms[0] : undefined;
      }
      const slot = slots[index];
      if (scope && !isCoveredBody(scope, expected)) return undefined;
      const start = scope?.preferredTerm ?? variable;
      const element = expected.element === EXACT_REAL ? REAL : expected.element;
      const isOperand = !scope && slot.kind !== 'condition';
      const type = isOperand ? this.getValueType(element, expected.isCollection) : this.getTermType(start);
      children.push({ slot, expected, type });
      return (childTerms[index] =
        slot.kind === 'condition' ? NEGATABLE_CONDITION : buildPlaceholder(start, isOperand ? toType(type) : element));
    };
    const example = runProduction(run, this, [variable], supplyPlaceholder, optionCounts);
    if (!example || getElementType(example.type) === ANY) return undefined;
    if (slots[0]?.kind === 'condition' && example.type !== BOOLEAN) return undefined;

    const runWithChild = (replacedIndex: number, child: Term): Term | undefined =>
      runProduction(run, this, [variable], (index) => (index === replacedIndex ? child : childTerms[index]));
    const isNegatable = (term: Term | undefined): boolean =>
      term?.type === BOOLEAN && !!negateCondition(term.syntax, this.metamodelView.registry.dialect);
    // The solver treats all collection kinds as one type, so a grammar production must accept an ordered source as well
    // as a Set. `example` was built with a Set. Build it again with an OrderedSet, and omit the production if that
    // fails, as for `union`.
    const isCollectionCall = source.isCollection && hasSource(run.production);
    if (isCollectionCall && !runWithChild(0, buildPlaceholder(variable, toType(source, 'OrderedSet'))))
      return undefined;
    const firstChildIndex = slots.length - children.length;
    return {
      ...run,
      source,
      children: children.map((child, index) => ({
        ...child,
        isNegatedWithParent:
          child.slot.kind === 'condition' && !isNegatable(runWithChild(firstChildIndex + index, OPAQUE_CONDITION)),
      })),
      result: this.getTermType(example),
      example,
      isNegatable: isNegatable(example),
      acceptsVariable: !hasSource(run.production) || !!runWithChild(0, variable),
      isRepeatable: slots[0]?.kind !== 'condition' || !!runWithChild(0, example),
    };
  }
}

/**
 * Whether the generator's context-free grammar (rules.ts) can derive an operand with its own scope, such as an iterator
 * body. The scope must add exactly one variable, and the operand's expected type `element` must not be a class.
 * Otherwise the grammar would need a nonterminal for each combination of two types.
 */
function isCoveredBody({ scopeTerms, preferredTerm }: GeneratorScope, { element }: ExpectedType): boolean {
  return scopeTerms.length === 2 && preferredTerm?.cost.size === 1 && element.kind !== 'class';
}
