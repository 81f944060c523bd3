// For the random constraint generator, selects the grammar productions that can build an OCL expression of a given
// type, and computes the weights with which one of them is picked.
import type { Type } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { canAfford, isConsumedExactly, type Budget, type ChildSlot } from './budget.js';
import { isCompatibleType, type MetamodelView } from './metamodel-view.js';
import type { ExpectedType, Production } from './production.js';
import { COLLECTION_PRODUCTIONS } from './productions/collections.js';
import { LOGIC_PRODUCTIONS } from './productions/logic.js';
import { PREDICATE_PRODUCTIONS } from './productions/predicates.js';
import { VALUE_PRODUCTIONS } from './productions/values.js';
import type { GeneratorOptions } from './specification.js';

const PRODUCTIONS = [...LOGIC_PRODUCTIONS, ...PREDICATE_PRODUCTIONS, ...VALUE_PRODUCTIONS, ...COLLECTION_PRODUCTIONS];

export interface WeightedProductions {
  /** A number that differs for each list of weighted grammar productions that the same `ProductionTable` returns. */
  readonly id: number;
  readonly productions: readonly Production[];
  readonly weights: readonly number[];
}

function computeWeight(
  { cost, slots, weight, isLiteral }: Production,
  budget: Budget,
  kind: ChildSlot['kind'],
): number {
  if (slots.length === 0) return isConsumedExactly(budget, cost) && (!isLiteral || kind === 'operand') ? weight : 0;
  if (!canAfford(budget, cost) || budget.size < cost.size + slots.length) return 0;
  const isLoop = slots.some(({ isIteratorBody }) => isIteratorBody);
  const hasCondition = slots.some((slot) => slot.kind === 'condition');
  if (isLoop && (budget.depth === 0 || (budget.depth === 1 && budget.quantifiers > cost.quantifiers))) return 0;
  if (!hasCondition && budget.depth === 0 && budget.logicalOperators > cost.logicalOperators) return 0;
  // Divide the weight by 10 if the expression must still contain an iterator such as `forAll`, but the production, such
  // as `a < b`, has no Boolean operand or iterator body to hold it. Choosing such a production would usually fail, or
  // nest the iterator deep inside an operand.
  const hidesQuantifier = budget.quantifiers > 0 && kind === 'condition' && !hasCondition;
  const leadsToLoop = isLoop || hasCondition || (kind !== 'collection' && slots[0].kind === 'collection');
  return hidesQuantifier || (budget.depth > 0 && !leadsToLoop) ? weight / 10 : weight;
}

const SLOT_KINDS = ['condition', 'collection', 'value', 'operand'];

/**
 * Packs the required node count, depth and operator counts of an expression into one integer cache key. Each is capped
 * at a value above which the result of `computeWeight` no longer changes.
 */
function computeBudgetKey({ size, navigations, quantifiers, logicalOperators, depth }: Budget): number {
  let key = Number.isNaN(size) ? 15 : Math.min(size, 14);
  key = 4 * key + (Number.isNaN(navigations) ? 3 : Math.min(navigations, 2));
  return 64 * key + 16 * Math.min(quantifiers, 2) + 4 * Math.min(logicalOperators, 2) + Math.min(depth, 2);
}

export class ProductionTable {
  private readonly applicableProductions = new Map<Type, (readonly Production[])[]>();
  private entryCount = 0;
  private readonly cache = new Map<Type, Map<number, WeightedProductions>>();

  constructor(
    private readonly metamodelView: MetamodelView,
    private readonly weights: GeneratorOptions['weights'],
  ) {}

  /** Returns the productions that can yield `expected` on this metamodel, without those that the user disabled. */
  getApplicableProductions(expected: ExpectedType): readonly Production[] {
    const isApplicable = (production: Production): boolean => {
      const { resultType, construct } = production;
      if (construct && this.weights[construct] === 0) return false;
      if (construct === 'typeTests' && !this.metamodelView.hasInheritance) return false;
      const hasExpectedType =
        typeof resultType === 'function'
          ? resultType(expected)
          : !expected.isCollection && isCompatibleType(resultType, expected.element);
      return hasExpectedType && production.isAvailable?.(this.metamodelView, expected) !== false;
    };
    const byCollectionFlag = getOrCompute(this.applicableProductions, expected.element, () => []);
    return (byCollectionFlag[Number(expected.isCollection)] ??= PRODUCTIONS.filter(isApplicable));
  }

  /**
   * Returns, with their selection weights, the grammar productions that can build an expression of type `expected` with
   * the node and operator counts in `budget`. `kind` is the expression's role in its parent, such as `operand`.
   */
  getProductions(
    expected: ExpectedType,
    budget: Budget,
    kind: ChildSlot['kind'],
    leavesOnly: boolean,
    allowsVerboseForms: boolean,
  ): WeightedProductions {
    const flags = 4 * Number(allowsVerboseForms) + 2 * Number(leavesOnly) + Number(expected.isCollection);
    const key = 32 * computeBudgetKey(budget) + 8 * SLOT_KINDS.indexOf(kind) + flags;
    const cached = this.cache.get(expected.element)?.get(key);
    if (cached) return cached;
    const entry = { id: this.entryCount++, productions: [] as Production[], weights: [] as number[] };
    for (const production of this.getApplicableProductions(expected)) {
      const { construct, slots, isVerbose } = production;
      const weight = computeWeight(production, budget, kind) * (construct ? this.weights[construct] : 1);
      if (weight === 0 || (leavesOnly && slots.length > 0) || (isVerbose && !allowsVerboseForms)) continue;
      entry.productions.push(production);
      entry.weights.push(weight);
    }
    getOrCompute(this.cache, expected.element, () => new Map()).set(key, entry);
    return entry;
  }
}
