import { formatDocument, generateConstraints, generateInstance, load, type Model } from '../../lib/index.js';
import { measureTasks } from './measure.js';

const model = await load(['samples/library/library.ecore']);
const { text } = generateConstraints(model, { count: 1000 });
const firms = await load([
  {
    name: 'firms.use',
    text: `model Firms
      class Person attributes name : String age : Integer end
      class Firm attributes name : String end
      association Knows between Person[*] role fans Person[*] role idols end
      associationclass Job between Person[1..*] role staff Firm[0..2] role firms attributes pay : Real end`,
  },
]);

function streamInstance(metamodel: Model, objectCount: number): void {
  for (const chunk of generateInstance(metamodel, { objects: objectCount }).chunks()) Buffer.byteLength(chunk);
}

await measureTasks(
  {
    '10,000 constraints': () => generateConstraints(model, { count: 10_000 }),
    '1,000 constraints of an exact shape': () =>
      generateConstraints(model, {
        count: 1000,
        size: 30,
        quantifiers: 2,
        depth: 2,
        navigations: 4,
        logicalOperators: 3,
      }),
    'constraints of the minimum size for their shape': () =>
      generateConstraints(model, { size: 16, quantifiers: 3, depth: 1 }),
    'format 1,000 constraints': () => formatDocument({ name: 'rules.ocl', text }),
    '1,000,000 objects as XMI': () => streamInstance(model, 1_000_000),
    '100,000 objects as a script': () => streamInstance(firms, 100_000),
  },
  { iterations: 3, warmup: false },
);
