import test from 'ava';
import { load } from 'oclkit';
import { assertCount, assertText, openSample, openWorkbench } from './workbench.js';

test('clicking a violation shows its explanation and highlights its objects', async (t) => {
  const workbench = await openSample(t, 'Library');
  await assertText(t, workbench.page.locator('.rule'), /enoughCopies Book1 of 3 fails[^]*atMostFourWeeks Loan4/);
  await workbench.getFinding('Emma').click();
  await assertText(t, workbench.getRegion('Explanation'), /It is lent 2 times.*onShelf >= 0 false.*onShelf -1/);
  await assertText(t, workbench.page.locator('.involved .title'), /^Emma : Book/);
});

test('an attribute edit updates the report and can be undone, redone and downloaded', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', 'many');
  await assertText(t, workbench.getRegion('Object'), /'many' is not a value of EInt/);
  await workbench.setField('copies', '7');
  await assertText(t, workbench.getVerdict(), /2 violations/);
  await assertText(t, workbench.getRegion('Explanation'), /It holds for Book 'Emma' now/);
  await workbench.page.keyboard.press('Control+z');
  await assertText(t, workbench.getVerdict(), /3 violations/);
  await workbench.getButton('Redo').click();
  await assertText(t, workbench.getVerdict(), /2 violations/);
  await workbench.getField('audience').selectOption('adults');
  await assertText(t, workbench.page.locator('.selected'), /Audience::adults/);

  const saved = await workbench.downloadFile('Download model');
  t.is(saved.name, 'invalid.xmi');
  const model = await load(['samples/library/library.ecore', saved]);
  t.is(
    model.evaluate("Book.allInstances()->one(title = 'Emma' and copies = 7 and audience = Audience::adults)").value,
    true,
  );
});

test('adding a required link clears a multiplicity violation, and removing it restores the violation', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Persuasion').click();
  await assertText(t, workbench.getRegion('Explanation'), /'authors' is required/);
  await workbench.getButton('Link an object to authors').click();
  await workbench.page.locator('.slot .search .row:not(.create)').first().click();
  await assertText(t, workbench.getRegion('Explanation'), /This fault is gone/);
  await workbench.getButton(/^Remove .* from authors/).click();
  await assertText(t, workbench.getVerdict(), /1 structural fault/);
});

test('object creations and deletions survive a change of the rules', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Persuasion').click();
  await workbench.getButton('Link an object to authors').click();
  await workbench.getButton('New Writer').click();
  await assertText(t, workbench.getRegion('Object').locator('h3'), /^Writer/);
  await workbench.setField('name', 'Anon');
  await assertText(t, workbench.getVerdict(), /13 objects/);
  await workbench.getFinding('Emma').click();
  await assertText(t, workbench.getRegion('Object').locator('h3'), /Emma/);
  await workbench.getButton('Delete').click();
  await assertText(t, workbench.getRegion('Object'), /Pick one/);
  await workbench.getTab('library.ocl').click();
  await workbench.getEditor('library.ocl').fill("context Writer inv known: name <> 'Anon'");
  await assertText(t, workbench.page.locator('.finding'), /Writer 'Anon'/);
  const model = await load(['samples/library/library.ecore', await workbench.downloadFile('Download model')]);
  t.is(model.evaluate("Book.allInstances()->select(authors.name->includes('Anon')).title").text, "Bag{'Persuasion'}");
  t.false(model.evaluate("Book.allInstances()->exists(title = 'Emma')").value);
});

test('the first object of an empty model can be created, and undo removes it', async (t) => {
  const workbench = await openWorkbench(t, ['samples/exam/exam.use']);
  await workbench.getTab('Model').click();
  await workbench.getButton('Exam 0').click();
  await assertText(t, workbench.page.locator('.class + .search'), /^No objects/);
  await workbench.getButton('Person 0').click();
  await workbench.getButton('New Person').click();
  await assertText(t, workbench.page.locator('.class'), /Person1/);
  await assertText(t, workbench.getFigure('Object diagram'), /Person1 : Person/);
  t.is(
    (await load([await workbench.downloadFile('Download model')])).evaluate('Person.allInstances()->size()').value,
    1,
  );
  await workbench.getButton('Undo').click();
  await assertText(t, workbench.page.locator('.class'), /Person0/);
  await assertCount(t, workbench.getRegion('Object'), 0);
});

