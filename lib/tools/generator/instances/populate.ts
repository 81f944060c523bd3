// Builds a random object graph with a requested number of objects that satisfies the multiplicities of all non-derived
// references.
import type { Class } from '../../../../metamodel/elements.js';
import type { Random } from '../random.js';
import { CompactGraph } from './compact-graph.js';
import { GraphBuilder } from './graph-builder.js';
import { isUserClass, type InstantiationPlan } from './instantiation-plan.js';
import { formatRole, isRecursive, sampleValueCount, type Role } from './roles.js';

/**
 * Whether the optional links of a bidirectional reference are generated from the direction given as the first argument,
 * and not from its opposite `inverse`. The direction with the smaller upper bound is used.
 */
function isLeadingRole({ upper, feature }: Role, inverse: Role): boolean {
  return (
    !inverse.allowsOptionalTargets ||
    upper < inverse.upper ||
    (upper === inverse.upper && feature.id <= inverse.feature.id)
  );
}

function isOptionalLinkRole(role: Role): boolean {
  const { allowsOptionalTargets, inverse, isContainment, feature } = role;
  return (
    allowsOptionalTargets &&
    !!inverse &&
    !isContainment &&
    !inverse.isContainment &&
    !feature.end?.participant &&
    isLeadingRole(role, inverse)
  );
}

/** Adds bidirectional links beyond those that lower bounds require. */
export function addOptionalLinks(graph: CompactGraph, builder: GraphBuilder, random: Random): void {
  const rolesByClass: Role[][] = [];
  for (let object = 0; object < graph.size; object++) {
    const type = graph.getClass(object);
    for (const role of (rolesByClass[type.id] ??= graph.roles.getRoles(type).filter(isOptionalLinkRole))) {
      const isAcceptable = isRecursive(role) ? (target: number): boolean => target < object : (): boolean => true;
      for (
        let remaining = sampleValueCount(role, random) - graph.countTargets(object, role);
        remaining > 0;
        remaining--
      ) {
        builder.tryLinkRandomTarget(object, role, isAcceptable);
      }
    }
    graph.commitChanges();
  }
}

/** No more objects of a class are added once this many consecutive attempts to add one have failed. */
const MAX_CONSECUTIVE_FAILURES = 8;
/** If a graph has fewer objects than requested, it is discarded and generated again, at most this many times. */
const MAX_RESTARTS = 30;
/**
 * A graph with fewer objects than requested is discarded and generated again, but only until the discarded graphs total
 * this many objects.
 */
const MAX_DISCARDED_OBJECTS = 2_000_000;
/**
 * If the generated object graph has fewer objects than requested, generation restarts. The new attempt draws a random k
 * below this value, and may create its last k objects as containment roots. A root needs no container, so the requested
 * count is easier to reach.
 */
const MAX_EXTRA_ROOTS = 40;

export interface Population {
  readonly graph: CompactGraph;
  /** The number of objects, excluding the internal objects that represent links of n-ary or qualified associations. */
  readonly objectCount: number;
  /** For each class whose multiplicities prevented instantiation, the reason. */
  readonly exclusionReasons: ReadonlyMap<Class, string>;
}

function buildPopulation(
  plan: InstantiationPlan,
  requestedCount: number,
  extraRootCount: number,
  random: Random,
): Population {
  const { roles } = plan;
  const graph = new CompactGraph(roles, plan.containmentSlots.keys());
  const builder = new GraphBuilder(plan, graph, random);
  const classes = [...plan.containmentSlots.keys()].filter(isUserClass);
  const exclusionReasons = new Map([...plan.exclusionReasons].filter(([type]) => isUserClass(type)));
  const lowerBoundSum = roles.registry.metamodel.features.reduce((sum, { lower }) => sum + Math.max(0, lower), 0);
  // The maximum number of objects that the lower bounds of one new object may require, transitively. Beyond it, they
  // are assumed to require infinitely many.
  const maxRequiredObjectCount = 1000 + 20 * Math.max(lowerBoundSum, ...plan.minSizes.values());
  const instantiatedClasses = new Set<Class>();
  let objectCount = 0;

  const tryAddInstance = (type: Class): boolean => {
    const [firstNewObject, maxNewObjects] = [
      graph.size,
      Math.min(requestedCount - objectCount, maxRequiredObjectCount),
    ];
    if (!builder.tryAddObject(type, maxNewObjects)) {
      // `tryAddObject` failed, as it does if the lower bounds of `type` require more than `maxNewObjects` new objects.
      // Report those bounds as the cause only if `maxNewObjects` was large. It shrinks as the graph approaches
      // `requestedCount` objects, until adding an object of any class may fail.
      const isClassResponsible =
        !instantiatedClasses.has(type) &&
        (maxNewObjects === maxRequiredObjectCount || 2 * maxNewObjects > requestedCount);
      const roleNames = !isClassResponsible ? '' : [...builder.expandingRoles].map(formatRole).join(', ');
      const amount =
        maxNewObjects === maxRequiredObjectCount
          ? 'ever more objects'
          : `more objects than the ${maxNewObjects} that were left`;
      if (roleNames && !exclusionReasons.has(type)) exclusionReasons.set(type, `${roleNames} asked for ${amount}`);
      return false;
    }
    for (let object = firstNewObject; object < graph.size; object++) {
      instantiatedClasses.add(graph.getClass(object));
      if (!graph.getClass(object).implicit) objectCount++;
    }
    return true;
  };
  const addObjectsUntil = (count: number): void => {
    const candidates = classes.map((type) => ({ type, failures: 0 }));
    while (objectCount < count && candidates.some(({ type }) => !type.implicit)) {
      const index = random.nextInt(candidates.length);
      if (tryAddInstance(candidates[index].type)) candidates[index].failures = 0;
      else if (++candidates[index].failures === MAX_CONSECUTIVE_FAILURES) candidates.splice(index, 1);
    }
  };

  // First create one object of each class, starting with the classes that are containment roots and have the most
  // containment references.
  const getRootPriority = (type: Class): number =>
    plan.containmentSlots.get(type) ? 0 : roles.getRoles(type).filter((role) => role.isContainment).length;
  for (const type of classes.toSorted((a, b) => getRootPriority(b) - getRootPriority(a)))
    if (objectCount < requestedCount && !instantiatedClasses.has(type)) tryAddInstance(type);
  addObjectsUntil(requestedCount - extraRootCount);
  builder.allowsExtraRoots = true;
  addObjectsUntil(requestedCount);
  addOptionalLinks(graph, builder, random);
  for (const type of instantiatedClasses) exclusionReasons.delete(type);
  return { graph, objectCount, exclusionReasons };
}

export function populateGraph(plan: InstantiationPlan, requestedCount: number, random: Random): Population {
  let best = buildPopulation(plan, requestedCount, 0, random);
  for (
    let restart = 1;
    best.objectCount < requestedCount && restart <= MAX_RESTARTS && restart * best.objectCount <= MAX_DISCARDED_OBJECTS;
    restart++
  ) {
    const candidate = buildPopulation(plan, requestedCount, random.nextInt(MAX_EXTRA_ROOTS), random);
    if (candidate.objectCount > best.objectCount) best = candidate;
  }
  return best;
}
