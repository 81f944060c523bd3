import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';
import { assertCount, assertText, openSample, openWorkbench, type WorkbenchPage } from './workbench.js';

const readSample = (path: string) => readFileSync(join(PROJECT_ROOT, 'samples', path), 'utf8');

const buildEcore = (name: string, classifiers: string) =>
  `<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="${name}" nsURI="urn:${name}" nsPrefix="${name}"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">${classifiers}</ecore:EPackage>`;
const NODES = buildEcore(
  'nodes',
  `<eClassifiers xsi:type="ecore:EClass" name="Node">
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="name" eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EString"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="children" upperBound="-1" eType="#//Node" containment="true"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="next" eType="#//Node"/>
  </eClassifiers>`,
);
const buildNode = (name: string, content = '') =>
  `<nodes:Node xmlns:nodes="urn:nodes" name="${name}">\r\n  ${content}\r\n</nodes:Node>\r\n`;
const EAST = buildNode('east', '<next href="../b/m.xmi#/"/>');

const getAlert = ({ page }: WorkbenchPage) => page.getByRole('alert');
const getFileRows = ({ page }: WorkbenchPage) => page.locator('.files li');

/** Answers the next confirmation dialog, and resolves to its message. */
async function answerDialog({ page }: WorkbenchPage, answer: 'accept' | 'dismiss') {
  const dialog = await page.waitForEvent('dialog');
  await dialog[answer]();
  return dialog.message();
}

test('a truncated metamodel, a text, an image and a foreign instance are refused, and the model stays', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', '7');
  const refusedFiles = [
    ['library.ecore', readSample('library/library.ecore').slice(0, 900), /unchanged.*library\.ecore:\d+/],
    ['other.ecore', NODES.slice(0, 300), /unchanged.*other\.ecore:\d+/],
    ['bank.use', readSample('bank/bank.use').slice(0, 150), /unchanged.*bank\.use:\d+/],
    ['notes.txt', 'Buy milk.', /not a model file.*notes\.txt/],
    ['photo.png', new Uint8Array([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0xff]), /not a model file.*photo\.png/],
    ['foreign.xmi', buildNode('foreign'), /No metamodel has the nsURI 'urn:nodes'.*foreign\.xmi:1/],
  ] as const;
  for (const [name, content, expectedError] of refusedFiles) {
    await workbench.dropFiles({ [name]: content });
    await assertText(t, getAlert(workbench), expectedError);
  }
  await assertText(t, getFileRows(workbench), /^invalid\.xmiedited×\nlibrary\.ecoreloaded×\nlibrary\.oclloaded×$/);
  await assertText(t, workbench.getVerdict(), /2 violations/);
  t.regex((await workbench.downloadFile('Download model')).text, /title="Emma".* copies="7"/);
});

test('edits and typed rules survive added files, a removed file and a reload', async (t) => {
  const workbench = await openSample(t, 'Library');
  await workbench.getFinding('Emma').click();
  await workbench.setField('copies', '70');
  await workbench.getButton('Link an object to authors').click();
  await workbench.getButton('New Writer').click();
  await workbench.setField('name', 'Anon');
  await workbench.getTab('library.ocl').click();
  await workbench.getEditor('library.ocl').fill('context Book inv few: copies < 50');
  await workbench.downloadFile('Download model');
  await workbench.dropFiles({
    'more.ocl': "context Writer inv known: name <> 'Anon'",
    'a.xmi': readSample('library/valid.xmi'),
    'nodes.ecore': NODES,
  });
  const failedRules = workbench.page.locator('button.rule');
  await assertText(t, failedRules, /few Book1 of 6 fails\nknown Writer1 of 5 fails/);
  await workbench.page.reload();
  await assertText(t, failedRules, /few Book1 of 6 fails\nknown Writer1 of 5 fails/);
  await workbench.getTab('library.ocl').click();
  await assertText(t, workbench.getEditor('library.ocl'), /^context Book inv few: copies < 50$/);

  await workbench.getTab('Files').click();
  await workbench.getButton('Remove a.xmi').click();
  await assertText(t, failedRules, /few Book1 of 3 fails\nknown Writer1 of 3 fails/);
  await workbench.getButton('Undo').click();
  await assertText(t, failedRules, /few Book1 of 3 fails$/);
  const declinedMessage = answerDialog(workbench, 'dismiss');
  await workbench.getButton('Remove invalid.xmi').click();
  t.is(await declinedMessage, 'Discard 2 edits of invalid.xmi?');
  t.regex((await workbench.downloadFile('Download model')).text, /copies="70"/);
  void answerDialog(workbench, 'accept');
  await workbench.dropFiles({ 'invalid.xmi': readSample('library/valid.xmi') });
  await assertText(t, workbench.getVerdict(), /^Valid/);
});

