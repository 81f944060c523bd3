import { load } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference, buildInstance } from '../support/ecore-text.js';
import { loadGraph } from '../support/graph.js';
import { measureTasks } from './measure.js';

const generateLines = (count: number, formatLine: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => formatLine(n)).join('\n');

const OBJECT_COUNT = 100_000;
const getTargetIndex = (n: number) => (n * 7919) % OBJECT_COUNT;
const byPath = buildInstance(
  'Node',
  generateLines(OBJECT_COUNT, (n) => `<children size="${n}" next="//@children.${getTargetIndex(n)}"/>`),
);
const byId = buildInstance(
  'Node',
  generateLines(OBJECT_COUNT, (n) => `<children xmi:id="_${n}" name="Node ${n}" likes="_${getTargetIndex(n)}"/>`),
);

const createMetamodel = (count: number) => ({
  name: 'm.ecore',
  text: buildEPackage(
    generateLines(count, (n) =>
      buildEClass(
        `C${n}`,
        n ? { eSuperTypes: `#//C${n >> 2}` } : {},
        buildEAttribute(`a${n}`, 'EInt'),
        buildEReference(`r${n}`, `C${n >> 1}`),
      ),
    ),
  ),
});
const [small, large] = [createMetamodel(500), createMetamodel(5000)];

await measureTasks({
  '100,000 objects, paths': () => loadGraph(byPath),
  '100,000 objects, ids': () => loadGraph(byId),
  '500 classes': () => load([small]),
  '5,000 classes': () => load([large]),
});
