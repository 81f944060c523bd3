// Decides by memoized search whether a nonterminal of the OCL grammar derives an expression with exactly the required
// numbers of nodes, quantifiers, navigations and logical operators.
import type { Term } from '../constraints/terms.js';
import type { Random } from '../random.js';
import type { BudgetCodec, PackedBudget } from './budget-codec.js';
import type { BuildContext, ChildBuilder, Rule, Nonterminal } from './rule-types.js';

/** The maximum depth of recursive `findDerivation` calls, chosen so that the call stack does not overflow. */
const MAX_RECURSION_DEPTH = 400;
const MAX_BUILD_ATTEMPTS = 10;

/**
 * The number of steps left for one or more grammar searches. Once it reaches 0, they find only derivations that are
 * already cached.
 */
export interface ResourceLimit {
  remainingSteps: number;
}

interface Derivation {
  readonly rule: Rule;
  /** For each child nonterminal of `rule`, the node and operator counts that its expression must have. */
  readonly childBudgets: readonly PackedBudget[];
}

export class DerivationTable {
  private readonly cache: Map<PackedBudget, Derivation | null>[] = [];
  private recursionDepth = 0;

  constructor(
    private readonly codec: BudgetCodec,
    private readonly isAllowed: (rule: Rule) => boolean,
    private readonly resourceLimit: ResourceLimit,
  ) {}

  findDerivation(nonterminal: Nonterminal, budget: PackedBudget): Derivation | null {
    const derivations = (this.cache[nonterminal.id] ??= new Map());
    const cached = derivations.get(budget);
    if (cached !== undefined) return cached;
    if (!this.codec.hasEnoughNodes(budget)) return null;
    if (this.recursionDepth === MAX_RECURSION_DEPTH) this.resourceLimit.remainingSteps = 0;
    this.recursionDepth++;
    const derivation = this.findFirstDerivation(nonterminal.rules, budget);
    this.recursionDepth--;
    if (derivation || this.resourceLimit.remainingSteps > 0) derivations.set(budget, derivation);
    return derivation;
  }

  /**
   * Builds a random expression that `nonterminal` derives with exactly the node and operator counts in `budget`;
   * `findDerivation` must have shown that one exists. A grammar rule may reject the random operands built for it, so
   * this retries, and returns `undefined` after `MAX_BUILD_ATTEMPTS` attempts or if an operand cannot be built.
   */
  sampleTerm(nonterminal: Nonterminal, budget: PackedBudget, context: BuildContext): Term | undefined {
    const { random } = context;
    let hasChildFailed = false;
    for (let attempt = 0; attempt < MAX_BUILD_ATTEMPTS && !hasChildFailed; attempt++) {
      const rules = random
        .toShuffled(nonterminal.rules)
        .sort((a, b) => Number(!!a.hasLowPriority) - Number(!!b.hasLowPriority));
      const { rule, childBudgets } =
        this.findFirstDerivation(rules, budget, random) ?? this.findDerivation(nonterminal, budget)!;
      const createChildBuilder =
        (child: Nonterminal, index: number): ChildBuilder =>
        (source = context.source, variables = context.variables) => {
          const childTerm = this.sampleTerm(child, childBudgets[index], { ...context, source, variables });
          hasChildFailed ||= !childTerm;
          return childTerm;
        };
      const term = rule.buildTerm(context, ...rule.children.map(createChildBuilder));
      if (term) return term;
    }
    return undefined;
  }

  private findFirstDerivation(rules: readonly Rule[], budget: PackedBudget, random?: Random): Derivation | null {
    for (const rule of rules) {
      if (--this.resourceLimit.remainingSteps <= 0) return null;
      const remaining = this.isAllowed(rule) ? this.codec.subtractCost(rule, budget) : undefined;
      const childBudgets =
        remaining === undefined ? undefined : this.findChildBudgets(rule.children, 0, remaining, random);
      if (childBudgets) return { rule, childBudgets };
    }
    return null;
  }

  private findChildBudgets(
    nonterminals: readonly Nonterminal[],
    startIndex: number,
    budget: PackedBudget,
    random?: Random,
  ): PackedBudget[] | undefined {
    if (nonterminals.length === 0) return budget === 0 ? [] : undefined;
    if (startIndex === nonterminals.length - 1)
      return this.findDerivation(nonterminals[startIndex], budget) ? [budget] : undefined;
    let childBudgets: PackedBudget[] | undefined;
    const acceptShare = (share: PackedBudget): boolean => {
      if (--this.resourceLimit.remainingSteps <= 0) return true;
      childBudgets = this.findDerivation(nonterminals[startIndex], share)
        ? this.findChildBudgets(nonterminals, startIndex + 1, budget - share, random)
        : undefined;
      childBudgets?.unshift(share);
      return !!childBudgets;
    };
    this.codec.searchSplits(budget, acceptShare, random);
    return childBudgets;
  }
}
