import test from 'ava';
import fc from 'fast-check';
import { compileContracts, load } from '../../../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from '../../../support/ecore-text.js';

const literals = ['red', 'green'].map((name, value) => buildElement('eLiterals', { name, value }));
const METAMODEL = buildEPackage(
  buildElement('eClassifiers', { 'xsi:type': 'ecore:EEnum', name: 'Colour' }, ...literals),
  buildEClass('Root', {}, buildEReference('nodes', 'Node', { upperBound: -1, containment: true })),
  buildEClass(
    'Node',
    {},
    buildEAttribute('name', 'EString'),
    buildEAttribute('size', 'EInt'),
    buildEAttribute('weight', 'EDouble'),
    buildEAttribute('colour', 'Colour'),
    buildEAttribute('marks', 'EInt', { upperBound: -1, unique: false }),
    buildEReference('next', 'Node'),
    buildEReference('links', 'Node', { upperBound: -1 }),
  ),
  buildEClass('Leaf', { eSuperTypes: '#//Node' }, buildEAttribute('ripe', 'EBoolean')),
);

const CONDITIONS = [
  'size > 1',
  'name.size() < 2',
  'name = null or name.toUpperCase() <> name',
  'weight / size < 1',
  'size.div(marks->size()) = 0',
  'size * 9007199254740993 > size',
  'Set{size, weight}->size() = 2',
  'colour = Colour::red implies next.colour = Colour::green',
  'next.next <> self',
  'next.oclIsKindOf(Leaf) xor oclIsTypeOf(Node)',
  'next.oclAsType(Leaf).ripe',
  'oclType() = next.oclType()',
  'links->excludes(self)',
  'links->first().size <= links->last().size',
  'links->forAll(a, b | a <> b implies a.size <> b.size)',
  'links->selectByKind(Leaf)->exists(ripe)',
  'links.links->asSet()->includesAll(links)',
  'links->isUnique(name)',
  'links->sortedBy(size)->first() = next',
  'self->closure(links)->size() < 4',
  'marks->at(size) = 1',
  'marks->sum() > marks->max()',
  'marks->asSet() = links.size->asSet()',
  'marks->iterate(m; all : Sequence(Integer) = Sequence{} | all->prepend(m)) = marks',
  'Sequence{2..marks->size()}->forAll(i | marks->at(i - 1) <= marks->at(i))',
  'Node.allInstances()->forAll(n | Node.allInstances()->select(size > 0)->exists(o | o.next = n) or n.size < 3)',
  'Leaf.allInstances()->one(next = self)',
  'Tuple{a = size, b = name} <> Tuple{a = next.size, b = next.name}',
  'Sequence{self, size, colour}->select(oclIsKindOf(Node))->size() = size',
  'Leaf.allInstances()->excluding(self)->any(size > 0).ripe',
  'rank > 2',
  'reach(3) > size',
];
const RULES = `context Node
  def: rank : Integer = size
  def: reach(steps : Integer) : Integer = if steps = 0 or next = null then rank else next.reach(steps - 1) + 1 endif
  ${CONDITIONS.map((condition, index) => `inv rule${index}: ${condition}`).join('\n')}
context Leaf
  def: rank : Integer = size + 2
  inv ripeIsRed: ripe = (colour = Colour::red)`;

const smallInteger = fc.integer({ min: 0, max: 4 });
const nodeArbitrary = fc.record({
  $type: fc.constantFrom('Node', 'Leaf'),
  name: fc.constantFrom(null, 'a', 'B', 'ab'),
  size: smallInteger,
  weight: fc.constantFrom(0, 0.5, 2),
  colour: fc.constantFrom('red', 'green'),
  marks: fc.array(smallInteger, { maxLength: 4 }),
  ripe: fc.boolean(),
  next: fc.option(fc.nat()),
  links: fc.array(fc.nat(), { maxLength: 4 }),
});

test('check on plain objects reports the same violations as validate on the equivalent XMI', async (t) => {
  const files = [
    { name: 'm.ecore', text: METAMODEL },
    { name: 'rules.ocl', text: RULES },
  ];
  const { check } = compileContracts(await load(files));
  const outcomes = new Set<string>();
  const assertSameViolations = async (nodes, asSets: boolean) => {
    const getFragment = (index: number) => `//@nodes.${index % nodes.length}`;
    const elements = nodes.map(({ $type, name, size, weight, colour, marks, ripe, next, links }) => {
      const attributes = { name, size, weight, colour, marks: marks.join(' '), ripe: $type === 'Leaf' ? ripe : null };
      const references = {
        next: next === null ? null : getFragment(next),
        links: [...new Set(links.map(getFragment))].join(' '),
      };
      const setFeatures = Object.entries({ ...attributes, ...references }).filter(
        ([, value]) => value !== null && value !== '',
      );
      return buildElement('nodes', { 'xsi:type': `m:${$type}`, ...Object.fromEntries(setFeatures) });
    });
    const report = (await load([...files, { name: 'm.xmi', text: buildInstance('Root', ...elements) }])).validate();
    t.deepEqual(report.errors, []);

    const objects = nodes.map((node) => ({ ...node }));
    for (const object of objects) {
      const links = new Set(object.links.map((index) => objects[index % objects.length]));
      object.next = object.next === null ? null : objects[object.next % objects.length];
      object.links = asSets ? links : [...links];
    }
    const actualViolations = objects.flatMap((object, index) =>
      check('Node', object, { extents: { Node: objects } }).map(
        (violation) => `${violation.constraint} m.xmi#${getFragment(index)} ${violation.result}`,
      ),
    );
    t.deepEqual(
      actualViolations.sort(),
      report.violations.map((violation) => `${violation.constraint} ${violation.object} ${violation.result}`).sort(),
    );
    for (const { result } of report.violations) outcomes.add(result);
  };
  const nodes = fc.array(nodeArbitrary, { minLength: 1, maxLength: 40, size: 'max' });
  await fc.assert(fc.asyncProperty(nodes, fc.boolean(), assertSameViolations), { seed: 7, numRuns: 25 });
  t.true(outcomes.has('false') && outcomes.has('invalid'));
});
