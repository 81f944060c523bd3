// Makes randomly generated OCL conditions executable by compiling each syntax tree node, such as a `forAll` or `>`,
// separately and linking the results. Thousands of conditions share a few hundred compiled nodes, whereas compiling
// each condition whole would take far longer than running it on a few objects.
import type { Type } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { Collection, type Outcome, type Value } from '../../../../metamodel/values.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { Program } from '../../../engine/evaluation/program.js';
import type { Session } from '../../../engine/evaluation/session.js';
import type { Engine } from '../../../model/engine.js';
import type { CompiledFunction, Linker } from '../../../ocl/codegen/compilation-unit.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import type { Term } from '../constraints/terms.js';
import {
  BODY_INDEX,
  checkOperation,
  compileOperation,
  getDeclarations,
  isStaticOperand,
  type Evaluable,
  type OperationInputs,
} from './operation-compiler.js';

/** Evaluates a condition with `self` bound to `object`, which belongs to the instance that `session` reads. */
export type LinkedCondition = (session: Session, object: ObjectId) => Outcome;

/** Holds the value of a literal, or the current value of the variable `name`. */
class ValueCell implements Evaluable {
  constructor(
    readonly name: string,
    public value: Outcome,
  ) {}

  evaluate(): Outcome {
    return this.value;
  }
}

/** The mutable state that all operations of one `ConditionLinker` share while a condition is evaluated. */
interface EvaluationState {
  session: Session | undefined;
  /**
   * A number that identifies `session`, the context in which OCL is currently evaluated. Each compiled operation has a
   * separate function for each session, cached in an array at this index.
   */
  sessionIndex: number;
  remainingSteps: number;
}

interface CompiledOperation {
  readonly linker: Linker;
  /**
   * Caches the executable function that `linker` creates for each evaluation `Session`, indexed by
   * `EvaluationState.sessionIndex`.
   */
  readonly functions: (CompiledFunction | undefined)[];
}

/**
 * A node in the expression tree of a generated Boolean constraint: it applies one OCL operation to `operands`. The
 * operation is compiled once and shared by all nodes that use it.
 */
class OperationCall implements Evaluable, OperationInputs {
  constructor(
    private readonly operation: CompiledOperation,
    readonly operands: readonly (Evaluable | undefined)[],
    readonly variables: readonly ValueCell[],
    private readonly state: EvaluationState,
  ) {}

  evaluate(): Outcome {
    const { operation, state } = this;
    const compiled = (operation.functions[state.sessionIndex] ??= operation.linker(state.session!));
    const result = compiled(this as unknown as Value);
    state.remainingSteps -=
      1 + (result instanceof Collection ? result.items.length : typeof result === 'string' ? result.length : 0);
    if (state.remainingSteps < 0) throwOclError('The evaluation of a generated condition exceeded its step limit.');
    return result;
  }
}

/** A trie that caches a compiled operation or a literal value under a sequence of keys. */
class CacheNode {
  operation: CompiledOperation | undefined;
  literal: ValueCell | undefined;
  private children: Map<unknown, CacheNode> | undefined;

  getChild(key: unknown): CacheNode {
    return getOrCompute((this.children ??= new Map()), key, () => new CacheNode());
  }

  /**
   * Returns the node of this cache trie for the key `type`, creating it if necessary. A collection type is keyed by its
   * kind and then its element type, so two instances of `Set(Integer)` give the same node.
   */
  getChildByType(type: Type): CacheNode {
    return type.kind === 'collection'
      ? this.getChild(type.collection).getChildByType(type.element)
      : this.getChild(type);
  }
}

const NO_VARIABLES: readonly ValueCell[] = [];

/**
 * Makes a generated Boolean OCL expression executable by compiling each of its operations separately and composing the
 * resulting functions. The compiled operations are cached and shared between expressions.
 */
export class ConditionLinker {
  /**
   * Compiles each operation of a generated condition, such as a `forAll` or a `>`, separately from its operands. The
   * optimizer is off, because a single operation leaves nothing to optimize.
   */
  private readonly program: Program;
  private readonly registry: ConstraintRegistry;
  private readonly cache = new CacheNode();
  private readonly sessions: Session[] = [];
  private readonly state: EvaluationState = { session: undefined, sessionIndex: 0, remainingSteps: 0 };

  constructor({ program, registry }: Engine) {
    this.program = new Program({ ...program.options, planner: false });
    this.registry = registry;
  }

  /**
   * Limits all following evaluations together to `stepCount` steps, after which they throw an `OclError`. Each executed
   * operation is a step, and so is each collection element or character of its result. Unlike a timeout, this limit
   * gives the same result on every machine.
   */
  setStepLimit(stepCount: number): void {
    this.state.remainingSteps = stepCount;
  }

  /** Returns a function that evaluates `condition`. Throws an `OclError` if `condition` has a type error. */
  linkCondition(condition: Term): LinkedCondition {
    const { state, sessions } = this;
    const self = new ValueCell('self', null);
    const root = this.linkTerm(condition, [self]);
    return (session, object) => {
      if (session !== state.session) {
        if (!sessions.includes(session)) sessions.push(session);
        state.session = session;
        state.sessionIndex = sessions.indexOf(session);
      }
      self.value = object;
      return root.evaluate();
    };
  }

  /**
   * Converts the generated expression `term` to an evaluable tree. `scope` holds the variables that `term` can read:
   * `self` first, then the `let` and iterator variables from outermost to innermost.
   */
  private linkTerm(term: Term, scope: readonly ValueCell[]): Evaluable {
    const { syntax, children } = term;
    if (syntax.kind === 'keyword' && syntax.word === 'self') return scope[0];
    if (syntax.kind === 'access' && !syntax.source && syntax.path.length === 1)
      return scope.findLast(({ name }) => name === syntax.path[0].text)!;
    const declarations = getDeclarations(syntax);
    const entry = this.getCacheEntry(term, declarations.length);
    if (entry.literal) return entry.literal;
    if (!entry.operation) {
      const body = checkOperation(term, this.registry);
      if (body.kind === 'literal') return (entry.literal = new ValueCell('', body.value));
      entry.operation = { linker: compileOperation(body, this.program), functions: [] };
    }
    const variables =
      declarations.length > 0 ? declarations.map(({ name }) => new ValueCell(name.text, null)) : NO_VARIABLES;
    const bodyScope = variables.length > 0 ? scope.concat(variables) : scope;
    const operands = children.map((child, index) =>
      isStaticOperand(child) ? undefined : this.linkTerm(child, index === BODY_INDEX ? bodyScope : scope),
    );
    return new OperationCall(entry.operation, operands, variables, this.state);
  }

  /**
   * Returns the cache entry for the compiled root operation of a term. Terms share an entry if they have the same
   * operation or property, result type, `variableCount` and operand types. Operands that are type names or keywords
   * such as `null` must be equal too.
   */
  private getCacheEntry({ property, operation, hash, type, children }: Term, variableCount: number): CacheNode {
    let entry = this.cache.getChild(property ?? (operation || hash)).getChildByType(type);
    if (variableCount > 0) entry = entry.getChild(variableCount);
    for (const child of children)
      entry = isStaticOperand(child) ? entry.getChild(child.hash) : entry.getChildByType(child.type);
    return entry;
  }
}
