import { join } from 'node:path';
import test from 'ava';
import { load, open, type Model } from '../../lib/index.js';
import { createTempDirectory } from '../support/directories.js';
import {
  buildAnnotation,
  buildEAttribute,
  buildEClass,
  buildEPackage,
  buildEReference,
} from '../support/ecore-text.js';
import { evaluateToText } from '../support/graph.js';
import { buildXmlAnnotation } from '../support/schema.js';

const CHILDREN = { containment: true, upperBound: -1 };
const buildElementForm = (name: string, details = {}) =>
  buildXmlAnnotation({ kind: 'element', name, namespace: 'urn:m', ...details });
const buildAttributeForm = (name: string, details = {}) => buildXmlAnnotation({ kind: 'attribute', name, ...details });
const buildClassForm = (name: string, kind = 'elementOnly') => buildXmlAnnotation({ name, kind });
const ID = buildEAttribute('id', 'EString', { iD: true }, buildAttributeForm('id'));
const saveToText = async (model: Model): Promise<string> => [...(await model.serialize('out.xml'))].join('');

const FLOW = {
  name: 'flow.ecore',
  text: buildEPackage(
    buildEClass(
      'DocumentRoot',
      {},
      buildClassForm(''),
      buildEReference('flow', 'Flow', { containment: true }, buildElementForm('flow')),
      buildEReference('call', 'Call', { containment: true }, buildElementForm('call', { affiliation: 'urn:m#step' })),
    ),
    buildEClass(
      'Flow',
      {},
      buildClassForm('tFlow'),
      buildEAttribute('targetNamespace', 'EString', {}, buildAttributeForm('targetNamespace')),
      buildEReference('imports', 'Import', CHILDREN, buildElementForm('import')),
      buildEReference('steps', 'Step', CHILDREN, buildElementForm('step')),
      buildEReference('notes', 'Note', CHILDREN, buildElementForm('note')),
    ),
    buildEClass(
      'Import',
      {},
      buildClassForm('tImport'),
      ...['namespace', 'location'].map((name) => buildEAttribute(name, 'EString')),
    ),
    buildEClass(
      'Step',
      {},
      buildClassForm('tStep'),
      ID,
      buildEAttribute('done', 'EBoolean', {}, buildAttributeForm('done')),
      buildEAttribute('any', 'EFeatureMapEntry', { upperBound: -1 }, buildXmlAnnotation({ kind: 'elementWildcard' })),
    ),
    buildEClass(
      'Call',
      { eSuperTypes: '#//Step' },
      buildClassForm('tCall'),
      buildEReference('callee', 'Step', {}, buildAttributeForm('callee')),
    ),
    buildEClass(
      'Note',
      {},
      buildClassForm('tNote', 'simple'),
      buildEAttribute('text', 'EString', {}, buildXmlAnnotation({ kind: 'simple', name: ':0' })),
    ),
  ).replace('nsURI="urn:m"', 'nsURI="urn:m-XMI"'),
};
const buildFlow = (content: string, namespace = 'urn:own') =>
  `<flow xmlns="urn:m" xmlns:own="urn:own" xmlns:lib="urn:lib" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" targetNamespace="${namespace}">${content}</flow>`;
const loadFlow = (content: string) => load([FLOW, { name: 'a.flow', text: buildFlow(content) }]);

test('a qualified name resolves in the target namespace, or else is an unresolved reference, and is saved as written', async (t) => {
  const calls = ['a', 'own:a', 'lib:a', 'gone'].map((callee) => `<call callee="${callee}"/>`);
  const model = await loadFlow(`<step id="a"/>${calls.join('')}`);
  t.is(
    evaluateToText(model, 'steps->selectByKind(Call)->collect(callee <> null)', '//@flow'),
    'Sequence{true, true, false, false}',
  );
  t.deepEqual(
    model.validate().structural.map(({ kind }) => kind),
    ['unresolved-reference', 'unresolved-reference'],
  );
  t.deepEqual((await saveToText(model)).match(/<call .*>/g), calls);
});

