// Translates type-checked OCL expressions to symbolic values (`Term`) over the solver's variables, treating null and
// invalid as the OCL evaluator does.
import type { Class, Feature } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { BOOLEAN } from '../../../../metamodel/types.js';
import type { Session } from '../../../engine/evaluation/session.js';
import { getIdentityId, serializeKey } from '../../../ocl/runtime/equality.js';
import { getFreeVariables } from '../../../ocl/type-checker/traversal.js';
import {
  getExprLocation,
  getSourceText,
  type Expr,
  type Routine,
  type Variable,
} from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { buildIfThenElse } from '../terms/merge.js';
import {
  createBoolean,
  createConstant,
  failIf,
  isConstant,
  replaceIf,
  UntranslatableError,
  type Atom,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { translateExpression } from './expressions.js';

/**
 * What the translation of OCL needs to read from the instance being searched for: feature values, `allInstances()`,
 * containers and metaclasses, expressed over the solver's variables.
 */
export interface SymbolicState {
  readFeature(atom: Atom, feature: Feature): Term;
  getExtent(type: Class): readonly GuardedTerm[];
  getContainer(atom: Atom): Term;
  getMetaObject(atom: Atom): Atom | undefined;
}

export type Bindings = ReadonlyMap<Variable, Term>;

/**
 * The `result` of translating OCL to a circuit, with two literals (`exceedsDepth` and `outsideCandidates`) that are
 * true in the solutions for which `result` is not reliable.
 */
export interface Translation<T> {
  readonly result: T;
  /**
   * A SAT literal that is true if evaluating the translated OCL expression needs more levels of recursive calls than
   * the translation inlined.
   */
  readonly exceedsDepth: Lit;
  /**
   * The condition under which `result` is unknown. An operation that SMT-LIB lacks is encoded as a table of its results
   * for a few operand values (`SymbolicTerm.candidates`). This literal is true if the solver gives the operand a value
   * that is not in that table.
   */
  readonly outsideCandidates: Lit;
}

export class Translator {
  /**
   * The condition under which the expression being translated needs deeper recursion than the `maxDepth` levels that
   * are inlined. Its translated value is then meaningless.
   */
  private exceedsDepth: Lit = FALSE;
  private readonly cache = new Map<Expr, Map<string, Translation<Term>>>();
  private readonly callStack: Routine[] = [];
  /** The number of calls on `callStack` whose operation already occurs lower on the stack. */
  private recursionDepth = 0;

  /**
   * `session` is the OCL evaluator, used to compute operations on concrete values. `maxDepth` bounds the inlining of
   * recursive calls.
   */
  constructor(
    readonly circuit: TermCircuit,
    readonly state: SymbolicState,
    readonly session: Session,
    private readonly maxDepth: number,
  ) {}

  /**
   * Translates `expr` to a symbolic value, with memoization. `asSet` means that the caller ignores the order and
   * duplicates of the resulting collection, which allows a smaller encoding.
   */
  translateTerm(expr: Expr, bindings: Bindings, asSet = false): Term {
    if (expr.kind === 'variable') return bindings.get(expr.variable)!;
    this.circuit.checkDeadline();
    const cached = getOrCompute(this.cache, expr, () => new Map());
    let key = asSet ? 'set' : '';
    for (const variable of getFreeVariables(expr)) key += `,${getTermKey(bindings.get(variable)!)}`;
    let translation = cached.get(key) ?? cached.get(`${this.recursionDepth}:${key}`);
    if (!translation) {
      translation = this.translateIsolated(() => this.translateUncached(expr, bindings, asSet));
      if (expr.type === BOOLEAN) translation = this.approximateBoolean(translation, expr);
      cached.set(translation.exceedsDepth === FALSE ? key : `${this.recursionDepth}:${key}`, translation);
    }
    return this.propagateConditions(translation, TRUE);
  }

  /**
   * Runs `translate` for a subexpression that OCL evaluates only if `condition` is true, such as an `if` branch. If the
   * subexpression's translation is inexact (e.g. recursion was cut off), that affects the enclosing expression only
   * under `condition`.
   */
  translateGuarded<T>(condition: Lit, translate: () => T): T {
    return this.propagateConditions(this.translateIsolated(translate), condition);
  }

  inlineCall(routine: Routine, self: Term, args: readonly Term[], asSet = false): Term {
    const depthIncrement = Number(this.callStack.includes(routine));
    if (this.recursionDepth + depthIncrement > this.maxDepth) {
      this.exceedsDepth = TRUE;
      return createConstant(this.circuit.failureValue);
    }
    const bindings = new Map([
      [routine.self, self],
      ...routine.parameters.map((parameter, index) => [parameter, args[index]] as const),
    ]);
    this.callStack.push(routine);
    this.recursionDepth += depthIncrement;
    const result = this.translateTerm(routine.getBody(), bindings, asSet);
    this.recursionDepth -= depthIncrement;
    this.callStack.pop();
    return result;
  }

  /**
   * Runs `translate`, and returns its result with the conditions under which that result is unreliable (`exceedsDepth`
   * and `outsideCandidates`). The conditions are not propagated to the enclosing expression.
   */
  translateIsolated<T>(translate: () => T): Translation<T> {
    const { circuit, exceedsDepth } = this;
    const { outsideCandidates } = circuit;
    this.exceedsDepth = circuit.outsideCandidates = FALSE;
    const translation = {
      result: translate(),
      exceedsDepth: this.exceedsDepth,
      outsideCandidates: circuit.outsideCandidates,
    };
    [this.exceedsDepth, circuit.outsideCandidates] = [exceedsDepth, outsideCandidates];
    return translation;
  }

  private propagateConditions<T>({ result, exceedsDepth, outsideCandidates }: Translation<T>, condition: Lit): T {
    const { circuit } = this;
    this.exceedsDepth = circuit.or(this.exceedsDepth, circuit.and(condition, exceedsDepth));
    circuit.outsideCandidates = circuit.or(circuit.outsideCandidates, circuit.and(condition, outsideCandidates));
    return result;
  }

  /**
   * Lets the solver choose any value for the Boolean `expr` where its translated value is unknown
   * (`translation.outsideCandidates`). This over-approximation loses no instance, and the OCL evaluator later rejects
   * solutions that rely on a wrong choice.
   */
  private approximateBoolean(translation: Translation<Term>, expr: Expr): Translation<Term> {
    const { circuit } = this;
    const { result, exceedsDepth, outsideCandidates } = translation;
    if (outsideCandidates === FALSE) return translation;
    circuit.approximations.push({ when: outsideCandidates, value: getSourceText(expr) ?? 'a rule' });
    const arbitraryValue = failIf(
      circuit,
      circuit.createVariable(),
      replaceIf(circuit, circuit.createVariable(), null, createBoolean(circuit, circuit.createVariable())),
    );
    return {
      result: buildIfThenElse(circuit, outsideCandidates, arbitraryValue, result),
      exceedsDepth: circuit.and(exceedsDepth, not(outsideCandidates)),
      outsideCandidates: FALSE,
    };
  }

  private translateUncached(expr: Expr, bindings: Bindings, asSet: boolean): Term {
    try {
      return translateExpression(this, expr, bindings, asSet);
    } catch (error) {
      if (!(error instanceof UntranslatableError)) throw error;
      // `expr` may be untranslatable only because this circuit uses SMT variables for attributes, or leaves open how a
      // Set orders objects of different classes. The search also tries circuits that do neither, so mark the value of
      // `expr` as unknown (`outsideCandidates`) instead of reporting an error.
      if (this.circuit.smtVariables.length > 0 || this.circuit.isClassOrderUnknown) {
        this.circuit.outsideCandidates = TRUE;
        return createConstant(this.circuit.failureValue);
      }
      if (!expr.origin) throw error;
      const message = `The finder cannot translate ${error.message}.`;
      throw new OclError(createProblem(getExprLocation(expr), message, getSourceText(expr)!.length));
    }
  }
}

function getTermKey(term: Term): string | number {
  const value = isConstant(term) ? term.cases[0].value : undefined;
  return value === undefined || typeof value === 'object' ? getIdentityId(term) : `=${serializeKey(value)}`;
}

export function extendBindings(bindings: Bindings, variable: Variable, value: Term): Bindings {
  return new Map(bindings).set(variable, value);
}