test('a reload keeps the edits of a served model, and picks up a file that changed on disk', async (t) => {
  const directory = createTempDirectory({
    'nodes.ecore': NODES,
    'rules.ocl': 'context Node inv named: name <> null',
    'm.xmi': buildNode('old'),
  });
  const workbench = await openWorkbench(t, ['.'], directory);
  await workbench.selectObject("Node 'old'");
  await workbench.setField('name', 'new');
  await assertText(t, workbench.getFigure('Object diagram'), /new : Node/);
  writeFileSync(join(directory, 'rules.ocl'), 'context Node inv unnamed: name = null');
  await workbench.page.reload();
  await assertText(t, workbench.getFinding('Node'), /Node 'new'/);
  await assertText(t, workbench.page.locator('.rule'), /^unnamed Node1 of 1 fails$/);
});

test('opening the metamodel that an error asks for completes the model', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({
    'tasks.ecore': buildEcore(
      'tasks',
      '<eClassifiers xsi:type="ecore:EClass" name="Task" eSuperTypes="../base/nodes.ecore#//Node"/>',
    ),
    'm.xmi': buildNode(
      'root',
      '<children xmlns:tasks="urn:tasks" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="tasks:Task"/>',
    ),
  });
  await assertText(t, workbench.page.locator('.lists .problem'), /nodes\.ecore.*together with this one/);
  await assertText(t, getFileRows(workbench), /^m\.xmi1 error×\ntasks\.ecore1 error×$/);
  await workbench.dropFiles({ 'nodes.ecore': NODES });
  await assertText(t, workbench.getVerdict(), /^Valid.* 2 objects/);
  await assertCount(t, getFileRows(workbench), 3);
});

test('a chosen directory keeps its paths, same-name files, hrefs and CRLF in the downloaded archive', async (t) => {
  const rules = 'context Node\r\ninv named: name <> null\r\n';
  const west = buildNode('west', '<!-- unchanged -->');
  const directory = createTempDirectory({
    'my model/nodes.ecore': NODES,
    'my model/rules.ocl': rules,
    'my model/a/m.xmi': EAST,
    'my model/b/m.xmi': west,
    'my model/notes.txt': 'Buy milk.',
    'my model/bin/m.xmi': west,
  });
  const workbench = await openWorkbench(t);
  const [chooser] = await Promise.all([
    workbench.page.waitForEvent('filechooser'),
    workbench.getButton('Choose a directory…').click(),
  ]);
  await chooser.setFiles(join(directory, 'my model'));
  await assertText(t, workbench.getVerdict(), /^Valid.* 2 objects/);
  await assertText(t, getFileRows(workbench), /^my model\/a\/m\.xmi.*\nmy model\/b\/m\.xmi.*\n.*ecore.*\n.*ocl.*$/);
  t.deepEqual(await workbench.downloadArchive(), {
    name: 'model.zip',
    files: { 'my model/a/m.xmi': EAST, 'my model/b/m.xmi': west },
  });
  await workbench.selectObject("Node 'east'");
  await workbench.setField('name', 'edited');
  const { files } = await workbench.downloadArchive();
  t.regex(files['my model/a/m.xmi'], /name="edited">\r\n *<next href="\.\.\/b\/m\.xmi#\/"\/>\r\n/);
  t.is(files['my model/b/m.xmi'], west);
  await workbench.getTab('rules.ocl').click();
  await workbench.getEditor('rules.ocl').fill('context Node\ninv any: true');
  t.is((await workbench.downloadFile('Download rules')).text, 'context Node\r\ninv any: true');
});