test('a qualified name resolves in an imported file, also if its prefix is rebound', async (t) => {
  const directory = createTempDirectory({
    'a.flow': buildFlow(
      '<import namespace="urn:lib" location="b.flow"/><call id="c" xmlns:own="urn:lib" callee="own:b"/>',
    ),
    'b.flow': buildFlow('<step id="b"/>', 'urn:lib'),
  });
  const model = await load([FLOW, join(directory, 'a.flow')]);
  t.is(evaluateToText(model, 'callee.id', 'c'), "'b'");
  t.regex(await saveToText(model), /xmlns:own_1="urn:lib"[^]*callee="own_1:b"/);
});

test('wildcard elements give one warning per file', async (t) => {
  const { warnings } = (await loadFlow(`<step>${'<lib:style/>'.repeat(200)}</step>`)).validate();
  t.deepEqual(
    warnings.map(({ message }) => message),
    ['Wildcard content is kept, but not checked (200 in all): <lib:style>'],
  );
});

test('serialize preserves the namespace, element order, explicit defaults and an xsi:type without a class', async (t) => {
  const children = ['<note xsi:type="tShortNote">a</note>', '<call done="false"/>', '<step/>'];
  const saved = await saveToText(await loadFlow(children.join('')));
  t.deepEqual(
    saved
      .split('\n')
      .slice(2, 5)
      .map((line) => line.trim()),
    children,
  );
  t.regex(saved, /<flow .*xmlns="urn:m"/);
  t.notRegex(saved, /-XMI|xmi:version/);
});

test('an unknown xsi:type is an error for an element with complex content', async (t) => {
  const { errors } = await open([FLOW, { name: 'a.flow', text: buildFlow('<step xsi:type="tCal"/>') }]);
  t.regex(errors[0].message, /no class 'tCal'/);
});

const buildWrapperForm = (name: string, featureWrapperElement: boolean, classifierNameSuffix = '') =>
  buildElementForm(name) +
  buildAnnotation('http:///org/eclipse/sphinx/emf/serialization/XMLPersistenceMappingExtendedMetaData', {
    wrapperName: name,
    featureWrapperElement,
    classifierElement: true,
    classifierNameSuffix,
  });
const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';
const LIST = {
  name: 'list.ecore',
  text: buildEPackage(
    buildEClass(
      'Item',
      {},
      buildClassForm('ITEM'),
      ID,
      buildEAttribute(
        'language',
        'LangType',
        { eType: `ecore:EDataType ${XML_NAMESPACE}#//LangType` },
        buildAttributeForm('lang', { namespace: XML_NAMESPACE }),
      ),
      buildEReference('items', 'Item', CHILDREN, buildWrapperForm('ITEMS', true)),
      buildEReference('next', 'Item', { resolveProxies: false }, buildWrapperForm('NEXT', false, '-REF')),
      buildEReference(
        'extra',
        'EObject',
        { ...CHILDREN, eType: 'ecore:EClass http://www.eclipse.org/emf/2002/Ecore#//EObject' },
        buildXmlAnnotation({ kind: 'elementWildcard' }),
      ),
    ),
  ),
};

test('wrapper elements, wildcard references and xml:lang are loaded and saved', async (t) => {
  const content =
    '<ITEMS><ITEM id="a"><NEXT><ITEM-REF>b</ITEM-REF></NEXT></ITEM><ITEM id="b"><ITEMS/></ITEM></ITEMS><v:p href="x">a<v:b>c</v:b></v:p>';
  const model = await load([
    LIST,
    { name: 'a.xml', text: `<ITEM xmlns="urn:m" xmlns:v="urn:v" xml:lang="de">${content}</ITEM>` },
  ]);
  t.is(
    evaluateToText(model, 'Sequence{language, items->first().next.id, extra->size()}', '/'),
    "Sequence{'de', 'b', 1}",
  );
  t.true((await saveToText(model)).replace(/\n */g, '').endsWith(`xml:lang="de">${content}</ITEM>`));
});
