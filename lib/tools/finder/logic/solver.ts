// Passes a circuit to Z3 as clauses. A circuit without theory atoms is solved by Z3's SAT core.
import type { Z3_ast, Z3_context, Z3_solver, Z3_sort } from 'z3-solver';
import { FALSE, getNode, not, ResourceLimitError, TRUE, type Lit } from './circuit.js';
import { SmtBridge } from './smt-bridge.js';
import type { SmtCircuit, SmtTerm } from './smt-circuit.js';
import { loadZ3, readAstVector, type Z3, type Z3Runtime } from './z3.js';

export interface Assignment {
  (lit: Lit): boolean;
  /**
   * The value of each SMT variable in the solution: the string itself for a String variable, and decimal notation for a
   * numeric one.
   */
  readonly values: ReadonlyMap<SmtTerm, string>;
}

/**
 * A satisfying assignment, or an unsatisfiable core of the assumptions. Neither is set if the resource limit was
 * reached.
 */
export interface SolverResult {
  readonly assignment?: Assignment;
  readonly core?: Lit[];
}

export type AssumptionSolver = Pick<Solver, 'solveAssuming'>;

const [Z3_UNDECIDED, Z3_TRUE] = [0, 1];
const MAX_TIMER_MS = 2 ** 31 - 1;
/**
 * Z3 can spend a long time in arithmetic or String reasoning without a SAT conflict, so a limit on conflicts does not
 * stop it. Its step limit `rlimit` is therefore also set, to the conflict limit times this factor.
 */
const STEPS_PER_CONFLICT = 200;

/** How long Z3 may take to obey an interrupt, in milliseconds, before its thread is terminated. */
const INTERRUPT_GRACE_MS = 500;
const INTERRUPT_INTERVAL_MS = 50;
/**
 * If a solver holds more Z3 terms than this when it is released after the deadline, Z3's whole WebAssembly instance is
 * discarded, because freeing the terms would take seconds.
 */
const MAX_FREED_TERMS = 100_000;

let solverQueue: Promise<unknown> = Promise.resolve();

const getRemainingMs = ({ deadline }: SmtCircuit): number => Math.min(deadline - performance.now(), MAX_TIMER_MS);

/**
 * Runs `callback` with a new solver for `circuit`, then releases it. Calls are queued, because Z3 solves one problem at
 * a time. Throws a `ResourceLimitError` if the circuit's deadline passes or Z3 crashes.
 */
export function runWithSolver<T>(circuit: SmtCircuit, callback: (solver: Solver) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const queueTimer = setTimeout(() => reject(new ResourceLimitError('time')), Math.max(0, getRemainingMs(circuit)));
    solverQueue = solverQueue.then(() => {
      clearTimeout(queueTimer);
      return runExclusively(circuit, callback).then(resolve, reject);
    });
  });
}

async function runExclusively<T>(circuit: SmtCircuit, callback: (solver: Solver) => Promise<T>): Promise<T> {
  if (getRemainingMs(circuit) <= 0) throw new ResourceLimitError('time');
  const runtime = await loadZ3();
  let solver: Solver | undefined;
  try {
    return await callback((solver = new Solver(runtime, circuit)));
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) runtime.recordCrash(error);
    throw runtime.failure ?? error;
  } finally {
    solver?.release();
  }
}

export class Solver {
  private readonly z3: Z3;
  private readonly context: Z3_context;
  private readonly solver: Z3_solver;
  private readonly booleanSort: Z3_sort;
  private readonly smtBridge: SmtBridge | undefined;
  /** The Z3 term of each literal that has been passed to Z3. */
  private readonly terms = new Map<Lit, Z3_ast>();
  private readonly defined = new Set<Lit>();
  /** The number of entries of `circuit.trail` (the literals known to be true) that have already been passed to Z3. */
  private syncedTrailLength = 0;
  private resourceLimit: number | undefined;

