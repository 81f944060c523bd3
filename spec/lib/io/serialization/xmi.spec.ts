import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load, OclError, type Model } from '../../../../lib/index.js';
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
} from '../../../support/ecore-text.js';
import { evaluateToText, GRAPH, loadGraph } from '../../../support/graph.js';
import { MIXED_CONTENT, PARAGRAPH, SCHEMA } from '../../../support/schema.js';

async function runConvert(files: Record<string, string>, output: string, inputs = Object.keys(files)) {
  const cwd = createTempDirectory(files);
  const result = await runOclkit(['convert', ...inputs, '--output', output], { cwd });
  return { ...result, cwd, read: (path = output) => readFileSync(join(cwd, path), 'utf8') };
}

const graphFiles = { [GRAPH.name]: GRAPH.text };

test('convert round-trips random attribute values and references through XMI', async (t) => {
  const escapeXml = (text: string) => text.replace(/[&<>"\r\n\t]/g, (character) => `&#${character.charCodeAt(0)};`);
  const text = fc.string({ unit: fc.constantFrom(...'ab &<>"\'#/:%\n\r\té😀') });
  const node = fc.record({
    name: text,
    code: text,
    weight: fc.double(),
    long: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    tags: fc.uniqueArray(text),
    likes: fc.uniqueArray(fc.nat(29)),
    nil: fc.boolean(),
  });
  const children = fc.sample(node, { seed: 1, numRuns: 30 }).map(({ name, code, weight, long, tags, likes, nil }) => {
    const attributes = `name="${escapeXml(name)}" code="${escapeXml(code)}" weight="${weight}" long="${long}"`;
    const content =
      tags.map((tag) => `<tags>${escapeXml(tag)}</tags>`).join('') + (nil ? '<note xsi:nil="true"/>' : '');
    return `<children ${attributes} likes="${likes.map((n) => `//@children.${n}`).join(' ')}">${content}</children>`;
  });
  const original = buildInstance('Node', ...children);
  const { read } = await runConvert({ ...graphFiles, 'g.xmi': original }, 'out.xmi');
  const queryContent = (model: Model) =>
    evaluateToText(
      model,
      'children->collectNested(Sequence{name, code, note, weight, long, tags, likes.long, likedBy.long})',
      '/',
    );
  t.is(queryContent(await loadGraph(read())), queryContent(await loadGraph(original)));
});

test('convert preserves xmi:id, xmi:uuid, explicit defaults and xmi:Extension', async (t) => {
  const extension = '<xmi:Extension extender="draw"><d:at xmlns:d="urn:d" x="1">a &amp; b</d:at></xmi:Extension>';
  const only = buildElement('only', { 'xmi:id': 'o', 'xmi:uuid': 'u-1', size: 0 }, extension);
  const { read } = await runConvert({ ...graphFiles, 'g.xmi': buildInstance('Node', only) }, 'out.xmi');
  for (const expected of ['xmi:id="o"', 'xmi:uuid="u-1"', 'size="0"', extension])
    t.true(read().includes(expected), expected);
});

test('serialize keeps comments and processing instructions before the element that follows them', async (t) => {
  const parts = ['<tags>a</tags>', '<!-- second -->', '<tags>b</tags>', '<!-- of x -->', '<children name="x"/>'];
  const text = `<!-- licence -->\n${buildInstance('Node', ...parts, '<?tool on?>', '<children name="y"/>', '<!-- last -->')}<!-- end -->`;
  const extractNodeOrder = async (model: Model) =>
    [...(await model.serialize('g.xmi'))]
      .join('')
      .match(/<[!?].*|>\w<|"\w"/g)!
      .slice(1)
      .join('');
  const model = await loadGraph(text);
  t.is(
    await extractNodeOrder(model),
    '<!-- licence -->>a<<!-- second -->>b<<!-- of x -->"x"<?tool on?>"y"<!-- last --><!-- end -->',
  );
  t.regex(
    await extractNodeOrder(model.edit((draft) => draft.object('/').children.reverse())),
    /<\?tool on\?>"y"<!-- of x -->"x"/,
  );

  const commented = `<!-- a\r\nb -->\r\n${GRAPH.text.replace('<eClassifiers', '<!-- nodes -->$&')}`;
  const { read } = await runConvert({ [GRAPH.name]: commented }, 'copy.ecore');
  t.regex(read(), /\n<!-- a\nb -->\n<ecore:EPackage .*\n {2}<!-- nodes -->\n {2}<eClassifiers/);
});

test('convert preserves decimal scale and date offset from XMI through SOIL to XMI', async (t) => {
  const only = buildElement(
    'only',
    { price: '1.50', born: '2020-03-01' },
    buildElement('only', { born: '2020-03-01T12:00+01:00' }),
  );
  const { read } = await runConvert({ ...graphFiles, 'g.xmi': buildInstance('Node', only) }, 'out.soil');
  const convertedBack = await runConvert({ ...graphFiles, 'g.soil': read() }, 'out.xmi');
  t.regex(convertedBack.read(), /price="1.50" born="2020-03-01">\s*<only [^>]*born="2020-03-01T12:00:00.000\+0100"/);
});

test('an edit to a referenced document makes serialize throw and is written by serializeEach', async (t) => {
  const directory = createTempDirectory({
    ...graphFiles,
    'g.xmi': buildInstance('Node', '<next href="h.xmi#/"/>'),
    'h.xmi': buildInstance('Node'),
  });
  const model = await load([GRAPH.name, 'g.xmi'].map((name) => join(directory, name)));
  const edited = model.edit((draft) => draft.object('/').likes.push(draft.object('/').next));
  await t.throwsAsync(edited.serialize('out.xmi'), { message: /changed this file too/ });
  const [, other] = await edited.serializeEach();
  t.regex(other.path, /h\.xmi$/);
  t.regex([...other.text].join(''), /<likedBy href="g.xmi#\/"/);
});

test('convert preserves mixed text, feature map order and substitution group elements', async (t) => {
  const { read } = await runConvert({ [SCHEMA.name]: SCHEMA.text, 'p.xml': PARAGRAPH.text }, 'out.xml');
  t.true(read().includes(`>${MIXED_CONTENT}</m:p>`));
});

test('convert writes references as IDREFs or URIs according to ExtendedMetaData', async (t) => {
  const createXmlAnnotation = (kind: string, name: string) =>
    buildAnnotation('http:///org/eclipse/emf/ecore/util/ExtendedMetaData', { kind, name });
  const [many, idRefs] = [{ upperBound: -1 }, { upperBound: -1, resolveProxies: false }];
  const metamodel = buildEPackage(
    buildEClass(
      'Node',
      {},
      buildEAttribute('id', 'EString', { iD: true }, createXmlAnnotation('attribute', 'id')),
      buildEReference('to', 'Node', idRefs, createXmlAnnotation('attribute', 'to')),
      buildEReference('uri', 'Node', {}, createXmlAnnotation('attribute', 'uri')),
      buildEReference('near', 'Node', idRefs, createXmlAnnotation('element', 'near')),
      buildEReference('far', 'Node', many, createXmlAnnotation('element', 'far')),
      buildEReference('nodes', 'Node', { ...many, containment: true }, createXmlAnnotation('element', 'node')),
    ),
  );
  const node = '<node id="a" to="a a2" uri="#a"><near>a2</near><far>#a</far><far>gone.xml#z</far></node>';
  const { read } = await runConvert(
    { 'm.ecore': metamodel, 'n.xml': buildInstance('Node', node, '<node id="a2"/>') },
    'out.xml',
  );
  t.is(/<node id="a".*<\/node>/.exec(read().replace(/\n */g, ''))![0], node);
});

test('convert rebases resolved and unresolved hrefs on the output path', async (t) => {
  const main = buildInstance('Node', '<next href="h.xmi#/"/>', '<likes href="gone.xmi#x"/>');
  const files = { ...graphFiles, 'in/g.xmi': main, 'in/h.xmi': buildInstance('Leaf') };
  const { read } = await runConvert(files, 'out.xmi', [GRAPH.name, 'in/g.xmi']);
  t.regex(read(), /<next xsi:type="m:Leaf" href="in\/h.xmi#\/"\/>\s*<likes href="in\/gone.xmi#x"\/>/);
});

test('convert writes documents with a duplicate xmi:id to a directory but not to one file', async (t) => {
  const createDocument = (targetPath: string) =>
    buildInstance('Node', `<only xmi:id="x"><next href="${targetPath}#x"/></only>`);
  const files = { ...graphFiles, 'g.xmi': createDocument('sub/h.xmi'), 'sub/h.xmi': createDocument('../g.xmi') };
  const failedRun = await runConvert(files, 'out.xmi');
  t.is(failedRun.status, 2);
  t.regex(failedRun.stderr, /both use the id 'x'/);
  t.false(existsSync(join(failedRun.cwd, 'out.xmi')));
  const { read } = await runConvert(files, 'out/');
  t.regex(read('out/sub/h.xmi'), /href="\.\.\/g.xmi#x"/);
});

test('convert writes an .ecore file that loads as a metamodel', async (t) => {
  const { read } = await runConvert(graphFiles, 'copy.ecore');
  t.regex(read(), /eType="ecore:EDataType http:\/\/www.eclipse.org\/emf\/2002\/Ecore#\/\/EString"/);
  t.is(
    evaluateToText(await load([{ name: 'copy.ecore', text: read() }]), 'eOpposite.name', '//Node/likes'),
    "'likedBy'",
  );
});

test('convert writes a containment tree of depth 5,000', async (t) => {
  const { read } = await runConvert(
    { ...graphFiles, 'g.xmi': buildInstance('Node', '<only>'.repeat(5000) + '</only>'.repeat(5000)) },
    'out.xmi',
  );
  t.is(evaluateToText(await loadGraph(read()), 'Node.allInstances()->size()'), '5001');
});

test('serialize round-trips a model after random edits', async (t) => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const nodes = names.map((name, n) => `<children ${n % 2 ? `xmi:id="${name}"` : `code="${name}"`} name="${name}"/>`);
  const initialModel = await loadGraph(buildInstance('Node', ...nodes));
  const name = fc.constantFrom(...names);
  const step = fc.tuple(
    fc.constantFrom('next', 'only', 'parent', 'likes', 'keyed', 'note', 'size', 'new', 'destroy'),
    name,
    name,
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
      let model = initialModel;
      for (const [index, [action, objectName, targetName]] of steps.entries()) {
        try {
          model = model.edit((draft) => {
            const [object, target] = [draft.object(objectName), draft.object(targetName)];
            if (action === 'destroy') draft.destroy(object);
            else if (action === 'new') object.next = draft.create('Leaf', { name: `new${index}` });
            else if (action === 'note') object.note = null;
            else if (action === 'size') object.size = 0;
            else object[action] = action === 'likes' || action === 'keyed' ? [target] : target;
          });
        } catch (error) {
          // Expected if the object has been destroyed or the edit would create a containment cycle.
          if (!(error instanceof OclError)) throw error;
        }
      }
      const saved = await initialModel.withInstances([
        { name: 'g.xmi', text: [...(await model.serialize('g.xmi'))].join('') },
      ]);
      const content =
        'Node.allInstances()->collectNested(Sequence{name, note, oclContainer().oclAsType(Node)?.name, next?.name, only?.name, children.name, keyed.name, likes.name, likedBy.name})';
      t.deepEqual(saved.errors, []);
      t.is(evaluateToText(saved, content), evaluateToText(model, content));
    }),
    { seed: 1, numRuns: 60 },
  );
});
