import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { load } from 'oclkit';
import { PROJECT_ROOT } from '../../../support/directories.js';
import { assertCount, assertText, openSample, openWorkbench, waitUntil, type WorkbenchPage } from './workbench.js';

const readLibraryFile = (name: string) => readFileSync(join(PROJECT_ROOT, 'samples/library', name), 'utf8');

async function chooseObject(workbench: WorkbenchPage, name: string, label: string) {
  await workbench.getButton(`Choose ${name}`).click();
  await workbench.page.locator('.form .search').getByRole('button', { name: label }).click();
}

test('a link of a ternary association class can be created and deleted', async (t) => {
  const workbench = await openSample(t, 'Exams');
  await workbench.selectObject('ada');
  await workbench.getButton('Link an object to Exam[examinee]').click();
  await chooseObject(workbench, 'examiner', 'dan');
  t.true(await workbench.getButton('Create link').isDisabled());
  await chooseObject(workbench, 'recorder', 'bob');
  await workbench.getButton('Create link').click();
  await workbench.setField('grade', '4');
  await assertText(t, workbench.getRegion('Object'), /examinee.*ada.*examiner.*dan.*recorder.*bob/i);
  await workbench.selectObject('bob');
  await workbench.getButton('Remove logic (bob, dan, ada) from Exam[examinee]').click();
  const model = await load([await workbench.downloadFile('Download model')]);
  t.is(model.evaluate('Exam.allInstances().grade->sortedBy(g | g)').text, 'Sequence{1, 3, 4}');
});

test('a qualified link makes a new Safe valid, and its edits survive a reload', async (t) => {
  const workbench = await openSample(t, 'Bank');
  await workbench.getTab('Model').click();
  await workbench.getButton('Safe 2').click();
  await workbench.getButton('New Safe').click();
  await assertText(t, workbench.getFinding('Safe3'), /Safe3.* · bank/);
  await workbench.getButton('Link an object to Vault[safe]').click();
  await chooseObject(workbench, 'bank', 'harbour');
  await workbench.getField('branch').fill('Quay');
  await workbench.getButton('Create link').click();
  await assertText(t, workbench.getRegion('Object').locator('.problem'), /The qualifier 'number' needs a value/);
  await workbench.getField('number').fill('2');
  await workbench.getButton('Create link').click();
  await assertText(t, workbench.getVerdict(), /^Valid/);
  await workbench.getButton('Safe 3').click();
  await workbench.selectObject('harbour');
  await workbench.getButton("Remove (harbour, box) ['Quay', 1] from Vault[bank]").click();
  await assertText(t, workbench.page.locator('.finding'), /^[^\n]*box[^\n]*$/);
  await workbench.page.reload();
  await workbench.selectObject('harbour');
  await assertText(t, workbench.page.locator('span.chip'), /^\(harbour, locker\).*\n\(harbour, Safe3\) \['Quay', 2\]$/);
});

const COUNTERS = `model Counters
class Counter
attributes
  value : Integer init = 0
operations
  add(amount : Integer) : Integer begin self.value := self.value + amount; result := self.value end
    pre isPositive: amount > 0
    post isSmall: value < 10
  copyFrom(other : Counter) begin self.value := other.value end
  scale(factor : Integer) : Integer = value * factor
  reset()
    pre isUsed: value > 0
end`;

test('an operation call shows its conditions, and changes the model only if they hold', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'counters.use': COUNTERS, 'start.soil': '!create left, right : Counter' });
  await workbench.selectObject('left');
  const getForm = (name: string) => workbench.page.getByRole('group', { name: `Call ${name}` });
  const callOperation = async (name: string, expectedOutcome: RegExp, argument?: string) => {
    if (argument) await getForm(name).getByRole('textbox').fill(argument);
    await getForm(name).getByRole('button', { name: 'Call' }).click();
    await assertText(t, getForm(name).locator('.outcome, .problem'), expectedOutcome);
  };
  for (const signature of ['add(amount)', 'scale(factor)', 'reset()']) await workbench.getButton(signature).click();
  await assertText(t, getForm('add').locator('pre'), /^pre isPositive: amount > 0\npost isSmall: value < 10$/);
  await callOperation('add', /refused.*✗ Counter::add::isPositive/, '-1');
  await callOperation('add', /refused.*✓ Counter::add::isPositive.*✗ Counter::add::isSmall/, '12');
  await callOperation('add', /'amount'.*Integer/, "'x'");
  t.true(await workbench.getButton('Undo').isDisabled());
  await callOperation('add', /completed. result = 5.*✓ Counter::add::isSmall/, '2 + 3');
  await callOperation('scale', /completed. result = 15/, '3');
  await callOperation('reset', /no body.*✓ Counter::reset::isUsed/);
  await workbench.selectObject('right');
  await workbench.getButton('copyFrom(other)').click();
  await chooseObject(workbench, 'other', 'left');
  await callOperation('copyFrom', /completed/);
  await workbench.dropFiles({ 'more.soil': '!create third : Counter' });
  await assertText(t, workbench.getVerdict(), /3 objects/);
  await workbench.getEditor('Query').fill('Sequence{left.value, right.value}');
  await assertText(t, workbench.getResult(), /Sequence\{5, 5\}/);
  await workbench.getButton('Undo').click();
  await assertText(t, workbench.getResult(), /Sequence\{5, 0\}/);
});

