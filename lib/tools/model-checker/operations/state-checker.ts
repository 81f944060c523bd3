// Checks the OCL invariants and the structural constraints, such as multiplicities, in each state that operation calls
// reach.
import { getPlayedEnds } from '../../../../metamodel/association-routes.js';
import { getOppositeEnd, isDerived } from '../../../../metamodel/associations.js';
import { isMany, type Association, type Class, type End, type Feature } from '../../../../metamodel/elements.js';
import type { Rule } from '../../../engine/constraints/constraint-registry.js';
import { computeDerivedValues } from '../../../engine/evaluation/run-evaluation.js';
import { getRuleFunction } from '../../../engine/validation/rule-functions.js';
import { checkStructure } from '../../../engine/validation/structure/check-structure.js';
import { allowsCount } from '../../../engine/validation/structure/end-multiplicities.js';
import { EXISTENTIAL_SUBJECT } from '../../../engine/validation/violation-factory.js';
import { getCore } from '../../../model/model-core.js';
import { replaceState, type Model } from '../../../model/model.js';
import { runWithDeepRecursion } from '../../../ocl/runtime/deep-recursion.js';
import { convertToState } from '../graph/graph-conversion.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph, TransitionEffects } from '../graph/initial-graph.js';
import { NONE } from '../graph/layout.js';
import type { CallExecutor } from './call-executor.js';

/** An invariant or structural constraint that a state violates. */
export interface BrokenConstraint {
  /** The name of the invariant, or the kind of the structural violation, such as `multiplicity`. */
  readonly name: string;
  readonly dependsOnOrder?: boolean;
}

/**
 * Checks the invariants and structural constraints, such as multiplicities, of an explored state. It assumes that the
 * initial state is structurally valid, and so checks only the associations that operations can affect.
 */
export class StateChecker {
  /**
   * The association ends whose multiplicity is checked by just counting the values of one feature, `links`. Each object
   * at the end opposite to `end` has one value in `links` per link.
   */
  private readonly countedEnds: { readonly end: End; readonly links: Feature }[];
  /**
   * Whether some association, such as an n-ary or qualified one, cannot be checked by just counting links. Each
   * explored state is then converted from its integer array form to a `State` for the slower, general `checkStructure`.
   */
  private readonly needsConversion: boolean;
  private readonly invariants: readonly Rule[];

  constructor(
    private readonly model: Model,
    private readonly initial: InitialGraph,
    effects: TransitionEffects,
    private readonly executor: CallExecutor,
  ) {
    const { associations } = initial.state.metamodel;
    const refinedEnds = new Set(
      associations.flatMap(({ ends }) => ends.flatMap((end) => [...end.subsets, ...end.redefines])),
    );
    const isRefinement = (end: End): boolean => refinedEnds.has(end) || end.subsets.length + end.redefines.length > 0;
    const dependsOnOthers = (association: Association): boolean =>
      isDerived(association) || association.ends.some(isRefinement);
    const canChange = (end: End): boolean =>
      effects.mayWrite(end.feature ?? end.participant!.opposite!) || end.type.descendants.some(effects.isTransient);
    const constrainedEnds = associations
      .filter((association) => dependsOnOthers(association) || association.ends.some(canChange))
      .flatMap(({ ends }) => ends)
      .filter((end) => isBounded(end) || end.composite || end.subsets.length > 0);
    const isCountable = (end: End): boolean =>
      end.association.ends.length === 2 &&
      end.association.ends.every(({ qualifiers }) => qualifiers.length === 0) &&
      !dependsOnOthers(end.association) &&
      (!end.composite || isStrictHierarchy(end));
    this.needsConversion = !constrainedEnds.every(isCountable);
    this.countedEnds = constrainedEnds
      .filter((end) => isCountable(end) && isBounded(end))
      .map((end) => ({ end, links: end.feature ?? getOppositeEnd(end).participant!.opposite! }))
      .filter(({ end, links }) => isMany(links) || end.lower > 0 || end.upper === 0);
    this.invariants = getCore(model).engine.registry.invariants;
  }

  findBrokenConstraint(graph: Graph): BrokenConstraint | undefined {
    const broken = this.executor.runInGraph(graph, () => this.findBrokenInvariant(graph));
    if (broken) return broken;
    const name = this.hasValidCounts(graph) ? this.findStructuralFault(graph) : 'multiplicity';
    return name === undefined ? undefined : { name };
  }

  private findBrokenInvariant(graph: Graph): BrokenConstraint | undefined {
    const { chooser } = this.executor;
    for (const rule of this.invariants) {
      for (const object of rule.isExistential ? [EXISTENTIAL_SUBJECT] : graph.getExtent(rule.context.id)) {
        do {
          if (this.isViolated(rule, object)) return { name: rule.name, dependsOnOrder: chooser.hasChosen };
        } while (chooser.advance(rule.name));
      }
    }
    return undefined;
  }

  /** Whether `object` violates `rule` with the severity `error`. */
  private isViolated(rule: Rule, object: number): boolean {
    const { session } = this.executor;
    const condition = session.getRoutine(getRuleFunction(rule)!);
    if (runWithDeepRecursion(() => condition(object)) === true) return false;
    const definition = getRuleFunction(rule, 'severity');
    const severity = definition && runWithDeepRecursion(() => session.getRoutine(definition)(object));
    return typeof severity !== 'number' || severity < 0;
  }

  private hasValidCounts(graph: Graph): boolean {
    for (const { end, links } of this.countedEnds) {
      for (const object of graph.getExtent(links.owner.id)) {
        const cell = graph.getCell(object, links);
        if (!allowsCount(end, isMany(links) ? graph.heap[cell] : Number(cell !== NONE))) return false;
      }
    }
    return true;
  }

  private findStructuralFault(graph: Graph): string | undefined {
    if (!this.needsConversion) return undefined;
    const { state, session, engine } = getCore(replaceState(this.model, convertToState(this.initial, graph).state));
    const { members } = engine.registry;
    return checkStructure(state, (object, feature) => computeDerivedValues(session, members, object, feature))[0]?.kind;
  }
}

function isBounded({ lower, upper, ranges }: End): boolean {
  return lower > 0 || upper < Infinity || ranges !== undefined;
}

/**
 * Returns the ends of composition associations at which an instance of the given class, or of a subclass, can be the
 * contained object.
 */
function listPartEnds({ descendants }: Class): End[] {
  return [...new Set(descendants.flatMap(getPlayedEnds))].filter(({ composite }) => composite);
}

/**
 * Whether types and multiplicities alone guarantee that an object at `partEnd`, the contained side of a composition,
 * cannot have two containers or contain itself.
 */
function isStrictHierarchy(partEnd: End): boolean {
  if (getOppositeEnd(partEnd).upper > 1 || listPartEnds(partEnd.type).length > 1) return false;
  const enclosingEnds = new Set(listPartEnds(getOppositeEnd(partEnd).type));
  for (const end of enclosingEnds) for (const outer of listPartEnds(getOppositeEnd(end).type)) enclosingEnds.add(outer);
  return !enclosingEnds.has(partEnd);
}
