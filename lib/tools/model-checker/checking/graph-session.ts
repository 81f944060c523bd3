// Evaluates compiled OCL on a `Graph`, the integer array form of one model checker state. In the generated code, an
// object is its integer id in that graph.
import { isUniversalClass } from '../../../../metamodel/conformance.js';
import { isMany, isReference, type Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { getCollectionKind } from '../../../../metamodel/types.js';
import { Collection, type Outcome, type Value } from '../../../../metamodel/values.js';
import { Program, type FunctionDefinition, type ProgramOptions } from '../../../engine/evaluation/program.js';
import type { CompiledFunction } from '../../../ocl/codegen/compilation-unit.js';
import type { Emitter } from '../../../ocl/codegen/emitter.js';
import { emitSession } from '../../../ocl/codegen/expressions.js';
import type { FeatureRead, ObjectAccess } from '../../../ocl/codegen/object-access.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import { joinCode, js, quote, type Code } from '../../../ocl/stdlib/code.js';
import type { Dialect } from '../../../ocl/stdlib/dialect.js';
import { buildLiteral } from '../../../ocl/type-checker/builders.js';
import { getFreeVariables, substituteVariable } from '../../../ocl/type-checker/traversal.js';
import { STATE_ONLY_REFLECTIONS, type Expr, type ExprOf, type Routine } from '../../../ocl/type-checker/typed-tree.js';
import { formatGraphObject } from '../graph/graph-conversion.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph } from '../graph/initial-graph.js';
import { CLASS_SLOT, CONTAINER_SLOT, type RecordLayout } from '../graph/layout.js';

const emitGraph = (atPre: boolean): Code => js`${emitSession(atPre)}.graph`;

export function createGraphAccess(layout: RecordLayout): ObjectAccess {
  const emitCellAccess = (object: Code, slot: number, atPre: boolean): Code =>
    js`${emitGraph(atPre)}.cells[${object} * ${layout.stride} + ${slot}]`;
  const emitIsAlive = (object: Code, atPre: boolean): Code => js`(${emitCellAccess(object, CLASS_SLOT, atPre)} >= 0)`;
  const emitObjectOrNull = (cell: Code): Code => js`(${cell} < 0 ? null : ${cell})`;

  /**
   * Emits a read of the integer that encodes the value of `feature` for `object`. The read is `invalid` if the object
   * has been deleted, which can happen if a variable was bound to it in an earlier state.
   */
  const emitFeatureCell = (emitter: Emitter, { object, feature, atPre }: FeatureRead): Code => {
    // Emit a check that `object` has not been deleted, unless `emitter.spansStates` is true. That flag marks code that
    // can read several states (operations, `@pre`, temporal operators), where the code generator has already emitted
    // this check.
    if (!emitter.spansStates) emitter.emitFailIf(js`!${emitIsAlive(object, atPre)}`);
    return emitter.declareConst(feature.name, emitCellAccess(object, layout.slots[feature.id], atPre));
  };
  const emitAttributeValue = (emitter: Emitter, read: FeatureRead): Code =>
    js`${emitter.prelude.internConstant(layout.valueTable.values, 'values')}[${emitFeatureCell(emitter, read)}]`;
  const emitTargets = (emitter: Emitter, read: FeatureRead): Code => {
    const items = js`${emitGraph(read.atPre)}.getListItems(${emitFeatureCell(emitter, read)})`;
    return read.feature.allowsNullElements ? js`${items}.map((item) => ${emitObjectOrNull(js`item`)})` : items;
  };

  return {
    isImmutable: false,

    emitValue(emitter, read) {
      const { feature } = read;
      const isAttribute = !isReference(feature);
      if (!isMany(feature)) {
        const cell = isAttribute ? emitAttributeValue(emitter, read) : emitFeatureCell(emitter, read);
        return {
          code: emitter.declareConst(feature.name, isAttribute ? cell : emitObjectOrNull(cell)),
          nullable: true,
          containsNull: isAttribute,
        };
      }
      const kind = quote(getCollectionKind(feature));
      const list = emitter.declareConst(
        feature.name,
        isAttribute ? emitAttributeValue(emitter, read) : js`new Collection(${kind}, ${emitTargets(emitter, read)})`,
      );
      const nullable = feature.unsettable && emitter.target.dialect.unsetCollectionIsNull;
      const flagSlot = layout.assignedFlagSlots[feature.id];
      const isAssigned =
        flagSlot > 0 ? js`${emitCellAccess(read.object, flagSlot, read.atPre)} === 1` : js`${list}.items.length > 0`;
      const code = nullable ? emitter.declareConst(feature.name, js`${isAssigned} ? ${list} : null`) : list;
      return { code, nullable, containsNull: isAttribute || feature.allowsNullElements };
    },

    emitForEach(emitter, read, sink) {
      if (isReference(read.feature)) {
        return emitter.writeArrayLoop(emitTargets(emitter, read), (code) =>
          sink({ code, nullable: read.feature.allowsNullElements }),
        );
      }
      emitter.writeArrayLoop(js`${emitAttributeValue(emitter, read)}.items`, (code) =>
        sink({ code, nullable: true, containsNull: true }),
      );
    },

    emitSize: (emitter, read) =>
      isReference(read.feature)
        ? js`${emitGraph(read.atPre)}.heap[${emitFeatureCell(emitter, read)}]`
        : js`${emitAttributeValue(emitter, read)}.items.length`,

    emitExtent: (emitter, type, atPre) =>
      js`${emitSession(atPre)}.getExtent(${emitter.prelude.internConstant(type, type.name)})`,

    emitClassTest(emitter, object, type, exact) {
      const classId = js`session.graph.getClassId(${object})`;
      return exact
        ? js`${classId} === ${type.id}`
        : js`${emitter.prelude.internConstant(layout.getSubclassFlags(type), type.name)}[${classId}] === 1`;
    },

    emitExistenceTest: (_, object, atPre) => emitIsAlive(object, atPre),

    emitReflection(emitter, { query, atPre }, source) {
      if (query === 'container' || query === 'contents') emitter.emitFailIf(js`!${emitIsAlive(source, atPre)}`);
      switch (query) {
        case 'container':
          return emitObjectOrNull(emitCellAccess(source, CONTAINER_SLOT, atPre));
        case 'contents':
          return js`new Collection('OrderedSet', ${emitSession(atPre)}.getContents(${source}))`;
        case 'metaObject':
          return js`session.findMetaObject(${source})`;
        case 'resource':
        case 'isAssigned':
        case 'shadow':
          return throwOclError(`${STATE_ONLY_REFLECTIONS[query]} is not supported in a state space.`);
        case 'isNew':
          return js`(session.pre !== undefined && !${emitIsAlive(source, true)})`;
        case 'type':
          return js`getRuntimeType(${source}, (object) => session.graph.getClass(object))`;
        case 'text':
          return js`formatPlainText(${source}, (object) => session.formatObjectText(object))`;
      }
    },

    emitTemporal(emitter, expr) {
      const values = [...getFreeVariables(expr)].map((variable) => emitter.getOperand(variable).code);
      return {
        code: emitter.declareConst(
          'holds',
          js`session.evaluateTemporal(${emitter.prelude.internConstant(expr, 'formula')}, [${joinCode(values)}])`,
        ),
      };
    },
  };
}

/**
 * The object through which compiled OCL reads the current state (`graph`) and calls other compiled functions in the
 * model checker. It caches no evaluation results, because `graph` changes between evaluations.
 */
export class GraphSession {
  graph: Graph;
  /**
   * The session whose `graph` is the state before the operation call, for `@pre`. Set only by `createForOperations`.
   */
  pre: GraphSession | undefined;
  private readonly program: Program;
  private readonly routines = new Map<Routine | FunctionDefinition, CompiledFunction>();
  private readonly functions = new WeakMap<Expr, Map<string, CompiledFunction>>();

  /**
   * Compiled code calls `evaluateTemporal` to decide a subformula such as `Always Globally p`, passing the values of
   * its free variables.
   */
  constructor(
    private readonly initial: InitialGraph,
    dialect: Dialect,
    readonly evaluateTemporal: (formula: ExprOf<'temporal'>, values: Outcome[]) => boolean,
    programOptions?: Pick<ProgramOptions, 'spansStates' | 'transformBody'>,
  ) {
    this.graph = initial.graph;
    // Disable the optimizer: its indexes would be rebuilt for each of many small states.
    this.program = new Program({
      access: createGraphAccess(initial.graph.frame.layout),
      dialect,
      planner: false,
      ...programOptions,
    });
  }

  /**
   * Creates a session for executing operations, with a second session in `pre` from which postconditions read `@pre`
   * values. `transformBody` rewrites each OCL expression before it is compiled.
   */
  static createForOperations(
    initial: InitialGraph,
    dialect: Dialect,
    transformBody: (body: Expr) => Expr,
  ): GraphSession {
    // The OCL of an operation has no temporal operators, so `evaluateTemporal` is never called.
    const createSession = (): GraphSession =>
      new GraphSession(initial, dialect, () => false, { spansStates: true, transformBody });
    return Object.assign(createSession(), { pre: createSession() });
  }

  /** Returns a function that evaluates `expr` on the current graph. `values` are the values of its free variables. */
  createEvaluator(expr: Expr, values: readonly Outcome[]): () => Outcome {
    const variants = getOrCompute(this.functions, expr, () => new Map());
    // A compiled function cannot take `invalid` (`undefined`) as an argument. So compile one variant of `expr` per set
    // of invalid variables, in which those variables are replaced by the literal `invalid`.
    const variantKey = values.map((value) => Number(value === undefined)).join('');
    if (!variants.has(variantKey)) {
      const parameters = [...getFreeVariables(expr)];
      const invalidVariables = parameters.filter((_, index) => values[index] === undefined);
      const body = invalidVariables.reduce(
        (result, variable) => substituteVariable(result, variable, buildLiteral(undefined, variable.type)),
        expr,
      );
      variants.set(
        variantKey,
        this.program.getLinker({ name: 'property', parameters, body, repetition: 'often' })(this),
      );
    }
    const compiled = variants.get(variantKey)!;
    return () => compiled(...(values as Value[]));
  }

  getRoutine(routine: Routine | FunctionDefinition): CompiledFunction {
    let linked = this.routines.get(routine);
    if (!linked) this.routines.set(routine, (linked = this.program.getLinker(routine)(this)));
    return linked;
  }

  getExtent(type: Class): Collection {
    const { graph } = this;
    if (!isUniversalClass(type)) return new Collection('Set', graph.getExtent(type.id));
    const objects = Array.from(
      { length: graph.objectCount - graph.frame.hiddenObjectCount },
      (_, index) => graph.frame.hiddenObjectCount + index,
    );
    return new Collection(
      'Set',
      objects.filter((object) => graph.isAlive(object) && !graph.getClass(object).implicit),
    );
  }

  getContents(object: number): number[] {
    const { graph } = this;
    return graph
      .getClass(object)
      .allFeatures.flatMap((feature) => (feature.containment ? graph.getTargets(object, feature) : []));
  }

  findMetaObject(object: number): number | undefined {
    return this.initial.graphIds.get(this.initial.state.data.metaObjects[this.graph.getClassId(object)]!);
  }

  /**
   * Returns the result of OCL's `toString()` for `object`, which is its name. In an operation, throws an `OclError` if
   * the id of `object` can differ between states: states that differ only in the names of such objects are merged, so
   * the result would be arbitrary.
   */
  formatObjectText(object: number): string {
    if (this.program.options.spansStates && object >= this.graph.frame.fixedObjectCount)
      throwOclError(`toString() reads the name of ${this.getObjectName(object)}, which is not part of a state.`);
    return this.getObjectName(object);
  }

  getObjectName(object: number): string {
    return formatGraphObject(this.initial, this.graph, object);
  }
}