test('a dropped directory opens with its paths', async (t) => {
  const directory = createTempDirectory({ 'p/nodes.ecore': NODES, 'p/a/m.xmi': EAST, 'p/b/m.xmi': buildNode('west') });
  const workbench = await openWorkbench(t);
  await workbench.getButton('Choose files…').waitFor();
  const session = await workbench.page.context().newCDPSession(workbench.page);
  const data = { items: [], files: [join(directory, 'p')], dragOperationsMask: 1 };
  const sendDragEvent = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  for (const type of ['dragEnter', 'dragOver'] as const) await sendDragEvent(type);
  await workbench.page.locator('.drop').waitFor();
  // The first `dragOver` makes the overlay the drop target, and the second lets it accept the drop.
  for (const type of ['dragOver', 'dragOver', 'drop'] as const) await sendDragEvent(type);
  await assertText(t, getFileRows(workbench), /^p\/a\/m\.xmi.*\np\/b\/m\.xmi.*\np\/nodes\.ecore.*$/);
  await assertText(t, workbench.getVerdict(), /^Valid.* 2 objects/);
});

test('files opened without their directories keep their hrefs, and none with the same name is ignored', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'nodes.ecore': NODES, 'east.xmi': EAST, 'm.xmi': buildNode('west') });
  await workbench.selectObject("Node 'east'");
  await workbench.setField('name', 'edited');
  t.regex((await workbench.downloadArchive()).files['east.xmi'], /"edited">\s*<next href="\.\.\/b\/m\.xmi#\/"/);
  const directory = createTempDirectory({ 'a/n.xmi': buildNode('north'), 'b/n.xmi': buildNode('south') });
  const [chooser] = await Promise.all([
    workbench.page.waitForEvent('filechooser'),
    workbench.getButton('Open…').click(),
  ]);
  await chooser.setFiles([join(directory, 'a/n.xmi'), join(directory, 'b/n.xmi')]);
  await assertText(t, getAlert(workbench), /Several files are named n\.xmi/);
  await assertText(t, workbench.getVerdict(), /^Valid.* 4 objects/);
});

test('a mistake in model.json gets a message that names the file and the key', async (t) => {
  const workbench = await openWorkbench(t);
  const file = { name: 'bank.use', url: 'samples/bank/bank.use' };
  const cases = [
    ['{ "files": [', /not valid JSON/],
    [{ file: [] }, /The key 'file' is unknown/],
    [{}, /'files' must be an array, but is missing/],
    [{ files: [file, { name: 'a.soil' }] }, /'files\[1\]\.url' must be a non-empty string, but is missing/],
    [{ files: [file], options: { dialect: 'USE' } }, /'options\.dialect' must be one of .* but is "USE"/],
  ] as const;
  for (const [manifest, expectedError] of cases) {
    const body = typeof manifest === 'string' ? manifest : JSON.stringify(manifest);
    await workbench.page.route('**/model.json', (route) => route.fulfill({ body }));
    await workbench.page.reload();
    await assertText(t, getAlert(workbench), RegExp(`${expectedError.source}.*model\\.json`));
  }
});

