// Propositional formulas as an and-inverter graph, with structural hashing and propagation of asserted literals.

/** A literal: twice the node index, plus one if it is negated. */
export type Lit = number;

export const TRUE: Lit = 0;
export const FALSE: Lit = 1;
const UNASSIGNED = -1;

export const not = (lit: Lit): Lit => lit ^ 1;
export const getNode = (lit: Lit): number => lit >> 1;
export const toLit = (value: boolean): Lit => (value ? TRUE : FALSE);

/** The search exceeded a time or size limit. This implies nothing about the satisfiability of the model. */
export class ResourceLimitError extends Error {
  constructor(
    readonly resource: 'time' | 'size',
    message: string = 'The time ran out.',
  ) {
    super(message);
  }
}

export function ignoreResourceLimit(error: unknown): undefined {
  if (error instanceof ResourceLimitError) return undefined;
  throw error;
}

export class Circuit {
  /** The input literals of each AND gate, indexed by node. `undefined` for a variable. */
  readonly inputs: (readonly Lit[] | undefined)[] = [undefined];
  /** The literals that are known to be true, in order of assignment. */
  readonly trail: Lit[] = [];
  isUnsatisfiable = false;
  private readonly values: number[] = [TRUE];
  private readonly fanouts: (number[] | undefined)[] = [undefined];
  private readonly gates = new Map<number | string, Lit>();
  private stepCount = 0;

  /** `deadline` is a `performance.now()` timestamp. */
  constructor(
    readonly deadline: number,
    private readonly maxGates: number,
  ) {}

  /** Returns `TRUE` or `FALSE` if the assertions determine `lit`, and otherwise `lit` itself. */
  simplifyLit(lit: Lit): Lit {
    const value = this.values[lit >> 1];
    return value === UNASSIGNED ? lit : value ^ (lit & 1);
  }

  createVariable(): Lit {
    return this.addNode(undefined);
  }

  and(first: Lit, second: Lit): Lit {
    const a = this.simplifyLit(first);
    const b = this.simplifyLit(second);
    if (a === FALSE || b === FALSE || a === not(b)) return FALSE;
    if (a === TRUE || a === b) return b;
    if (b === TRUE) return a;
    return this.getOrCreateGate(Math.min(a, b) * 2 ** 26 + Math.max(a, b), [a, b]);
  }

  andAll(lits: readonly Lit[]): Lit {
    const unassigned: Lit[] = [];
    for (const lit of lits) {
      const simplified = this.simplifyLit(lit);
      if (simplified === FALSE) return FALSE;
      if (simplified !== TRUE) unassigned.push(simplified);
    }
    if (unassigned.length <= 2) return this.and(unassigned[0] ?? TRUE, unassigned[1] ?? TRUE);
    const inputs = unassigned.sort((a, b) => a - b).filter((lit, index) => lit !== unassigned[index - 1]);
    if (inputs.length <= 2) return this.andAll(inputs);
    return inputs.some((lit, index) => not(lit) === inputs[index + 1])
      ? FALSE
      : this.getOrCreateGate(inputs.join(), inputs);
  }

  or(a: Lit, b: Lit): Lit {
    return not(this.and(not(a), not(b)));
  }

  orAll(lits: readonly Lit[]): Lit {
    return not(this.andAll(lits.map(not)));
  }

  implies(a: Lit, b: Lit): Lit {
    return not(this.and(a, not(b)));
  }

  ifThenElse(condition: Lit, then: Lit, otherwise: Lit): Lit {
    return then === otherwise ? then : this.or(this.and(condition, then), this.and(not(condition), otherwise));
  }

  iff(a: Lit, b: Lit): Lit {
    return this.and(this.implies(a, b), this.implies(b, a));
  }

  /** Asserts `lit` and runs unit propagation through the gates. */
  assertLit(lit: Lit): void {
    let trailIndex = this.trail.length;
    for (this.assignLit(lit); trailIndex < this.trail.length && !this.isUnsatisfiable; trailIndex++) {
      const node = getNode(this.trail[trailIndex]);
      if (this.inputs[node]) this.propagateGate(node);
      for (const fanout of this.fanouts[node] ?? []) this.propagateGate(fanout);
    }
  }

  /** Returns a new variable that implies `lit`, for use as a solver assumption. */
  createSelector(lit: Lit): Lit {
    const selector = this.createVariable();
    this.assertLit(this.implies(selector, lit));
    return selector;
  }

  /** Throws a `ResourceLimitError` once the deadline has passed. Call it in every loop that may run long. */
  checkDeadline(): void {
    if ((++this.stepCount & 0xfff) === 0 && performance.now() > this.deadline) throw new ResourceLimitError('time');
  }

  private assignLit(lit: Lit): void {
    const simplified = this.simplifyLit(lit);
    if (simplified === FALSE) this.isUnsatisfiable = true;
    if (simplified === FALSE || simplified === TRUE) return;
    this.values[lit >> 1] = lit & 1;
    this.trail.push(lit);
  }

  private propagateGate(gate: number): void {
    const [inputs, value] = [this.inputs[gate]!, this.values[gate]];
    if (value === TRUE) return inputs.forEach((input) => this.assignLit(input));
    let [unassignedCount, lastUnassigned] = [0, TRUE];
    for (const input of inputs) {
      const simplified = this.simplifyLit(input);
      if (simplified === FALSE) return this.assignLit(not(2 * gate));
      if (simplified !== TRUE) [unassignedCount, lastUnassigned] = [unassignedCount + 1, input];
    }
    if (unassignedCount === 0) this.assignLit(2 * gate);
    else if (unassignedCount === 1 && value === FALSE) this.assignLit(not(lastUnassigned));
  }

  private getOrCreateGate(key: number | string, inputs: readonly Lit[]): Lit {
    const existing = this.gates.get(key);
    if (existing !== undefined) return this.simplifyLit(existing);
    const gate = this.addNode(inputs);
    this.gates.set(key, gate);
    for (const input of inputs) (this.fanouts[input >> 1] ??= []).push(gate >> 1);
    return gate;
  }

  private addNode(inputs: readonly Lit[] | undefined): Lit {
    this.checkDeadline();
    if (this.inputs.length >= this.maxGates) {
      throw new ResourceLimitError('size', `The formula needs more than ${this.maxGates} gates. Narrow the scope.`);
    }
    this.values.push(UNASSIGNED);
    this.fanouts.push(undefined);
    return 2 * (this.inputs.push(inputs) - 1);
  }
}