  constructor(
    private readonly runtime: Z3Runtime,
    private readonly circuit: SmtCircuit,
  ) {
    const z3 = (this.z3 = runtime.z3);
    const config = z3.mk_config();
    this.context = z3.mk_context(config);
    z3.del_config(config);
    this.booleanSort = z3.mk_bool_sort(this.context);
    this.smtBridge = circuit.smtVariables.length > 0 ? new SmtBridge(z3, this.context, circuit) : undefined;
    // For a purely Boolean circuit, request the logic QF_BV: Z3 then hands the clauses unchanged to its SAT solver,
    // whereas with QF_FD it would preprocess them first.
    this.solver = !this.smtBridge
      ? z3.mk_solver_for_logic(this.context, z3.mk_string_symbol(this.context, 'QF_BV'))
      : z3.mk_simple_solver(this.context);
    z3.solver_inc_ref(this.context, this.solver);
  }

  /**
   * Solves the circuit's current assertions under `assumptions`, which must be variables. `resourceLimit` is the
   * maximum number of conflicts.
   */
  async solveAssuming(assumptions: readonly Lit[], resourceLimit: number = Infinity): Promise<SolverResult> {
    const { z3, context, solver, circuit } = this;
    if (this.runtime.failure) throw this.runtime.failure;
    if (circuit.isUnsatisfiable) return { core: [] };
    const refuted = assumptions.find((lit) => circuit.simplifyLit(lit) === FALSE);
    if (refuted !== undefined) return { core: [refuted] };
    this.setResourceLimit(resourceLimit);
    this.smtBridge?.syncDeclarations(this.terms);
    this.syncAssertions();
    const assumptionsByTerm = new Map(
      assumptions.filter((lit) => circuit.simplifyLit(lit) !== TRUE).map((lit) => [this.getZ3Term(lit), lit]),
    );
    const status = await this.checkSatisfiability([...assumptionsByTerm.keys()]);
    if (status === Z3_UNDECIDED && resourceLimit < Infinity) return {};
    if (status === Z3_UNDECIDED)
      throw new ResourceLimitError('size', `The solver gave up: ${z3.solver_get_reason_unknown(context, solver)}.`);
    if (status === Z3_TRUE) return { assignment: this.readAssignment() };
    return {
      core: readAstVector(z3, context, z3.solver_get_unsat_core(context, solver)).map((term) =>
        assumptionsByTerm.get(term)!,
      ),
    };
  }

  release(): void {
    if (this.terms.size > MAX_FREED_TERMS && getRemainingMs(this.circuit) <= 0)
      this.runtime.discard(new ResourceLimitError('time'));
    if (this.runtime.failure) return;
    this.z3.solver_dec_ref(this.context, this.solver);
    this.smtBridge?.release();
    this.z3.del_context(this.context);
  }

  private async checkSatisfiability(assumptions: Z3_ast[]): Promise<number> {
    const { z3, context, solver, circuit, runtime } = this;
    const remainingMs = getRemainingMs(circuit);
    if (remainingMs <= 0) throw new ResourceLimitError('time');
    let interruptCount = 0;
    // Stops Z3 at the deadline. Z3 ignores an interrupt that arrives before it has started solving, so the interrupt is
    // repeated on a timer.
    const interruptSolver = (): void => {
      if (runtime.failure) return;
      if (interruptCount++ * INTERRUPT_INTERVAL_MS >= INTERRUPT_GRACE_MS)
        return runtime.discard(new ResourceLimitError('time'));
      z3.interrupt(context);
      timer = setTimeout(interruptSolver, INTERRUPT_INTERVAL_MS);
    };
    let timer = setTimeout(interruptSolver, remainingMs);
    const pendingStatus = z3.solver_check_assumptions(context, solver, assumptions);
    runtime.catchThreadErrors();
    try {
      const status = await pendingStatus;
      if (interruptCount === 0) return status;
    } catch (error) {
      runtime.recordCrash(error);
    } finally {
      clearTimeout(timer);
    }
    throw runtime.failure ?? new ResourceLimitError('time');
  }

  private setResourceLimit(resourceLimit: number): void {
    const { z3, context } = this;
    if (resourceLimit === this.resourceLimit) return;
    this.resourceLimit = resourceLimit;
    const params = z3.mk_params(context);
    z3.params_inc_ref(context, params);
    const setLimit = (name: string, max: number): void =>
      z3.params_set_uint(context, params, z3.mk_string_symbol(context, name), Math.min(max, 2 ** 32 - 1));
    setLimit('max_conflicts', resourceLimit);
    if (this.smtBridge) setLimit('rlimit', resourceLimit === Infinity ? 0 : resourceLimit * STEPS_PER_CONFLICT);
    else z3.params_set_bool(context, params, z3.mk_string_symbol(context, 'ignore_solver1'), true);
    z3.solver_set_params(context, this.solver, params);
    z3.params_dec_ref(context, params);
  }