test('a session stored in format version 1 is restored, and an unknown version is reported', async (t) => {
  const workbench = await openSample(t, 'Bank');
  await workbench.getVerdict().waitFor();
  const storeSession = (version: number) =>
    workbench.page.evaluate(
      async ([formatVersion, ecore, xmi]) => {
        const { sessionId } = JSON.parse(sessionStorage.getItem(`oclkit session ${location.pathname}`)!);
        const request = indexedDB.open('oclkit');
        await new Promise((resolve) => (request.onsuccess = resolve));
        const transaction = request.result.transaction('sessions', 'readwrite');
        const files = [
          { name: 'nodes.ecore', content: new Blob([ecore]) },
          { name: 'm.xmi', content: new Blob([xmi]) },
        ];
        const object = { id: 0, classKey: 'urn:nodes#nodes::Node', name: 'm.xmi#/', line: 1 };
        const work = {
          version: formatVersion,
          savedAt: Date.now(),
          documents: new Map([['new-rules.ocl', "context Node inv isOld: name = 'old'"]]),
          drafts: new Map(),
          edits: [{ edit: { kind: 'set', object, feature: 'name', text: 'new' }, fileNames: ['m.xmi'] }],
          downloaded: { edits: [], documents: new Map() },
        };
        transaction.objectStore('sessions').put({ files }, `${sessionId} project`);
        transaction.objectStore('sessions').put(work, `${sessionId} work`);
        await new Promise((resolve) => (transaction.oncomplete = resolve));
      },
      [version, NODES, buildNode('old')] as const,
    );
  await storeSession(1);
  await workbench.page.reload();
  await assertText(t, workbench.getFinding('Node'), /^Node 'new'/);
  await storeSession(99);
  await workbench.page.reload();
  await assertText(t, getAlert(workbench), /format version 99/);
});

test('an opened file replaces the rules that were typed under its name, after a confirmation', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'nodes.ecore': NODES, 'm.xmi': buildNode('root') });
  await workbench.getTab('new-rules.ocl').click();
  await workbench.getEditor('new-rules.ocl').fill('context Node inv typed: true');
  await assertText(t, workbench.getVerdict(), /^Valid\. 1 rule/);
  const message = answerDialog(workbench, 'accept');
  await workbench.dropFiles({ 'new-rules.ocl': 'context Node inv opened: false' });
  t.is(await message, 'Discard the text typed in new-rules.ocl?');
  await assertText(t, workbench.page.locator('.rule'), /^opened Node1 of 1 fails$/);
});

test('Ecore instances and USE objects that are open together download as separate files', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({
    'nodes.ecore': NODES,
    'm.xmi': buildNode('old'),
    'pets.use': 'model Pets\nclass Pet end',
  });
  await workbench.selectObject("Node 'old'");
  await workbench.setField('name', 'edited');
  await workbench.getTab('Model').click();
  await workbench.getButton('Pet 0').click();
  await workbench.getButton('New Pet').click();
  await workbench.getButton('Pet 1').waitFor();
  const { files } = await workbench.downloadArchive();
  t.deepEqual(Object.keys(files).sort(), ['m.xmi', 'model-state.soil']);
  t.regex(files['m.xmi'], /name="edited"/);
  t.notRegex(files['m.xmi'], /Pet/);
  t.regex(files['model-state.soil'], /Pet1/);
  t.notRegex(files['model-state.soil'], /edited/);
});

test('model.json may have a byte order mark and CRLF, and its names give relative archive paths', async (t) => {
  const workbench = await openWorkbench(t);
  const files = [
    { name: 'library.ecore', url: 'samples/library/library.ecore' },
    { name: '/data/a.xmi', url: 'samples/library/valid.xmi' },
    { name: '..\\..\\b.xmi', url: 'samples/library/valid.xmi' },
  ];
  const body = `\uFEFF${JSON.stringify({ files }, null, 2).replaceAll('\n', '\r\n')}`;
  await workbench.page.route('**/model.json', (route) => route.fulfill({ body }));
  await workbench.page.reload();
  t.deepEqual(Object.keys((await workbench.downloadArchive()).files), ['data/a.xmi', 'b.xmi']);
});
