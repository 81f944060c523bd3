import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { load } from 'oclkit';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';
import { assertCount, assertText, openPage, openWorkbench } from './workbench.js';

const readLibraryFile = (name: string) => readFileSync(join(PROJECT_ROOT, 'samples/library', name), 'utf8');

test('the workbench opens dropped files and adds later drops to the same model', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'library.ecore': readLibraryFile('library.ecore') });
  await assertText(t, workbench.getFigure('Class diagram'), /Member/);
  const latin1Text = readLibraryFile('valid.xmi').replace('UTF-8', 'ISO-8859-1').replace('Emma', 'Émile');
  await workbench.dropFiles({ 'valid.xmi': Buffer.from(latin1Text, 'latin1') });
  await assertText(t, workbench.getVerdict(), /^Valid\. 2 rules/);
  await assertText(t, workbench.getFigure('Object diagram'), /Émile : Book/);
  await workbench.getButton('Close').click();
  await assertText(t, workbench.page.locator('main'), /try a sample/);
});

test('the workbench reports a missing metamodel and resolves an import by its base name', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'valid.xmi': readLibraryFile('valid.xmi') });
  await assertText(t, workbench.page.locator('.lists .problem'), /Open its \.ecore file together with this one\. /);
  const rules = "import '../model/library.ecore' context Book inv never: false";
  await workbench.dropFiles({ 'library.ecore': readLibraryFile('library.ecore'), 'rules.ocl': rules });
  await assertText(t, workbench.getVerdict(), /^Invalid: \d violations/);
});

test('the workbench reports the line of a truncated XMI file and rejects its download', async (t) => {
  const workbench = await openWorkbench(t);
  const directory = createTempDirectory({
    'library.ecore': readLibraryFile('library.ecore'),
    'cut.xmi': readLibraryFile('valid.xmi').slice(0, -30),
  });
  const [chooser] = await Promise.all([
    workbench.page.waitForEvent('filechooser'),
    workbench.getButton('Choose files…').click(),
  ]);
  await chooser.setFiles([join(directory, 'library.ecore'), join(directory, 'cut.xmi')]);
  await assertText(t, workbench.getVerdict(), /^Faulty input/);
  await assertText(t, workbench.page.locator('.lists .problem'), /cut\.xmi:\d+/);
  await workbench.getButton('Download model').click();
  await assertText(t, workbench.page.getByRole('alert'), /a download would lack it/);
});

test('oclkit ui opens its arguments and the files that they import', async (t) => {
  const directory = createTempDirectory({
    'the model/library.ecore': readLibraryFile('library.ecore'),
    'work/rules.ocl': readLibraryFile('library.ocl').replace("'library.ecore'", "'../the%20model/library.ecore'"),
    'work/invalid.xmi': readLibraryFile('invalid.xmi'),
  });
  const workbench = await openWorkbench(t, ['rules.ocl', 'invalid.xmi'], join(directory, 'work'));
  await assertText(t, workbench.getVerdict(), /1 structural fault and 3 violations\. 5 rules ran on 12 objects/);
});

test('the workbench runs from a plain static file server', async (t) => {
  const server = createServer(({ url }, response) => {
    const type = { js: 'text/javascript', css: 'text/css', html: 'text/html' }[url!.split('.').at(-1)!] ?? 'text/plain';
    response.setHeader('Content-Type', type).end(readFileSync(join(PROJECT_ROOT, 'dist', url!)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close());
  const workbench = await openPage(t, `http://127.0.0.1:${(server.address() as AddressInfo).port}/web/index.html`);
  await workbench.getButton(/^Bank/).click();
  await assertText(t, workbench.getFigure('Object diagram'), /harbour : Bank/);
});

test('the workbench renders names that contain markup as literal text', async (t) => {
  const markupName = `<img src=x onerror=alert(1)>"];}</script>\${x}\\N`;
  const escaped = markupName.replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  const stringType = 'eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EString"';
  const files = {
    '<b>.ecore': `<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="p" nsURI="urn:p" nsPrefix="p"
        xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
      <eClassifiers xsi:type="ecore:EClass" name="${escaped}"/>
      <eClassifiers xsi:type="ecore:EClass" name="constructor">
        <eStructuralFeatures xsi:type="ecore:EAttribute" name="name" ${stringType}/>
        <eStructuralFeatures xsi:type="ecore:EAttribute" name="__proto__" ${stringType}/>
        <eStructuralFeatures xsi:type="ecore:EReference" name="${escaped}" eType="#//constructor"/>
      </eClassifiers>
    </ecore:EPackage>`,
    '<i>.ocl': 'context constructor inv named(name): __proto__ <> null',
    '<u>.xmi': `<p:constructor xmlns:p="urn:p" name="${escaped}"/>`,
  };
  const workbench = await openWorkbench(t);
  const namePattern = RegExp(markupName.replace(/\W/g, '\\$&'));
  await workbench.dropFiles(files);
  await workbench.getFinding('constructor').click();
  await assertText(t, workbench.getRegion('Explanation').locator('.verdict'), namePattern);
  await assertText(t, workbench.getFigure('Object diagram').locator('.title'), namePattern);
  await workbench.setField('__proto__', markupName);
  await assertText(t, workbench.getVerdict(), /^Valid/);
  await workbench.getEditor('Query').fill('self.name');
  await assertText(t, workbench.getResult(), /<img src=x/);
  await workbench.getTab('Classes').click();
  await assertText(t, workbench.getFigure('Class diagram').locator('.title'), namePattern);
  await assertText(t, workbench.getFigure('Class diagram').locator('.edge'), namePattern);
  await assertCount(t, workbench.page.locator('main :is(img[src=x], script, b, i, u)'), 0);
  const saved = await load([
    { name: 'p.ecore', text: files['<b>.ecore'] },
    await workbench.downloadFile('Download model'),
  ]);
  t.deepEqual(saved.evaluate('constructor.allInstances().__proto__').value, [markupName]);
});

test('the workbench searches, draws and edits 100,000 objects with fewer than 2,000 DOM elements', async (t) => {
  const members = Array.from({ length: 99_999 }, (_, index) => `<members name="member ${index}" age="${index % 90}"/>`);
  const [rootStartTag] = /^[^]*?<library:Library[^>]*>/.exec(readLibraryFile('valid.xmi'))!;
  const directory = createTempDirectory({
    'library.ecore': readLibraryFile('library.ecore'),
    'rules.ocl': 'context Member inv born: age > 0',
    'large.xmi': `${rootStartTag}\n${members.join('\n')}</library:Library>`,
  });
  const workbench = await openWorkbench(t, ['.'], directory);
  await assertText(t, workbench.getVerdict(), /1,112 violations.* 100,000 objects/);
  await assertText(t, workbench.getFigure('Object diagram'), /7 of 100,000 objects/);
  await workbench.getButton(/born/).click();
  await assertText(t, workbench.page.locator('.lists .more'), /and 1,012 more/);
  await workbench.getField('Find an object').fill('member 99990');
  await workbench.getRegion('Object').getByRole('button', { name: "Member 'member 99990'" }).click();
  await workbench.setField('age', '5');
  await assertText(t, workbench.getVerdict(), /1,111 violations/);
  t.true((await workbench.page.locator('*').count()) < 2000);
});
