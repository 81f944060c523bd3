import test from 'ava';
import { checkTransition, explore, find, load, type Report } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import {
  buildAnnotation,
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';
import { FLEET_FILES, JAVA_FLAGS, openFleet, toInputs } from '../../../support/fleet.js';
import { buildHenshinModule } from '../../../support/henshin-text.js';
import { compileRules } from '../../tools/contracts/support.js';

const listUnchecked = ({ unchecked }: Report) => unchecked.map(({ name, missingMember }) => `${name} ${missingMember}`);
const listCounts = ({ constraints }: Report) =>
  constraints.map(({ name, checked, failed }) => `${name} ${failed}/${checked}`);

test('a rule that needs a Java feature or operation is unchecked, and the report is not valid', async (t) => {
  const model = await openFleet(
    'context Fleet inv a: active->isEmpty() context Truck inv b: canCarry(1) inv c: cargo >= 0',
  );
  const report = model.validate();
  t.deepEqual(listUnchecked(report), ['Fleet::a Fleet::active', 'Truck::b Truck::canCarry()']);
  t.deepEqual(listCounts(report), ['Truck::c 0/3']);
  t.like(report, { valid: false, violations: [], structural: [], errors: [] });
  t.throws(() => model.evaluate('spare', { self: 'idle' }), { message: /Truck::spare is derived and transient/ });
  t.throws(() => model.evaluate('spare.oclIsInvalid()', { self: 'idle' }), { message: /derive:/ });
});

test('objects for which a rule does not need the missing value still get a verdict', async (t) => {
  const model = await openFleet('context Truck inv a: spare > 0 context Tanker::spare : Integer derive: 12 - cargo');
  const report = model.validate();
  t.deepEqual(listCounts(report), ['Truck::a 1/1']);
  t.deepEqual(listUnchecked(report), ['Truck::a Truck::spare']);
});

test('a violation stands if only its message needs a missing value', async (t) => {
  const report = (await openFleet("context Truck inv a('Spare: ' + spare.toString()): cargo < 10")).validate();
  t.like(report, { unchecked: [], errors: [], violations: [{ object: 'fleet.xmi#full' }] });
});

test('incremental checking follows a rule into and out of being unchecked', async (t) => {
  const model = await openFleet('context Truck def: tight : Boolean = cargo > 20 and spare < 1 inv a: not tight');
  const checker = model.incremental();
  t.true(checker.report.valid);
  const overloaded = model.edit((draft) => void (draft.object('busy').cargo = 30));
  t.deepEqual(listUnchecked(checker.update(overloaded)), ['Truck::a Truck::spare']);
  t.deepEqual([checker.report.valid, listCounts(checker.report), checker.evaluations], [false, ['Truck::a 0/2'], 1]);
  t.like(checker.update(model), { valid: true, unchecked: [] });
});

test('structural checks do not read a missing value as empty', async (t) => {
  const ecore = buildEPackage(
    buildEClass(
      'Box',
      {},
      buildEReference('boxes', 'Box', { containment: true, upperBound: -1, eKeys: '#//Box/code' }),
      buildEAttribute('code', 'EString', JAVA_FLAGS),
      buildEAttribute('label', 'EString', { ...JAVA_FLAGS, lowerBound: 1 }, buildOclAnnotation({ derivation: 'code' })),
    ),
  );
  const model = await load(toInputs({ 'm.ecore': ecore, 'a.xmi': buildInstance('Box', '<boxes/>', '<boxes/>') }));
  t.deepEqual(model.validate().structural, []);
  t.deepEqual(listUnchecked(model.validate()), ['Box::boxes undefined', 'Box::label Box::code']);
  t.true(model.validate({ ignore: ['Box::label'] }).valid);
});

test('the bounds of a Java feature are listed as not checked while an object lacks its value', async (t) => {
  const required = { ...JAVA_FLAGS, lowerBound: 1 };
  const ecore = buildEPackage(
    buildEClass('Box', {}, buildEReference('lids', 'Lid', { containment: true, upperBound: -1 })),
    buildEClass('Lid', {}, buildEAttribute('code', 'EString', required), buildEAttribute('size', 'EInt', required)),
  );
  const files = { 'm.ecore': ecore, 'a.xmi': buildInstance('Box', '<lids/>') };
  const model = await load(toInputs(files));
  t.like(model.validate(), { valid: true, structural: [] });
  t.deepEqual(listUnchecked(model.validate()), ['Lid::code undefined']);
  t.deepEqual(model.validate({ ignore: ['Lid::code'] }).unchecked, []);
  const checker = model.incremental();
  t.deepEqual(checker.report.unchecked, model.validate().unchecked);
  t.deepEqual(checker.update(model.edit((draft) => draft.destroy(draft.object('//@lids.0')))).unchecked, []);
  const derived = await load(toInputs({ ...files, 'r.ocl': 'context Lid::code : String derive: null' }));
  t.like(derived.validate(), { unchecked: [], structural: [{ kind: 'multiplicity', feature: 'code' }] });
});

test('a required feature that a Java feature redefines is listed, but does not make the run incomplete', async (t) => {
  const redefines = buildElement('eAnnotations', { source: 'redefines', references: '#//Box/code' });
  const ecore = buildEPackage(
    buildEClass('Box', {}, buildEAttribute('code', 'EString', { lowerBound: 1 })),
    buildEClass('Crate', { eSuperTypes: '#//Box' }, buildEAttribute('serial', 'EString', JAVA_FLAGS, redefines)),
  );
  const report = (await load(toInputs({ 'm.ecore': ecore, 'a.xmi': buildInstance('Crate') }))).validate();
  t.like(report, { valid: true, structural: [] });
  t.deepEqual(listUnchecked(report), ['Box::code undefined']);
});

test('a derived, transient reference has the value that its stored opposite determines', async (t) => {
  const ecore = buildEPackage(
    buildEClass(
      'Box',
      {},
      buildEReference('boxes', 'Box', { containment: true, upperBound: -1, eOpposite: '#//Box/outer' }),
      buildEReference('outer', 'Box', { ...JAVA_FLAGS, eOpposite: '#//Box/boxes' }),
    ),
  );
  const model = await load(toInputs({ 'm.ecore': ecore, 'a.xmi': buildInstance('Box', '<boxes/>') }));
  t.is(model.evaluate('Box.allInstances()->select(outer <> null)->size()').value, 1);
});

test('a condition of a transition that needs a missing value is unchecked', async (t) => {
  const model = await openFleet(
    'context Truck::canCarry(tons : Integer) pre fits: tons <= spare pre positive: tons > 0',
  );
  const report = checkTransition(model, { pre: model, call: 'canCarry(1)', self: 'idle' });
  t.deepEqual(listUnchecked(report), ['Truck::canCarry::fits Truck::spare']);
  t.like(report, { valid: false, errors: [], conditions: [{ name: 'Truck::canCarry::positive', holds: true }] });
});

test('explore refuses a property or a rule that reads a missing value', async (t) => {
  const loadWithRule = (attribute: string) =>
    load(
      toInputs({
        'm.ecore': FLEET_FILES['fleet.ecore'],
        'fleet.xmi': FLEET_FILES['fleet.xmi'],
        'r.henshin': buildHenshinModule({ keep: ['t:Truck'], before: [`t.${attribute} = 0`], after: ['t.cargo = 1'] }),
      }),
    );
  const properties = ['Always Globally Truck.allInstances()->forAll(spare = 0)'];
  await t.throwsAsync(async () => explore(await loadWithRule('cargo'), { properties }), { message: /Truck::spare/ });
  await t.throwsAsync(async () => explore(await loadWithRule('spare')), { message: /'spare' is derived/ });
});

test("a contract reads a Java feature from the program's object, and reports its absence", async (t) => {
  const { check } = await compileRules('context Truck inv a: spare > 0', toInputs(FLEET_FILES)[0]);
  const results = [{ spare: 1 }, { spare: 0 }, {}].map((truck) => check('Truck', truck)[0]?.result);
  t.deepEqual(results, [undefined, 'false', 'missing']);
});

test('find refuses a rule that needs a missing value, unless it is ignored', async (t) => {
  const model = await load(
    toInputs({ 'm.ecore': FLEET_FILES['fleet.ecore'], 'r.ocl': 'context Truck inv a: spare = 0' }),
  );
  await t.throwsAsync(find(model, { scope: { Truck: 1 } }), { message: /Truck::spare/ });
  t.is((await find(model, { scope: { Truck: 1 }, ignore: ['a'] })).outcome, 'found');
});

test('only and ignore select rules by pattern, and a pattern without a match is an error', async (t) => {
  const model = await openFleet('context Truck inv light: cargo < 10 inv named: name <> null inv broken: carg > 0');
  t.deepEqual(listCounts(model.validate({ only: ['Truck::*'], ignore: ['*ig*'] })), ['Truck::named 0/3']);
  t.like(model.validate({ only: ['*::named'] }), { valid: true, errors: [] });
  t.like(model.incremental({ only: ['*::named'] }).report, { valid: true, errors: [] });
  const getError = (pattern: string) => model.validate({ only: [pattern] }).errors[0].message;
  t.is(getError('Truck::lihgt'), "The only pattern 'Truck::lihgt' matches no rule. Did you mean 'Truck::light'?");
  t.regex(getError('light'), /Did you mean 'Truck::light'/);
  t.regex(getError('Truck::l.ght'), /matches no rule/);
});

const JAVA_CONSTRAINT = buildAnnotation('http://www.eclipse.org/emf/2002/Ecore', { constraints: 'inJava' });

for (const [title, ocl, options, status, lastLine, annotation = ''] of [
  ['a missing value', 'inv a: spare > 0', [], 2, /^Incomplete: 1 rule needs/],
  ['an ignored missing value', 'inv a: spare > 0 inv b: true', ['--ignore', 'Truck::a', '--strict'], 0, /^Valid/],
  ['a missing value and a violation', 'inv a: spare > 0 inv b: cargo > 0', [], 1, /^Invalid: 1 violation. Incomplete/],
  [
    'a missing value and a warning',
    'inv a: spare > 0 inv b: Tuple{status = false, severity = 1}.status',
    [],
    2,
    /^Incomplete/,
  ],
  ['no rule that ran', 'def: a : Integer = 1', [], 0, /^Valid. No rule ran/],
  ['no rule that ran, with --strict', 'def: a : Integer = 1', ['--strict'], 2, /^Valid. No rule ran/],
  ['a Java constraint', 'inv b: true', [], 0, /^Valid.* 1 rule could not be checked/, JAVA_CONSTRAINT],
  ['a Java constraint, with --strict', 'inv b: true', ['--strict'], 2, /^Valid/, JAVA_CONSTRAINT],
] as const) {
  test(`validate exits with ${status} for ${title}`, async (t) => {
    const ecore = FLEET_FILES['fleet.ecore'].replace('name="Fleet">', `$&${annotation}`);
    const cwd = createTempDirectory({ ...FLEET_FILES, 'fleet.ecore': ecore, 'rules.ocl': `context Truck ${ocl}` });
    const result = await runOclkit(['validate', '.', ...options], { cwd });
    t.is(result.status, status);
    t.regex(result.stdout.trimEnd().split('\n').at(-1)!, lastLine);
  });
}
