// Checks that the time to load, parse and compile is linear in the number of invariants and classes.
import { load } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../support/ecore-text.js';
import { loadStaff } from '../support/staff.js';
import { measureTasks } from './measure.js';

function createInvariantsTask(count: number): () => Promise<unknown> {
  const formatInvariant = (n: number) =>
    `inv rule${n}: age <> ${n + 99} and friends->forAll(f | f.name <> 'x${n}' implies f.age > 0)`;
  const rules = `context Person\n${Array.from({ length: count }, (_, n) => formatInvariant(n)).join('\n')}`;
  return async () => (await loadStaff(rules)).validate();
}

/**
 * Returns a task that loads and validates an inheritance tree of `count` classes, each with an attribute, a reference,
 * an invariant and one object.
 */
function createClassesTask(count: number): () => Promise<unknown> {
  const numbers = Array.from({ length: count }, (_, n) => n);
  const classes = numbers.map((n) =>
    buildEClass(
      `C${n}`,
      n > 0 ? { eSuperTypes: `#//C${(n - 1) >> 3}` } : {},
      buildOclAnnotation({ positive: `a${n} >= 0 and r${n} <> self` }),
      buildEAttribute(`a${n}`, 'EInt'),
      buildEReference(`r${n}`, `C${(n * 7) % count}`),
    ),
  );
  const root = buildEClass('Root', {}, buildEReference('all', 'C0', { containment: true, upperBound: -1 }));
  const objects = numbers.map((n) => buildElement('all', { 'xsi:type': `m:C${n}`, [`a${n}`]: 1 }));
  const inputs = [
    { name: 'm.ecore', text: buildEPackage(root, classes.join('\n')) },
    { name: 'm.xmi', text: buildInstance('Root', objects.join('\n')) },
  ];
  return async () => (await load(inputs)).validate();
}

await measureTasks(
  {
    '1,000 invariants': createInvariantsTask(1000),
    '10,000 invariants': createInvariantsTask(10_000),
    '500 classes': createClassesTask(500),
    '5,000 classes': createClassesTask(5000),
  },
  { iterations: 3 },
);
