// Generates an instance that satisfies the structural constraints of its metamodel, such as multiplicities. If checking
// them needs OCL evaluation, as for the bounds of a derived feature, the instance is built in memory and repaired.
// Otherwise attribute values are generated while the output is written, which saves memory.
import type { Class } from '../../../metamodel/elements.js';
import { writeXmi, writeXmiGraph } from '../../../xmi/saving/write-xmi.js';
import { countValidatedObjects } from '../../engine/validation/validate.js';
import { writeScript, writeScriptGraph } from '../../io/use/write-script.js';
import type { Engine } from '../../model/engine.js';
import { FeatureSampler } from './instances/feature-sampler.js';
import { InstantiationPlan, isUserClass } from './instances/instantiation-plan.js';
import { populateGraph, type Population } from './instances/populate.js';
import { RoleIndex } from './instances/roles.js';
import { createScriptGraph, createXmiGraph } from './instances/writer-graphs.js';
import { Random } from './random.js';
import { StateRepairer } from './repair/state-repairer.js';

const MAX_REPAIR_ATTEMPTS = 4;

export interface ValidInstance extends Omit<Population, 'graph'> {
  chunks(): Iterable<string>;
}

function createStreamedInstance({ graph, ...outcome }: Population, seed: number): ValidInstance {
  const writeChunks = (): Iterable<string> => {
    const sampler = new FeatureSampler(graph, new Random(seed));
    return graph.roles.isXmi ? writeXmiGraph(createXmiGraph(sampler)) : writeScriptGraph(createScriptGraph(sampler));
  };
  return { ...outcome, chunks: writeChunks };
}

/**
 * Removes the structural errors of the random object graph `initialPopulation` by mutating or deleting objects. If that
 * leaves fewer objects, retries with new random graphs and returns the largest result. When a retry deletes all objects
 * of some classes, later retries exclude one of those classes.
 */
function createRepairedInstance(
  engine: Engine,
  initialPopulation: Population,
  requestedCount: number,
  random: Random,
): ValidInstance {
  const { roles } = initialPopulation.graph;
  const excluded = new Map<Class, string>();
  let best: ValidInstance | undefined;
  for (
    let attempt = 0;
    attempt < MAX_REPAIR_ATTEMPTS && (!best || best.objectCount < initialPopulation.objectCount);
    attempt++
  ) {
    const { graph, exclusionReasons } =
      attempt === 0 ? initialPopulation : populateGraph(new InstantiationPlan(roles, excluded), requestedCount, random);
    const repairer = new StateRepairer(engine, new FeatureSampler(graph, random), random);
    repairer.repairState(requestedCount);
    const { state, deletionCauses } = repairer;
    const eliminatedClasses = [...deletionCauses]
      .filter(([type]) => state.getExtent(type).every((object) => state.getClass(object) !== type))
      .map(([type, { message }]) => [type, `in each that was tried, ${message.replace(/\.$/, '')}`] as const);
    // The repair deleted every object of each class in `eliminatedClasses`. Exclude only the first of these classes
    // from the next attempt: objects of the others may have been deleted only because they need an object of the first.
    if (eliminatedClasses.length > 0 && attempt > 0) excluded.set(...eliminatedClasses[0]);
    const objectCount = countValidatedObjects(state);
    const chunks = (): Iterable<string> => (roles.isXmi ? writeXmi(state, { uri: 'generated' }) : writeScript(state));
    if (!best || objectCount > best.objectCount)
      best = { objectCount, exclusionReasons: new Map([...exclusionReasons, ...eliminatedClasses]), chunks };
  }
  return best!;
}

export function generateValidInstance(
  engine: Engine,
  isXmi: boolean,
  requestedCount: number,
  random: Random,
): ValidInstance {
  const roles = new RoleIndex(engine.registry, requestedCount, isXmi);
  const plan = new InstantiationPlan(roles, new Map());
  const population = populateGraph(plan, requestedCount, random);
  const classes = population.graph.collectClasses().filter(isUserClass);
  return classes.some((type) => roles.getFeaturesNeedingValidation(type).length > 0)
    ? createRepairedInstance(engine, population, requestedCount, random)
    : createStreamedInstance(population, random.nextSeed());
}
