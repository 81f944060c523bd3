import { createLinker, emitUnit, type CompilationUnit, type Linker } from '../../ocl/codegen/compilation-unit.js';
import type { CodegenTarget } from '../../ocl/codegen/emitter.js';
import { optimizeExpression, type Repetition } from '../../ocl/optimizer/optimizer.js';
import { formatRoutineName } from '../../ocl/type-checker/routines.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import type { Expr, Routine, Variable } from '../../ocl/type-checker/typed-tree.js';
import { isHostRoutine } from '../constraints/host-routine.js';
import { selectMemoizationKind } from './memoization.js';

/** A function to compile: an expression and the variables that are its parameters. */
export interface FunctionDefinition {
  readonly name: string;
  readonly parameters: readonly Variable[];
  readonly body: Expr;
  readonly repetition: Repetition;
}

export interface ProgramOptions extends CodegenTarget {
  /** Enables the optimizer (default: true). It does not affect results. */
  readonly planner?: boolean;
  /**
   * Returns the derived properties and operations that at most one rule uses. The optimizer may inline these, because
   * no other rule would benefit from their memoized results.
   */
  readonly getSingleUseRoutines?: () => ReadonlySet<Routine>;
  /** Rewrites each body after optimization and before code generation. */
  readonly transformBody?: (body: Expr) => Expr;
}

/**
 * Optimizes OCL expressions and compiles them to JavaScript. The compiled code is cached, and shared by all states of
 * the model.
 */
export class Program {
  private readonly linkers = new WeakMap<FunctionDefinition | Routine, Linker>();

  private twoStateProgram: Program | undefined;

  constructor(readonly options: ProgramOptions) {}

  /**
   * Returns the variant of this program for evaluations that use `@pre`. Its generated code also handles objects that
   * exist only in the pre-state or only in the post-state.
   */
  getTwoStateProgram(): Program {
    return (this.twoStateProgram ??= new Program({ ...this.options, spansStates: true }));
  }

  compileUnit(source: FunctionDefinition | Routine): CompilationUnit {
    const isRoutine = 'owner' in source;
    const definition = isRoutine ? toFunctionDefinition(source) : source;
    const optimized = this.options.planner === false ? definition.body : this.optimizeBody(definition, isRoutine);
    const body = this.options.transformBody?.(optimized) ?? optimized;
    const mayRecurse = isRoutine && containsNode(body, ({ kind }) => kind === 'invoke');
    const routine = mayRecurse && source.parameters.length > 0 && !selectMemoizationKind(source) ? source : undefined;
    return emitUnit({ ...definition, body, mayRecurse, routine }, this.options);
  }

  getLinker(source: FunctionDefinition | Routine): Linker {
    if (isHostRoutine(source)) return source.link;
    let linker = this.linkers.get(source);
    if (!linker) this.linkers.set(source, (linker = createLinker(this.compileUnit(source))));
    return linker;
  }

  private optimizeBody({ body, parameters, repetition }: FunctionDefinition, isRoutine: boolean): Expr {
    const { getSingleUseRoutines, dialect, access, spansStates } = this.options;
    return optimizeExpression(body, parameters, {
      repetition,
      dialect,
      isImmutable: access.isImmutable,
      readsOneState: !spansStates,
      getRoutinesUsedOnce: isRoutine ? undefined : getSingleUseRoutines,
    });
  }
}

function toFunctionDefinition(routine: Routine): FunctionDefinition {
  const { self, parameters } = routine;
  const repetition = parameters.length > 0 ? 'often' : 'per object';
  return { name: formatRoutineName(routine), parameters: [self, ...parameters], body: routine.getBody(), repetition };
}
