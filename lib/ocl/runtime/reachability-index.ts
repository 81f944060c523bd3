// Answers `x->closure(f)->includes(y)` from the strongly connected components of the graph whose edges lead from each
// object to its `f`.
import type { Value } from '../../../metamodel/values.js';

interface Component {
  /**
   * The index of this strongly connected component in reverse topological order, so that it can reach only components
   * with a lower `rank`.
   */
  readonly rank: number;
  readonly successors: Component[];
  /** Whether the `closure` body is invalid for an object that is reachable from this strongly connected component. */
  reachesInvalid: boolean;
}

/** An object on the stack of Tarjan's algorithm. */
interface Visit {
  readonly object: Value;
  readonly stackIndex: number;
  readonly successors: readonly Value[] | undefined;
  nextSuccessor: number;
  lowLink: number;
}

export class ReachabilityIndex {
  private readonly components = new Map<Value, Component>();
  private componentCount = 0;

  /**
   * `findSuccessors` evaluates the body of the `closure` for `object`. It returns the non-null objects of the result,
   * or `undefined` if the result is invalid.
   */
  constructor(
    private readonly findSuccessors: (object: Value) => readonly Value[] | undefined,
    private readonly onBuild?: () => void,
  ) {}

  /** Returns whether `target` is one of `starts` or reachable from one, or `undefined` if the closure is invalid. */
  isReachable(starts: readonly Value[], target: Value): boolean | undefined {
    const pending = starts.map((start) => this.components.get(start) ?? this.exploreFrom(start));
    if (pending.some(({ reachesInvalid }) => reachesInvalid)) return undefined;
    const goal = this.components.get(target);
    if (!goal) return false;
    // Search the graph of strongly connected components for `goal`, the component of `target`. `rank` is a reverse
    // topological order, so components ranked below `goal` cannot reach it and are skipped. Testing whether `target` is
    // reachable from its own successors therefore traverses no edge.
    let seen: Set<Component> | undefined;
    for (let component; (component = pending.pop());) {
      if (component === goal) return true;
      if (component.rank < goal.rank || (seen ??= new Set()).size === seen.add(component).size) continue;
      for (const successor of component.successors) pending.push(successor);
    }
    return false;
  }

  /**
   * Runs Tarjan's algorithm from `root` with an explicit stack, and returns the strongly connected component of `root`.
   * Only finished components are stored, so an exception from `findSuccessors` leaves the index consistent.
   */
  private exploreFrom(root: Value): Component {
    if (this.componentCount === 0) this.onBuild?.();
    const [stack, path]: Visit[][] = [[], []];
    const stackIndexes = new Map<Value, number>();
    const startVisit = (object: Value): void => {
      const stackIndex = stack.length;
      const visit = {
        object,
        stackIndex,
        successors: this.findSuccessors(object),
        nextSuccessor: 0,
        lowLink: stackIndex,
      };
      stackIndexes.set(object, stackIndex);
      stack.push(visit);
      path.push(visit);
    };
    startVisit(root);
    while (path.length > 0) {
      const visit = path[path.length - 1];
      const successor = visit.successors?.[visit.nextSuccessor++];
      if (successor === undefined) {
        path.pop();
        if (visit.lowLink === visit.stackIndex) this.addComponent(stack.splice(visit.stackIndex));
        else path[path.length - 1].lowLink = Math.min(path[path.length - 1].lowLink, visit.lowLink);
      } else if (!this.components.has(successor)) {
        const stackIndex = stackIndexes.get(successor);
        if (stackIndex === undefined) startVisit(successor);
        else visit.lowLink = Math.min(visit.lowLink, stackIndex);
      }
    }
    return this.components.get(root)!;
  }

  private addComponent(members: readonly Visit[]): void {
    const component: Component = { rank: this.componentCount++, successors: [], reachesInvalid: false };
    for (const { object } of members) this.components.set(object, component);
    for (const { successors } of members) {
      component.reachesInvalid ||= !successors;
      for (const successor of successors ?? []) {
        const reached = this.components.get(successor)!;
        if (reached !== component) component.successors.push(reached);
        component.reachesInvalid ||= reached.reachesInvalid;
      }
    }
  }
}
