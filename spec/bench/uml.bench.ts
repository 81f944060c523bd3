// Navigation and loading at 10,000 and 100,000 links, and the check of a network with 2,400 interfaces.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { load } from '../../lib/index.js';
import { serialize } from '../../lib/io/formats/serialize.js';
import { createModel, type Model } from '../../lib/model/model.js';
import { getCore } from '../../lib/model/model-core.js';
import { PROJECT_ROOT } from '../support/directories.js';
import { measureTasks } from './measure.js';

const MODEL = `model Links
class Bank end
class Person attributes number : Integer end
association Account between Bank[*] role bank qualifier (number : Integer) Person[0..1] role holder end
association Exam between Person[*] role examinee Person[*] role examiner Person[*] role recorder end
association Parenthood between Person[0..1] role parent Person[*] role child end
association Ancestry between
  Person[*] role grandchild
  Person[*] role grandparent derived = self.parent.parent->asSet()
end`;

const generateLines = (count: number, formatLine: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => formatLine(index)).join('\n');

/** Each case creates one link per person, except for the root of the family tree. */
const CASES = {
  qualified: {
    link: (index: number) => `!insert (b${index % 10}{${Math.floor(index / 10)}}, p${index}) into Account`,
    query: 'Bank.allInstances()->collect(b | Sequence{0..size div 10 - 1}->select(n | b.holder[n] <> null))->size()',
    expected: (size: number) => size,
  },
  ternary: {
    link: (index: number, size: number) => `!insert (p${index}, p${index % 100}, p${(index * 7 + 1) % size}) into Exam`,
    query: 'Person.allInstances()->collect(p | p.examinee[examiner]->size() + p.examiner[recorder]->size())->sum()',
    expected: (size: number) => 2 * size,
  },
  'inverse of derived': {
    link: (index: number) => (index > 0 ? `!insert (p${(index - 1) >> 1}, p${index}) into Parenthood` : ''),
    query: 'Person.allInstances()->collect(p | p.grandchild->size())->sum()',
    expected: (size: number) => size - 3,
  },
};

/** Returns a model of the same state with empty caches, so that each run rebuilds its indexes and derived values. */
const copyWithoutCaches = (model: Model): Model => createModel(getCore(model).engine, getCore(model).workspace);

for (const size of [10_000, 100_000]) {
  const tasks: Record<string, () => unknown> = {};
  for (const [name, { link, query, expected }] of Object.entries(CASES)) {
    const objects = `${generateLines(10, (index) => `!new Bank('b${index}')`)}\n${generateLines(size, (index) => `!new Person('p${index}')`)}`;
    const files = [
      { name: 'links.use', text: MODEL },
      { name: 'links.soil', text: `${objects}\n${generateLines(size, (index) => link(index, size))}` },
    ];
    const model = await load(files);
    tasks[`${name}, ${size} links`] = () =>
      assert.equal(copyWithoutCaches(model).evaluate(query, { variables: { size } }).value, expected(size));
    if (name !== 'qualified') continue;
    const xmi = [{ name: 'links.uml', text: [...serialize(getCore(model).workspace, 'links.uml')].join('') }];
    tasks[`load UML XMI, ${size} links`] = () => load(xmi);
    tasks[`load a script, ${size} links`] = () => load(files);
  }
  await measureTasks(tasks, { iterations: 3 });
}

// Adds 2,384 interfaces to the 18 of the sample, for a total of 2,402.
const PORTS = `\\
!for switch in Component.allInstances() do for port in Sequence{1..298} do
  socket := new Layer1Interface; socket.name := 'port' + port.toString();
  logical := new SimpleLayer2Interface; logical.name := socket.name; logical.vlans := Set{10, 100 + port};
  insert (switch, socket) into Equipment; insert (switch, logical) into Equipment; insert (logical, socket) into Layering
end end
.`;
const getSamplePath = (name: string): string => join(PROJECT_ROOT, 'samples/network', name);
const network = await load([
  getSamplePath('network.use'),
  getSamplePath('campus.soil'),
  { name: 'ports.soil', text: PORTS },
]);
assert.equal(network.evaluate('Interface.allInstances()->size()').value, 2402);
await measureTasks(
  { 'validate a network of 2,402 interfaces': () => assert.ok(copyWithoutCaches(network).validate().valid) },
  { warmupTime: 500 },
);
