import test from 'ava';
import { find, load, open, type Report } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import {
  buildEAttribute,
  buildEClass,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';
import { FLEET_FILES, openFleet, toInputs } from '../../../support/fleet.js';

const listViolations = ({ violations }: Report) =>
  violations.map(({ constraint, object }) => `${constraint} ${object}`);

const LAMPS =
  'model Lamps class Lamp attributes lit : Boolean end constraints context l : Lamp existential inv oneLit: l.lit';
const loadLamps = (script: string) => load(toInputs({ 'm.use': LAMPS, 's.soil': script }));

test('an existential invariant needs one object that satisfies it, even in an empty extent', async (t) => {
  const script = "!new Lamp('a')\n!new Lamp('b')\n!a.lit := false\n";
  t.deepEqual(listViolations((await loadLamps(script)).validate()), ['Lamp::oneLit Lamp']);
  t.deepEqual(listViolations((await loadLamps('-- no objects\n')).validate()), ['Lamp::oneLit Lamp']);
  t.true((await loadLamps(`${script}!b.lit := true\n`)).validate().valid);
  t.true((await load(toInputs({ 'm.use': LAMPS }))).validate().valid);
});

test('incremental checking re-evaluates an existential invariant', async (t) => {
  const dark = await loadLamps("!new Lamp('a')\n!new Lamp('b')\n");
  const checker = dark.incremental();
  t.deepEqual(checker.report.violations, dark.validate().violations);
  const lit = dark.edit((draft) => void (draft.object('b').lit = true));
  t.true(checker.update(lit).valid);
  t.deepEqual(listViolations(checker.update(lit.edit((draft) => draft.destroy(draft.object('b'))))), [
    'Lamp::oneLit Lamp',
  ]);
});

test('find satisfies an existential invariant', async (t) => {
  const model = await load(toInputs({ 'm.use': LAMPS }));
  const findOutcome = async (options: Parameters<typeof find>[1]) => (await find(model, options)).outcome;
  t.is(await findOutcome({ scope: { Lamp: 0 } }), 'none');
  t.is(await findOutcome({ scope: { Lamp: 2 }, require: ['Lamp.allInstances->exists(not lit)'] }), 'found');
  t.is(await findOutcome({ scope: { Lamp: 2 }, require: ['Lamp.allInstances->forAll(not lit)'] }), 'none');
  t.is(await findOutcome({ scope: { Lamp: 0 }, follows: 'oneLit' }), 'found');
});

const ECORE_RULE = "import 'http://www.eclipse.org/emf/2002/Ecore' context ecore::EClass inv short: name.size() <= 5";

test('an invariant on a class of Ecore runs on the metamodel although an instance is named', async (t) => {
  const model = await openFleet(ECORE_RULE);
  const edited = model.edit((draft) => void (draft.object('idle').cargo = 1));
  for (const report of [model.validate(), model.incremental().update(edited)]) {
    t.deepEqual(listViolations(report), ['EClass::short fleet.ecore#//Tanker']);
    t.like(report, { valid: false, constraints: { length: 1, 0: { checked: 3, failed: 1 } } });
  }
});

test('--each checks an invariant on a class of Ecore once', async (t) => {
  const cwd = createTempDirectory({ ...FLEET_FILES, 'other.xmi': FLEET_FILES['fleet.xmi'], 'rules.ocl': ECORE_RULE });
  const { stdout } = await runOclkit(['validate', '.', '--each', '--format', 'json'], { cwd });
  t.like(JSON.parse(stdout).constraints, [{ checked: 3, failed: 1 }]);
});

test('rules with one name get distinct identities in JUnit and SARIF', async (t) => {
  const cwd = createTempDirectory({
    ...FLEET_FILES,
    'other.ecore': buildEPackage(buildEClass('Truck', {})).replaceAll(/(?<=["\x3a])m"/g, 'other"'),
    'rules.ocl':
      'context m::Truck inv ok: true inv ok: cargo > 0 inv: true context other::Truck inv ok: true inv: true inv own: true',
  });
  const expectedIds = [
    'm::Truck::ok',
    'm::Truck::ok (2)',
    'm::Truck::inv1',
    'other::Truck::ok',
    'other::Truck::inv1',
    'Truck::own',
  ];
  const runFormat = async (format: string) => (await runOclkit(['validate', '.', '--format', format], { cwd })).stdout;
  t.deepEqual((await runFormat('junit')).match(/(?<=<testcase name=")[^"]*::[^"]*/g), expectedIds);
  const [{ tool, results }] = JSON.parse(await runFormat('sarif')).runs;
  t.deepEqual(
    tool.driver.rules.map(({ id }: { id: string }) => id).filter((id: string) => id.includes('::')),
    expectedIds,
  );
  t.is(results.at(-1).ruleId, 'm::Truck::ok (2)');
});

function openWithInitialValues(initial: string, ...children: string[]) {
  const ecore = buildEPackage(
    buildEClass('List', {}, buildEReference('nodes', 'Node', { containment: true, upperBound: -1 })),
    buildEClass(
      'Node',
      {},
      buildEReference('parent', 'Node'),
      buildEAttribute('depth', 'EInt', { lowerBound: 1 }, buildOclAnnotation({ initial })),
      buildEAttribute('tags', 'EString', { upperBound: -1 }, buildOclAnnotation({ initial: "OrderedSet{'new'}" })),
    ),
  );
  return open(toInputs({ 'm.ecore': ecore, 'a.xmi': buildInstance('List', ...children) }));
}

test('an absent value is its initial value, which may read other initial values', async (t) => {
  const model = await openWithInitialValues(
    'if parent = null then 10 else parent.depth + 1 endif',
    '<nodes parent="//@nodes.1"/>',
    '<nodes parent="//@nodes.2"/>',
    '<nodes/>',
    '<nodes depth="0"><tags>old</tags></nodes>',
  );
  t.deepEqual(model.evaluate('nodes.depth', { self: '/' }).value, [12, 11, 10, 0]);
  t.deepEqual(model.evaluate('nodes.tags', { self: '/' }).value, ['new', 'new', 'new', 'old']);
  t.true(model.validate().valid);
});

test('an invalid or cyclic initial value is an error', async (t) => {
  t.regex((await openWithInitialValues('parent.depth', '<nodes/>')).errors[0].message, /Node::depth is invalid for/);
  t.regex((await openWithInitialValues('depth + 1', '<nodes/>')).errors[0].message, /depends on itself/);
});
