import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { load } from 'oclkit';
import { PROJECT_ROOT } from '../../../support/directories.js';
import { assertText, openWorkbench } from './workbench.js';

const readSample = (path: string) => readFileSync(join(PROJECT_ROOT, 'samples', path), 'utf8');

for (const [metamodelName, downloadName, instanceName, notationPattern] of [
  ['shop.oclinecore', 'shop.oclinecore', 'order.emf.json', /"eClass": "http:\/\/example\.org\/shop#\/\/Order"/],
  ['shop.emf', 'shop.ecore', 'order.sirius.json', /"eClass": "shop:Order"/],
] as const) {
  test(`${metamodelName} and ${instanceName} can be opened, edited and downloaded`, async (t) => {
    const metamodelPath = `samples/shop/${metamodelName}`;
    const workbench = await openWorkbench(t);
    await workbench.dropFiles({ [metamodelName]: readSample(`shop/${metamodelName}`) });
    await workbench.getTab('Objects').click();
    await workbench.selectObject('size');
    await workbench.setField('name', 'format');
    const savedMetamodel = await workbench.downloadFile('Download model');
    t.is(savedMetamodel.name, downloadName);
    t.true((await load([savedMetamodel])).evaluate("EAttribute.allInstances()->one(name = 'format')").value);
    await workbench.getButton('Undo').click();

    const original = await load([metamodelPath, 'samples/shop/order.xmi']);
    await workbench.dropFiles({ [instanceName]: [...(await original.serialize(instanceName))].join('') });
    await workbench.getFinding('Order').click();
    await workbench.setField('budget', '40');
    await assertText(t, workbench.getVerdict(), /^Valid/);
    const saved = await workbench.downloadFile('Download model');
    t.is(saved.name, instanceName);
    t.regex(saved.text, notationPattern);
    t.is((await load([metamodelPath, saved])).evaluate('Order.allInstances().budget').text, 'Bag{40}');

    await workbench.selectObject('kettle');
    await workbench.getButton('discountedPrice(percent)').click();
    await workbench.getField('percent').fill('20');
    await workbench.getButton('Call').click();
    await assertText(t, workbench.page.locator('.outcome'), /result = 20\.0/);
  });
}

test('UML elements and stereotype applications can be validated, edited and downloaded', async (t) => {
  const workbench = await openWorkbench(t, ['samples/uml-guidelines']);
  const expectedReport = (await load(['samples/uml-guidelines'])).validate();
  await assertText(t, workbench.getVerdict(), RegExp(`^Invalid: ${expectedReport.violations.length} violations`));
  await assertText(t, workbench.page.locator('button.rule'), /hasKey Table1 of 2/);
  await workbench.getFinding('Table').click();
  await workbench.setField('schema', 'archive');
  await assertText(t, workbench.page.locator('button.rule'), /knownSchema Table1 of 2/);
  await workbench.getFinding('Notes').click();
  await assertText(t, workbench.getRegion('Object'), /^Property 'Notes'/);
  await workbench.setField('name', 'notes');
  await assertText(t, workbench.page.locator('.rule:has(.good)'), /startsInLowerCase/);
  const { files } = await workbench.downloadArchive();
  t.is(files['samples/uml-guidelines/persistence.profile.uml'], readSample('uml-guidelines/persistence.profile.uml'));
  t.regex(files['samples/uml-guidelines/shop.uml'], /name="notes"[^]*base_Class="Order" schema="archive"/);
});

test('a rule that needs a Java-computed value is unchecked, and the verdict is Incomplete', async (t) => {
  const workbench = await openWorkbench(
    t,
    ['recipes.ecore', 'rules.ocl', 'cookbook.xmi'],
    join(PROJECT_ROOT, 'samples/recipes'),
  );
  await assertText(
    t,
    workbench.page.locator('.lists .verdict.mild'),
    /^Incomplete: 2 rules need a value that only Java/,
  );
  await assertText(t, workbench.page.locator('.lists .problem'), /Recipe::fitsAnEvening: .*totalMinutes/);
  await workbench.selectObject('Recipe');
  await assertText(t, workbench.page.locator('.slot', { hasText: '/totalMinutes' }), /has no OCL/);
  await workbench.setField('minutes', '7');
  await assertText(t, workbench.page.locator('.selected'), /minutes = 7/);
  await assertText(t, workbench.getVerdict(), /^Incomplete/);
  await workbench.dropFiles({ 'derivations.ocl': readSample('recipes/derivations.ocl') });
  await assertText(t, workbench.getVerdict(), /^Incomplete: 1 rule needs.* 2 rules ran/);
});
