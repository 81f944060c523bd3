import { explore } from '../../lib/index.js';
import { buildNode, buildToken, createArray, formatNodeReferences, loadNet, MOVE } from '../support/net.js';
import { measureTasks } from './measure.js';

const turnDialRule = {
  parameters: ['n'],
  keep: ['a:Node'],
  before: ['a.size = n'],
  after: ['a.size = (n + 1) % 10'],
};
const loadDials = (count: number) =>
  loadNet(
    createArray(count, (id) => buildNode({ id })),
    turnDialRule,
  );
const [small, large] = [await loadDials(4), await loadDials(6)];
const ring = await loadNet(
  createArray(24, (index) =>
    buildNode(
      { id: index, links: formatNodeReferences([(index + 1) % 24, (index + 23) % 24]) },
      ...(index < 4 ? [buildToken()] : []),
    ),
  ),
  MOVE,
);
const graphs = await loadNet(
  createArray(7, () => buildNode()),
  { keep: ['a:Node', 'b:Node'], after: ['a.peers -> b'] },
);
const properties = ['Always Globally Exists Eventually nodes.size->sum() = 0'];

await measureTasks({
  '4 dials: 10,000 states': () => explore(small),
  '4 dials, with a nested property': () => explore(small, { properties }),
  '4 alike tokens on a ring of 24: 17,550 states': () => explore(ring),
  'graphs on 7 alike nodes: 1,044 states': () => explore(graphs),
});
await measureTasks({ '6 dials: 1,000,000 states': () => explore(large) }, { iterations: 1, time: 0, warmup: false });
console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
