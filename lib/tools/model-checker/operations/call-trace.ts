// Formats the operation calls along a path in the state space as statements of SOIL, the action language of USE.
import { getDeclaredType } from '../../../../metamodel/conformance.js';
import type { Class } from '../../../../metamodel/elements.js';
import { getObjectName } from '../../../../metamodel/identity/object-names.js';
import { BoxedObject } from '../../../../metamodel/values.js';
import type { Call } from '../../../engine/soil/call-checker.js';
import { findNextNameSuffix } from '../../../engine/soil/object-store.js';
import { mapStoredValue } from '../../../engine/state-matching/stored-values.js';
import { formatLiteral, formatName } from '../../../ocl/runtime/formatting.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph } from '../graph/initial-graph.js';
import type { ExecutedCall } from '../space/state-space.js';

/** Returns the arguments of `call` as OCL literals. */
export function formatArguments({ operation, args }: Call, formatObject: (object: number) => string): string[] {
  return args.map((value, index) => {
    const boxed = mapStoredValue(value, getDeclaredType(operation.parameters[index]), {
      mapObject: (id) => new BoxedObject(id),
    });
    return formatLiteral(boxed, (object) => formatObject(object as number));
  });
}

/**
 * Builds the SOIL statements for a sequence of operation calls. Objects that the calls create get the names, such as
 * `Box1`, that they would get if the statements were run as a script.
 */
export class CallTrace {
  readonly statements: string[] = [];
  dependsOnOrder = false;
  /** The name of each object, indexed by its id in the `Graph` on which the calls are replayed. */
  private readonly names: string[];
  private readonly nameCounters: Map<Class, number>;

  constructor({ state, objects }: InitialGraph) {
    this.names = objects.map((object) => getObjectName(state, object));
    this.nameCounters = new Map(state.data.nameCounters);
  }

  /** Appends the statement for `call`, and names the objects that it created. `graph` is the state after the call. */
  addCall({ call, explicitNames, nextIdsAtDestruction, dependsOnOrder }: ExecutedCall, graph: Graph): void {
    const { names } = this;
    const formatObject = (object: number): string => formatName(names[object]);
    const argumentList = formatArguments(call, formatObject).join(', ');
    this.statements.push(`${formatObject(call.self)}.${formatName(call.operation.name)}(${argumentList})`);
    this.dependsOnOrder ||= dependsOnOrder;
    for (let object = names.length; object < graph.objectCount; object++) {
      const existedAtCreation = (other: number): boolean =>
        graph.isAlive(other) || (nextIdsAtDestruction?.get(other) ?? 0) > object;
      names.push(explicitNames?.get(object) ?? this.generateName(graph.getClass(object), existedAtCreation));
    }
  }

  /**
   * Generates the name that SOIL gives to a new unnamed object: the class name and a counter, as in `Box2`. Skips a
   * name that belongs to an object for which `exists` is true.
   */
  private generateName(type: Class, exists: (object: number) => boolean): string {
    const isNameInUse = (name: string): boolean => this.names.some((other, object) => other === name && exists(object));
    const suffix = findNextNameSuffix(type, this.nameCounters, isNameInUse);
    this.nameCounters.set(type, suffix);
    return type.name + suffix;
  }
}
