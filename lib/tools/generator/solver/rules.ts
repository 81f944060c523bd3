// Builds the context-free grammar of well-typed constraints for one metamodel, which solver.ts searches exhaustively. A
// call chain such as `self.books->size() > 2` is derived from left to right: the nonterminal for the calls after
// `self.books` depends on the type of `self.books`. This avoids a nonterminal for each combination of types of the
// variables in scope.
import type { Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { BOOLEAN } from '../../../../metamodel/types.js';
import { isCompatibleType } from '../constraints/metamodel-view.js';
import { createCost, type ExpectedType, type Production } from '../constraints/production.js';
import type { Term } from '../constraints/terms.js';
import type { BuildContext, ChildBuilder, Nonterminal, Rule } from './rule-types.js';
import {
  hasSource,
  runProduction,
  type TypedChild,
  type TypedProduction,
  type TypedProductionIndex,
  type ValueType,
} from './typed-productions.js';

export interface RuleOptions {
  readonly index: TypedProductionIndex;
  /** The classes that `self` may have. */
  readonly contexts: readonly Class[];
  /**
   * The maximum nesting depth of iterators. If it is `undefined`, the depth is unlimited and the grammar needs no
   * separate nonterminals for each depth.
   */
  readonly maxDepth: number | undefined;
  /**
   * Whether the grammar must produce only constraints that `negateCondition` can negate. Set when generating a
   * contradictory pair: a constraint and its negation.
   */
  readonly withNegation: boolean;
}

/** The restrictions that a Boolean subexpression inherits from the part of the constraint that encloses it. */
interface Position {
  /** The number of iterator bodies, such as that of a `forAll`, that enclose the subexpression being generated. */
  readonly depth: number;
  /**
   * Whether this subexpression may use only forms that `negateCondition` supports. True if the generator must build the
   * negation of the whole constraint, and doing so requires the negation of this subexpression.
   */
  readonly mustBeNegatable: boolean;
}

/**
 * Connects a grammar rule that generates one call of a call chain to the rest of the chain. For `->size()` in
 * `self.books->size() > 2`, the nonterminal `source` derives `self.books`, and `continuation` derives `> 2`.
 */
interface ChainLinks {
  /**
   * The nonterminal that derives the source of the call, such as `xs` in `xs->size()`. Absent if an earlier grammar
   * rule in the call chain builds the source and passes it in as `BuildContext.source`.
   */
  readonly source?: Nonterminal;
  /**
   * The nonterminal that derives the rest of the call chain, such as `> 2` after the call `->size()` in `books->size()
   * > 2`. Absent if the call is the last of its chain.
   */
  readonly continuation?: Nonterminal;
}

const [ZERO_COST, VARIABLE_COST] = [createCost(0), createCost(1)];
const TOP_LEVEL: Position = { depth: 0, mustBeNegatable: false };

const formatPosition = ({ depth, mustBeNegatable }: Position): string => `${depth} ${mustBeNegatable}`;
const isIterator = ({ production }: TypedProduction): boolean => production.slots.some((slot) => slot.isIteratorBody);
const isCondition = ({ result }: TypedProduction): boolean => result.element === BOOLEAN;
const isLet = ({ example }: TypedProduction): boolean => example.operation === 'let';
const isPlainCall = (typed: TypedProduction): boolean =>
  hasSource(typed.production) && !isCondition(typed) && !isIterator(typed);

/** Creates a rule that has `child` as its only child and yields that child's term. */
const createUnitRule = (child: Nonterminal, cost = ZERO_COST): Rule => ({
  cost,
  children: [child],
  buildTerm: (_, buildChild) => buildChild(),
});

/**
 * Builds an expression with the grammar production `typed`, such as `source->includes(x)`. The operands other than
 * `source` come from `builders`, which has one function for each of `typed.children`.
 */
function buildTypedTerm(
  typed: TypedProduction,
  context: BuildContext,
  source: Term,
  builders: readonly ChildBuilder[],
): Term | undefined {
  const firstChildIndex = Number(hasSource(typed.production));
  return runProduction(typed, context, context.variables, (index, _, scope) =>
    index < firstChildIndex ? source : builders[index - firstChildIndex](scope?.preferredTerm, scope?.scopeTerms),
  );
}

class RuleBuilder {
  readonly startSymbol: Nonterminal;
  private readonly index: TypedProductionIndex;
  private readonly nonterminals = new Map<string, Nonterminal>();
  private readonly pendingExpansions: (() => void)[] = [];

  constructor(private readonly options: RuleOptions) {
    this.index = options.index;
    this.startSymbol = this.getNonterminal('start', () => this.createStartRules());
    for (let expand; (expand = this.pendingExpansions.pop());) expand();
  }

  private getNonterminal(key: string, createRules: () => Rule[]): Nonterminal {
    return getOrCompute(this.nonterminals, key, () => {
      const nonterminal: Nonterminal = { id: this.nonterminals.size, rules: [] };
      this.pendingExpansions.push(() => (nonterminal.rules = createRules()));
      return nonterminal;
    });
  }

  /**
   * Returns the rules of the start symbol: a constraint is either a condition on `self`, or one `let` around a
   * condition. The grammar has no nested `let`.
   */
  private createStartRules(): Rule[] {
    const { index, options } = this;
    const position = { depth: 0, mustBeNegatable: options.withNegation };
    const createSelfRule = (requiredSelf: Class): Rule => ({
      ...createUnitRule(this.getConditionSymbol(position, index.getValueType(requiredSelf))),
      requiredSelf,
      requiredLet: 'none',
    });
    const createLetRules = (requiredLet: ValueType): Rule[] =>
      this.createRules(
        index.bySource[requiredLet.id].filter((typed) => isLet(typed) && typed.children.length === 1),
        position,
        () => ({ source: this.getOperandSymbol(requiredLet, false) }),
      ).map((rule) => ({ ...rule, requiredLet }));
    return [...options.contexts.map(createSelfRule), ...index.valueTypes.flatMap(createLetRules)];
  }

  /**
   * Returns the nonterminal that derives Boolean expressions in a scope whose innermost variable has the type
   * `variable`. The top-level operator may not be the production `excluded`; for example, the operand of `not` excludes
   * `not`.
   */
  private getConditionSymbol(position: Position, variable: ValueType, excluded?: Production): Nonterminal {
    return this.getNonterminal(`condition ${formatPosition(position)} ${variable.id} ${!!excluded}`, () => [
      createUnitRule(this.getChainSymbol(position, variable, true), VARIABLE_COST),
      { ...createUnitRule(this.getOuterChainSymbol(position)), hasLowPriority: true },
      ...this.createRules(
        this.index.bySource[variable.id].filter(({ production }) => !hasSource(production) && production !== excluded),
        position,
        () => ({}),
      ),
    ]);
  }

  /**
   * Returns the grammar nonterminal for a Boolean sequence of calls, such as `self.books->size() > 2`, that starts not
   * from an iterator variable but from `self`, `allInstances()`, or the variable of a `let` around the whole
   * constraint.
   */
  private getOuterChainSymbol(position: Position): Nonterminal {
    return this.getNonterminal(`outer chain ${formatPosition(position)}`, () =>
      this.index.valueTypes.flatMap((type) =>
        this.createLeafRules(type, true, false).map((leaf): Rule => ({
          ...leaf,
          children: [this.getChainSymbol(position, type, true)],
          buildTerm(context, buildChain) {
            const start = leaf.buildTerm(context);
            return start && buildChain(start);
          },
        })),
      ),
    );
  }

  /**
   * Returns the nonterminal for a sequence of calls that turns an expression of type `source` into a Boolean, such as
   * `->size() > 2` for a collection. `isVariable` tells whether that expression is a variable.
   */
  private getChainSymbol(position: Position, source: ValueType, isVariable: boolean): Nonterminal {
    return this.getNonterminal(`chain ${formatPosition(position)} ${source.id} ${isVariable}`, () => [
      ...(isVariable ? [] : [createUnitRule(this.getChainSymbol(position, source, true))]),
      ...this.createRules(
        this.index.bySource[source.id].filter(
          (typed) => hasSource(typed.production) && typed.acceptsVariable === isVariable && !isLet(typed),
        ),
        position,
        (typed) => (isCondition(typed) ? {} : { continuation: this.getChainSymbol(position, typed.result, false) }),
      ),
    ]);
  }

  /**
   * Returns the nonterminal for a sequence of non-iterator calls that turns a term of type `source` into a value of the
   * `expected` type.
   */
  private getValueChainSymbol(source: ValueType, expected: ExpectedType): Nonterminal {
    const { element, isCollection } = expected;
    const targetName = `${'name' in element ? element.name : element.kind} ${isCollection}`;
    const isComplete = source.isCollection === isCollection && isCompatibleType(source.element, element);
    return this.getNonterminal(`value chain ${source.id} ${targetName}`, () => [
      ...(isComplete ? [{ cost: ZERO_COST, children: [], buildTerm: (context: BuildContext) => context.source }] : []),
      ...this.createRules(this.index.bySource[source.id].filter(isPlainCall), TOP_LEVEL, ({ result }) => ({
        continuation: this.getValueChainSymbol(result, expected),
      })),
    ]);
  }

  /**
   * Returns the nonterminal for an iterator-free expression of `type`. It may use `self` and, if `mayUseLet`, the
   * variable of a `let` around the whole constraint, but no other variable.
   */
  private getOperandSymbol(type: ValueType, mayUseLet: boolean, mayBeLiteral = false): Nonterminal {
    return this.getNonterminal(`operand ${type.id} ${mayUseLet} ${mayBeLiteral}`, () =>
      mayBeLiteral
        ? [...this.createLeafRules(type, false, true), createUnitRule(this.getOperandSymbol(type, mayUseLet))]
        : [
            ...this.createLeafRules(type, mayUseLet, false),
            ...this.createRules(
              this.index.byResult[type.id].filter(isPlainCall),
              TOP_LEVEL,
              ({ source }) => ({ source: this.getOperandSymbol(source, mayUseLet) }),
              mayUseLet,
            ),
          ],
    );
  }

  /**
   * Returns the childless grammar rules that yield `type`: literals if `isLiteral`, and otherwise `self` and
   * `allInstances()`. If `mayUseLet`, also the variable of a `let` that encloses the whole constraint.
   */
  private createLeafRules(type: ValueType, mayUseLet: boolean, isLiteral: boolean): Rule[] {
    const leaves = this.index.byResult[type.id].filter(
      ({ production }) => production.slots.length === 0 && !!production.isLiteral === isLiteral,
    );
    const rules = this.createRules(leaves, TOP_LEVEL, () => ({}));
    const addVariableRule = (variableIndex: number, requirement: Pick<Rule, 'requiredSelf' | 'requiredLet'>): number =>
      rules.push({
        cost: VARIABLE_COST,
        children: [],
        ...requirement,
        buildTerm: ({ variables }) => variables[variableIndex],
      });
    const requiredSelf = this.options.contexts.find((context) => context === type.element);
    if (requiredSelf && !type.isCollection && !isLiteral) addVariableRule(0, { requiredSelf });
    if (mayUseLet) addVariableRule(1, { requiredLet: type });
    return rules;
  }

  private getChildSymbol(
    child: TypedChild,
    parent: TypedProduction,
    position: Position,
    mayUseLet: boolean,
  ): Nonterminal {
    const { slot, type, expected } = child;
    if (slot.kind === 'condition') {
      const depth = position.depth + Number(!!slot.isIteratorBody && this.options.maxDepth !== undefined);
      const mustBeNegatable = position.mustBeNegatable && isCondition(parent) && child.isNegatedWithParent;
      return this.getConditionSymbol(
        { depth, mustBeNegatable },
        type,
        parent.isRepeatable ? undefined : parent.production,
      );
    }
    if (!slot.isIteratorBody) return this.getOperandSymbol(type, mayUseLet, slot.kind === 'operand');
    const chain = this.getValueChainSymbol(type, expected);
    return this.getNonterminal(`body ${chain.id}`, () => [createUnitRule(chain, VARIABLE_COST)]);
  }

  /**
   * Returns grammar rules for the productions in `candidates`, skipping iterators if `position.depth` has reached
   * `maxDepth`, and conditions that cannot be negated if `position.mustBeNegatable` is true. Productions with the same
   * node and operator counts and the same child nonterminals share one rule, which picks one of them at random when it
   * builds an expression.
   */
  private createRules(
    candidates: readonly TypedProduction[],
    position: Position,
    getLinks: (typed: TypedProduction) => ChainLinks,
    mayUseLet = true,
  ): Rule[] {
    const groups = new Map<string, { rule: Rule; members: TypedProduction[] }>();
    for (const typed of candidates) {
      if (isIterator(typed) && position.depth === this.options.maxDepth) continue;
      if (isCondition(typed) && position.mustBeNegatable && !typed.isNegatable) continue;
      const { source, continuation } = getLinks(typed);
      const childSymbols = typed.children.map((child) => this.getChildSymbol(child, typed, position, mayUseLet));
      const members: TypedProduction[] = [];
      const rule: Rule = {
        cost: typed.production.cost,
        children: [source, ...childSymbols, continuation].filter((symbol) => symbol !== undefined),
        depth: isIterator(typed) ? position.depth + 1 : undefined,
        readsProperty: !!typed.example.property,
        hasLowPriority: !!typed.production.isVerbose || !typed.isRepeatable,
        buildTerm(context, ...builders) {
          const sourceTerm = source ? builders[0]() : context.source;
          const member = context.random.pickElement(members);
          const term = sourceTerm && buildTypedTerm(member, context, sourceTerm, builders.slice(source ? 1 : 0));
          return term && continuation ? builders.at(-1)!(term) : term;
        },
      };
      const key = JSON.stringify({
        ...rule,
        children: rule.children.map(({ id }) => id),
        hasContinuation: !!continuation,
      });
      getOrCompute(groups, key, () => ({ rule, members })).members.push(typed);
    }
    return [...groups.values()].map(({ rule }) => rule);
  }
}

/** Returns the nonterminal that derives whole constraints. */
export function buildStartSymbol(options: RuleOptions): Nonterminal {
  return new RuleBuilder(options).startSymbol;
}
