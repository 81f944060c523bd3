// Compares an edit plus an incremental check with a full validation. The edits inject the six faults of the Train
// Benchmark. Model sizes can be passed as arguments: `npx tsx spec/bench/incremental.bench.ts 10000`.
import type { ModelDraft } from '../../lib/index.js';
import { computeRouteCount, getSensorPath, getTrackPath, loadRailway } from '../support/railway.js';
import { measureTasks } from './measure.js';

type Mutation = (draft: ModelDraft, route: number, block: number) => unknown;

/** Each mutation changes the model every time it is applied. */
const MUTATIONS: Record<string, Mutation> = {
  length: (draft, routeIndex, blockIndex) => (draft.object(getTrackPath(routeIndex, 16 * blockIndex + 1)).length -= 7),
  position: (draft, routeIndex, blockIndex) => draft.object(getTrackPath(routeIndex, 16 * blockIndex)).position++,
  entry(draft, routeIndex) {
    const route = draft.object(`//@routes.${routeIndex}`);
    route.entry = route.entry ? null : `//@regions.${routeIndex}/@semaphore`;
  },
  requires(draft, routeIndex, blockIndex) {
    const link = [`//@routes.${routeIndex}`, 'requires', getSensorPath(routeIndex, 3 * blockIndex)] as const;
    if (!draft.remove(...link)) draft.add(...link);
  },
  monitors(draft, routeIndex, blockIndex) {
    const link = [
      getTrackPath(routeIndex, 16 * blockIndex),
      'monitoredBy',
      getSensorPath(routeIndex, 3 * blockIndex),
    ] as const;
    if (!draft.remove(...link)) draft.add(...link);
  },
  'new segment'(draft, routeIndex, blockIndex) {
    const previous = draft.object(getTrackPath(routeIndex, 16 * blockIndex + 2));
    const segment = draft.create('Segment', {
      length: 1,
      connectsTo: previous.connectsTo,
      monitoredBy: previous.monitoredBy,
    });
    previous.connectsTo = [segment];
    draft.add(`//@regions.${routeIndex}`, 'tracks', segment);
  },
};

const requestedSizes = process.argv.slice(2).map(Number);

for (const size of requestedSizes.length > 0 ? requestedSizes : [10_000, 100_000, 1_000_000]) {
  const initialModel = await loadRailway(size);
  const checker = initialModel.incremental();
  let [model, editCount] = [initialModel, 0];
  const editAndCheck = (mutation: Mutation) => {
    model = model.edit((draft) =>
      mutation(draft, (++editCount * 7919) % computeRouteCount(size), (editCount >> 3) % 4),
    );
    return checker.update(model).valid;
  };
  const mutations = Object.values(MUTATIONS);
  const createUncachedModel = () => initialModel.edit((draft) => MUTATIONS.length(draft, 0, 0));
  console.log(`${checker.report.objects.toLocaleString('en')} objects`);
  await measureTasks({
    'full validation, counts only': () => createUncachedModel().validate({ limit: 0 }),
    'full validation': () => createUncachedModel().validate(),
  });
  await measureTasks(
    {
      'edit and check: all six in turn': () => editAndCheck(mutations[editCount % mutations.length]),
      ...Object.fromEntries(Object.entries(MUTATIONS).map(([name, mutation]) => [name, () => editAndCheck(mutation)])),
    },
    { time: 0, iterations: 1200, warmupTime: 0, warmupIterations: 1200 },
  );
  const formatFailureCounts = ({ constraints } = checker.report) =>
    constraints.map((constraint) => constraint.failed).join();
  if (formatFailureCounts() !== formatFailureCounts(model.validate({ limit: 0 })))
    throw new Error('The incremental failure counts differ from those of a full validation.');
}