  /** Passes new assertions to Z3, except those that unit propagation has already satisfied. */
  private syncAssertions(): void {
    const { circuit } = this;
    for (const lit of circuit.trail.slice(this.syncedTrailLength)) {
      const inputs = circuit.inputs[getNode(lit)];
      if (this.terms.has(2 * getNode(lit))) this.addClause([lit]);
      if (inputs && lit & 1 && !inputs.some((input) => circuit.simplifyLit(input) === FALSE)) {
        const clause = this.omitTrueLits(inputs).map(not);
        this.addClause(clause);
        this.addDefinitions(clause);
      }
    }
    this.syncedTrailLength = circuit.trail.length;
  }

  private omitTrueLits(inputs: readonly Lit[]): Lit[] {
    return inputs.filter((input) => this.circuit.simplifyLit(input) !== TRUE);
  }

  /**
   * Adds the clauses that define the gates of `pending` and, transitively, of their inputs. Only the direction "literal
   * implies its definition" is encoded (Plaisted-Greenbaum), which halves the clause count.
   */
  private addDefinitions(pending: Lit[]): void {
    for (let lit; (lit = pending.pop()) !== undefined; this.circuit.checkDeadline()) {
      const inputs = this.circuit.inputs[getNode(lit)];
      if (!inputs || this.defined.has(lit)) continue;
      this.defined.add(lit);
      const implied = lit & 1 ? this.omitTrueLits(inputs).map(not) : this.omitTrueLits(inputs);
      if (lit & 1) this.addClause([not(lit), ...implied]);
      else for (const input of implied) this.addClause([not(lit), input]);
      for (const input of implied) pending.push(input);
    }
  }

  private addClause(lits: readonly Lit[]): void {
    const terms = lits.map((lit) => this.getZ3Term(lit));
    this.z3.solver_assert(
      this.context,
      this.solver,
      terms.length === 1 ? terms[0] : this.z3.mk_or(this.context, terms),
    );
  }

  private getZ3Term(lit: Lit): Z3_ast {
    const { z3, context } = this;
    let term = this.terms.get(lit);
    if (!term) {
      term =
        lit & 1
          ? z3.mk_not(context, this.getZ3Term(not(lit)))
          : z3.mk_const(context, z3.mk_int_symbol(context, lit), this.booleanSort);
      this.terms.set(lit, term);
    }
    return term;
  }

  /**
   * Reads the assignment from Z3's model. A variable that the model leaves unassigned, or that is added to the circuit
   * after this call, counts as false.
   */
  private readAssignment(): Assignment {
    const { z3, context, terms, circuit, smtBridge } = this;
    const model = z3.solver_get_model(context, this.solver);
    z3.model_inc_ref(context, model);
    const isTrue = (term: Z3_ast | undefined): boolean => {
      if (!term) return false;
      // If the formula has non-Boolean variables (`smtBridge` is set), `term` may be a predicate such as `(< x 5)`,
      // which needs `model_eval`. Otherwise `term` is a Boolean variable, which is faster to look up directly.
      const value = smtBridge
        ? z3.model_eval(context, model, term, true)
        : z3.model_get_const_interp(context, model, z3.get_app_decl(context, z3.to_app(context, term)));
      return !!value && z3.get_bool_value(context, value) === Z3_TRUE;
    };
    const values = new Uint8Array(circuit.inputs.length);
    const evaluateLit = (lit: Lit): boolean => (values[getNode(lit)] ?? 0) !== (lit & 1);
    circuit.inputs.forEach((inputs, node) => {
      const simplified = circuit.simplifyLit(2 * node);
      values[node] = Number(
        simplified <= FALSE ? simplified === TRUE : (inputs?.every(evaluateLit) ?? isTrue(terms.get(2 * node))),
      );
    });
    const smtValues = smtBridge?.readValues(model) ?? new Map<SmtTerm, string>();
    z3.model_dec_ref(context, model);
    return Object.assign(evaluateLit, { values: smtValues });
  }
}
