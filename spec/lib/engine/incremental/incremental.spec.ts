import { spawn } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import type { Report } from '../../../../lib/index.js';
import { load, type Report } from '../../../../lib/index.js';
import { CLI_PATH } from '../../../support/command.js';
import { buildElement, buildInstance } from '../../../support/ecore-text.js';
import { getSensorPath, getTrackPath, loadRailway } from '../../../support/railway.js';
import { FIRM_METAMODEL } from '../../../support/random-edits.js';
import { buildItem, createShopDirectory } from '../../../support/shop.js';

const listViolations = ({ violations }: Report) => violations.map(({ constraint, label }) => `${constraint} ${label}`);

function loadPeople(count: number, rules: string) {
  const staff = Array.from({ length: count }, (_, n) => buildElement('staff', { name: `p${n}` }));
  return load([
    FIRM_METAMODEL,
    { name: 'r.ocl', text: `context Person ${rules}` },
    { name: 'a.xmi', text: buildInstance('Unit', ...staff) },
  ]);
}

test('update re-evaluates fewer than 10 checks after an edit, even with an allInstances() join', async (t) => {
  const model = await loadRailway(5000);
  const checker = model.incremental();
  t.true(checker.evaluations > 3000);
  const next = model.edit((draft) => draft.add('//@routes.30', 'requires', getSensorPath(2, 0)));
  t.deepEqual(listViolations(checker.update(next)), listViolations(next.validate()));
  t.true(listViolations(checker.report).some((line) => line.startsWith('Route::semaphoreNeighbour')));
  t.true(checker.evaluations < 10);
  checker.update(next.edit((draft) => (draft.object(getTrackPath(3, 1)).length = -1)));
  t.is(checker.evaluations, 1);
});

test('update re-evaluates only the index lookups for the key of a created object', async (t) => {
  const model = await loadPeople(200, 'inv unique: Person.allInstances()->one(p | p.name = self.name)');
  const checker = model.incremental();
  t.is(checker.update(model.edit((draft) => draft.create('Person', { name: 'p7' }))).violations.length, 2);
  t.is(checker.evaluations, 2);
});

test('update re-evaluates no rule when a shared subexpression keeps its value', async (t) => {
  const model = await loadPeople(200, 'inv small: Person.allInstances()->forAll(age < 3)');
  const checker = model.incremental();
  checker.update(model.edit((draft) => (draft.object('p1').age = 2)));
  t.is(checker.evaluations, 0);
  t.is(checker.update(model.edit((draft) => (draft.object('p1').age = 3))).violations.length, 200);
});

test('update detects a change at the end of a recursion of depth 5,000', async (t) => {
  const rules =
    "def: top : Integer = if boss = null then age else boss.top endif inv calm: name <> 'p0' or top = 0 inv again: name <> 'p1' or top = 0";
  const model = (await loadPeople(5000, rules)).edit((draft) =>
    draft.all('Person').reduce((person, boss) => (person.boss = boss)),
  );
  const checker = model.incremental();
  t.is(checker.update(model.edit((draft) => (draft.object('p4999').age = 1))).violations.length, 2);
});

test('update reports a cyclic derivation as an error and recovers when the cycle is removed', async (t) => {
  const model = await loadPeople(
    3,
    'def: top : Integer = if boss = null then age else boss.top endif inv calm: top = 0',
  );
  const checker = model.incremental();
  const cyclic = model.edit((draft) => (draft.object('p0').boss = 'p0'));
  t.regex(checker.update(cyclic).errors[0].message, /depends on itself/);
  t.deepEqual(checker.update(model).errors, []);
});

test('a report is unchanged by later update calls', async (t) => {
  const model = await loadPeople(3, 'inv young: age < 1');
  const checker = model.incremental();
  const report = checker.update(model.edit((draft) => (draft.object('p1').age = 1)));
  checker.update(await loadPeople(5, 'inv never: false'));
  t.deepEqual(listViolations(report), ["Person::young Person 'p1'"]);
  t.is(checker.report.violations.length, 5);
});

test('validate --watch revalidates after each save and survives a malformed file', async (t) => {
  const { cwd } = createShopDirectory([buildItem('Tea', 3)], "import 'shop.ecore' context Item inv cheap: price < 100");
  const child = spawn(process.execPath, [CLI_PATH, 'validate', '--watch', 'rules.ocl', 'shop.xmi'], { cwd });
  t.teardown(() => void child.kill());
  let output = '';
  const waitForOutput = (pattern: RegExp) =>
    new Promise<void>((resolve) => {
      output = '';
      child.stdout.removeAllListeners('data').on('data', (chunk) => pattern.test((output += chunk)) && resolve());
    });
  const saveAtomically = (file: string, text: string) => {
    writeFileSync(join(cwd, 'temporary'), text);
    renameSync(join(cwd, 'temporary'), join(cwd, file));
  };
  await waitForOutput(/^Valid/m);
  saveAtomically('shop.xmi', '<broken');
  await waitForOutput(/^Faulty input/m);
  saveAtomically('shop.xmi', buildInstance('Shop', buildItem('Tea', 300)));
  await waitForOutput(/^Invalid: 1 violation/m);
  t.regex(output, /Item::cheap/);
  saveAtomically('rules.ocl', "import 'shop.ecore' context Item inv cheap: price < 1000");
  await waitForOutput(/^Valid/m);
});

test('validate --watch sees a new file whose name starts with that of the output', async (t) => {
  const { cwd } = createShopDirectory([buildItem('Tea', 3)]);
  const child = spawn(process.execPath, [CLI_PATH, 'validate', '--watch', '.', '--output', 'report'], { cwd });
  t.teardown(() => void child.kill());
  const waitForReport = async (pattern: RegExp) => {
    const readReport = () => readFile(join(cwd, 'report'), 'utf8').catch(() => '');
    while (!pattern.test(await readReport())) await setTimeout(50);
    return readReport();
  };
  await waitForReport(/^Valid/m);
  writeFileSync(join(cwd, 'report-rules.ocl'), 'context Item inv free: price = 0');
  t.regex(await waitForReport(/^Invalid/m), /Item::free/);
});

test('validate --watch does not load the instance again when only a rules file is saved', async (t) => {
  const { cwd } = createShopDirectory([buildItem('Tea', 3)], "import 'shop.ecore' context Item inv cheap: price < 100");
  const args = [CLI_PATH, 'validate', '--watch', '--format=json', 'rules.ocl', 'shop.xmi'];
  const child = spawn(process.execPath, args, { cwd });
  t.teardown(() => void child.kill());
  const readReport = () =>
    new Promise<Report>((resolve) => {
      let output = '';
      child.stdout
        .removeAllListeners('data')
        .on('data', (chunk) => /^\}$/m.test((output += chunk)) && resolve(JSON.parse(output)));
    });
  const first = await readReport();
  writeFileSync(join(cwd, 'temporary'), "import 'shop.ecore' context Item inv cheap: price < 2");
  renameSync(join(cwd, 'temporary'), join(cwd, 'rules.ocl'));
  const second = await readReport();
  t.deepEqual([first.valid, second.valid], [true, false]);
  // Equal load times show that the second report did not load the instance file again.
  t.is(second.timings.loadMs, first.timings.loadMs);
});