test('values that failed to load and dangling references are listed and can be repaired', async (t) => {
  const workbench = await openWorkbench(t, ['samples/library/library.ecore']);
  await workbench.getFigure('Class diagram').waitFor();
  await workbench.dropFiles({
    'm.xmi': readLibraryFile('valid.xmi')
      .replace('age="12"', 'age="twelve"')
      .replace('"AUS-2" authors="', '"AUS-2" authors="gone.xmi#//@writers.0 ')
      .replace('books="//@books.2"', 'books="//@books.2 //@books.9"'),
  });
  await assertText(t, workbench.getVerdict(), /^Faulty input: 2 errors and 1 structural fault/);
  await workbench.getFinding("Member 'Bo' · age").click();
  await assertText(t, workbench.page.locator('.unloaded'), /'twelve' is not a value of EInt/);
  await workbench.setField('age', '12');
  await assertText(t, workbench.getVerdict(), /^Faulty input: 1 error and/);
  await workbench.getFinding("Writer 'Mary Shelley' · books").click();
  await workbench.getButton('Discard //@books.9 from books').click();
  await assertText(t, workbench.getVerdict(), /^Invalid: 1 structural fault/);
  await workbench.getFinding("Book 'Persuasion' · authors").click();
  await workbench.getButton('Discard gone.xmi#//@writers.0 from authors').click();
  await assertText(t, workbench.getVerdict(), /^Valid/);
  const model = await load(['samples/library/library.ecore', await workbench.downloadFile('Download model')]);
  t.true(model.validate().valid);
  t.is(model.evaluate('Member.allInstances().age->sum()').value, 46);
  await workbench.getButton('Undo').click();
  await workbench.getButton('Undo').click();
  await assertText(t, workbench.getVerdict(), /^Faulty input: 1 error and 1 structural fault/);
});

test('all links can be reached, a cleared field shows the default, and a double click deletes once', async (t) => {
  const members = Array.from({ length: 130 }, (_, index) => `<members name="m${index}"/>`).join('');
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({
    'library.ecore': readLibraryFile('library.ecore'),
    'm.xmi': readLibraryFile('valid.xmi').replace('</library:Library>', `${members}$&`),
  });
  await workbench.selectObject('Town library');
  const links = workbench.page.locator('.slot', { hasText: /^members/ }).locator('.chip');
  await workbench.getButton('Show more (112 left)').click();
  await workbench.getButton('Show more (12 left)').click();
  await assertCount(t, links, 132);
  await workbench.getButton("Remove Member 'm0' from members").dblclick({ delay: 100 });
  await workbench.getField('Filter members').fill('m129');
  await assertText(t, links, /^Member 'm129'$/);
  t.is(await workbench.getField('Filter members').getAttribute('placeholder'), 'Filter 131 links');

  await links.click();
  await assertText(t, workbench.getRegion('Object').locator('h3'), /m129/);
  await workbench.getButton('Delete').dblclick();
  await assertText(t, workbench.getRegion('Object'), /Pick one/);
  await workbench.selectObject('Persuasion');
  await workbench.setField('copies', '');
  const readCopies = () => workbench.getField('copies').inputValue();
  t.is(await waitUntil(readCopies, (text) => text === '1'), '1');
  const model = await load(['samples/library/library.ecore', await workbench.downloadFile('Download model')]);
  t.is(model.evaluate('Member.allInstances()->size()').value, 131);
  await assertCount(t, workbench.page.getByRole('alert'), 0);
});

test('a derive for an edited feature is an editor error until the edit is undone, and the model stays', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', '7');
  await workbench.getEditor('Query').fill('Book.allInstances().copies->max()');
  await workbench.getTab('library.ocl').click();
  await workbench.getEditor('library.ocl').fill('-- Copies\ncontext Book::copies : Integer derive: 99');
  await assertText(t, workbench.page.locator('.cm-line:nth-child(2) .cm-lintRange-error'), /./);
  await assertText(t, workbench.page.locator('.lists .problem'), /conflicts with an edit.*Book::copies is derived/);
  await workbench.getTab('Query').click();
  await assertText(t, workbench.getResult(), /^Integer7$/);
  await workbench.page.reload();
  await assertText(t, workbench.getVerdict(), /^Faulty input: 1 error/);
  await workbench.getButton('Undo').click();
  await workbench.getEditor('Query').fill('Book.allInstances().copies->max()');
  await assertText(t, workbench.getResult(), /^Integer99$/);
  await assertText(t, workbench.getVerdict(), /^Invalid/);
});

const DOORS = `model Doors
class Door
operations
  open() begin end
statemachines
  psm Usage
  states
    start : initial
    closed
    opened
  transitions
    start -> closed { create }
    closed -> opened { open() }
  end
end`;

test('a call moves a state machine, and the objects then download as a SOIL script', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'doors.use': DOORS, 'start.soil': '!create front : Door' });
  await workbench.selectObject('front');
  await workbench.getButton('open()').click();
  await workbench.getButton('Call').click();
  await assertText(t, workbench.page.locator('.outcome'), /completed/);
  await workbench.getButton('Call').click();
  await assertText(t, workbench.page.locator('.outcome'), /refused.*from the state 'opened'/);
  const saved = await workbench.downloadFile('Download model');
  t.is(saved.name, 'start-state.soil');
  t.regex(saved.text, /opened/);
});