test('an edited USE model downloads as UML with the new values', async (t) => {
  const workbench = await openSample(t, 'Network');
  await workbench.getRegion('Object').getByRole('button', { name: 'coreBundle' }).click();
  await workbench.setField('vlans', 'vlans->including(5000)');
  await assertText(t, workbench.page.locator('button.rule'), /vlansInRange Layer2Interface1 of 10/);
  const model = await load([await workbench.downloadFile('Download model')]);
  t.is(model.evaluate('coreBundle.vlans').text, 'Set{10, 20, 5000}');
});

test('closing a model with unsaved edits asks for confirmation', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', '7');
  await assertText(t, workbench.getVerdict(), /2 violations/);
  const dialogMessage = workbench.page
    .waitForEvent('dialog')
    .then(async (dialog) => (await dialog.dismiss(), dialog.message()));
  await workbench.getButton('Close').click();
  t.regex(await dialogMessage, /^Discard/);
  await assertText(t, workbench.getVerdict(), /2 violations/);
});

test('the query editor shows completions, hovers, diagnostics and results during typing', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await assertText(t, workbench.getRegion('Object').locator('h3'), /Emma/);
  await workbench.getEditor('Query').pressSequentially('self.shelf');
  await workbench.page.getByRole('option', { name: /shelfMark/ }).click();
  await assertText(t, workbench.getResult(), /^String'[\w-]+'$/);
  await workbench
    .getEditor('Query')
    .getByText('shelfMark')
    .hover({ position: { x: 70, y: 8 } });
  await assertText(t, workbench.page.locator('.hover'), /Book::shelfMark : String/);
  await workbench.getEditor('Query').fill('self.titel');
  await assertText(t, workbench.getResult(), /Did you mean 'title'/);
  await assertText(t, workbench.page.locator('.cm-lintRange-error'), /titel/);
  await workbench.getEditor('Query').fill('Member.allInstances()');
  await workbench.getResult().getByRole('button', { name: "Member 'Bo'" }).click();
  await assertText(t, workbench.getRegion('Object').locator('h3'), /Member 'Bo'/);
});

test('the rule editor validates the edited model, formats the rules and downloads them', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', '70');
  await workbench.getTab('library.ocl').click();
  await workbench.getEditor('library.ocl').fill("import 'missing.ocl' context Book inv few: true");
  await assertText(t, workbench.page.locator('.lists .problem'), /'missing.ocl' cannot be found/);
  await workbench.getEditor('library.ocl').fill('context Book inv many: true');
  await assertText(t, workbench.page.locator('.rule'), /many Book3/);
  await workbench.getEditor('library.ocl').fill("context Book inv few: title = 'never closed");
  await assertText(t, workbench.getVerdict(), /^Faulty input/);
  await workbench.getEditor('library.ocl').fill('context Book inv few:copies<50');
  await assertText(t, workbench.page.locator('button.rule'), /few Book1 of 3/);
  await assertText(t, workbench.getVerdict(), /^Invalid/);
  await workbench.getEditor('library.ocl').press('Shift+Alt+F');
  await assertText(t, workbench.getEditor('library.ocl'), /copies < 50/);
  t.regex((await workbench.downloadFile('Download rules')).text, /inv few: copies < 50/);
});

const SLOW_EXPRESSION =
  'Sequence{1..1000000}->forAll(a | Sequence{1..1000000}->forAll(b | (a * b).toString().size() > 0))';

test('a slow validation shows a notice, and cancelling it preserves the edits', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', '7');
  await workbench.getTab('library.ocl').click();
  await workbench.getEditor('library.ocl').fill(`context Book inv slow: ${SLOW_EXPRESSION}`);
  await assertText(t, workbench.page.locator('.notice'), /Checking the rules/);
  await workbench.getButton('Cancel').click();
  await assertText(t, workbench.page.locator('.lists'), /The rules have not been checked/);
  await assertCount(t, workbench.getVerdict(), 0);
  await workbench.getTab('Query').click();
  await workbench.getEditor('Query').fill('self.copies');
  await assertText(t, workbench.getResult(), /^Integer7$/);
});
