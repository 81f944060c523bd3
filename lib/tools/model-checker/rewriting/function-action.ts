import { isSameLineage } from '../../../../metamodel/state/lineage.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { Model, replaceState } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { convertToState } from '../graph/graph-conversion.js';
import type { Graph } from '../graph/graph.js';
import { writeMutableCells, type InitialGraph } from '../graph/initial-graph.js';
import { CLASS_SLOT } from '../graph/layout.js';
import type { Budget } from '../space/budget.js';
import type { Action } from '../space/state-space.js';

/**
 * A transition implemented in JavaScript.
 * @param model - The source state.
 * @returns One or several successor states, each created by `model.edit`, or a falsy value if the transition is not
 * enabled.
 */
export type TransitionFunction = (model: Model) => Model | Iterable<Model> | undefined | null | false;

export function createFunctionAction(
  name: string,
  transition: TransitionFunction,
  initialModel: Model,
  initial: InitialGraph,
  budget: Budget,
): Action {
  const throwTransitionError = (message: string): never => {
    throw new OclError({ message: `The transition '${name}' ${message}` });
  };
  return {
    name,
    forEachResult(graph, visit) {
      const { state, objects } = convertToState(initial, graph);
      const result = transition(replaceState(initialModel, state)) || [];
      for (const successor of Symbol.iterator in Object(result) ? (result as Iterable<unknown>) : [result]) {
        budget.checkClock();
        if (!(successor instanceof Model) || !isSameLineage(state, getCore(successor).state))
          throwTransitionError('must return edits of the model that it is given.');
        const nextState = getCore(successor as Model).state;
        if (!objects.slice(0, graph.frame.fixedObjectCount).every((object) => nextState.has(object)))
          throwTransitionError('deletes self, or an object that a property names.');
        graph.beginTransaction();
        applyStateToGraph(graph, objects, nextState);
        visit();
        graph.rollBack();
      }
    },
  };
}

/**
 * Updates `graph` to match `state`, the successor that a JavaScript transition function returned. `oldObjects` maps
 * each object id of `graph` to its id in `state`.
 */
function applyStateToGraph(graph: Graph, oldObjects: readonly ObjectId[], state: State): void {
  const [objects, graphIds] = [oldObjects.slice(), new Map<ObjectId, number>()];
  oldObjects.forEach((object, graphId) => {
    if (state.has(object)) graphIds.set(object, graphId);
    else graph.writeCell(graphId, CLASS_SLOT, ~graph.getClassId(graphId));
  });
  for (const object of state.getObjects()) {
    if (graphIds.has(object)) continue;
    graphIds.set(object, graph.createObject(state.getClass(object).id));
    objects.push(object);
  }
  writeMutableCells(graph, state, objects, graphIds);
}
