import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load, open } from '../../lib/index.js';
import { createTempDirectory } from '../support/directories.js';
import { buildEClass, buildEPackage, buildInstance } from '../support/ecore-text.js';
import { evaluateToText, formatLoadErrors, GRAPH, loadGraph } from '../support/graph.js';

const createNestedElements = (name: string, depth: number) => `<${name}>`.repeat(depth) + `</${name}>`.repeat(depth);
const createDoctype = (declarations: string) => `<!DOCTYPE root [${declarations}]>\n`;

const EXPONENTIAL_ENTITIES = Array.from(
  { length: 12 },
  (_, n) => `<!ENTITY e${n} "${n ? `&e${n - 1};`.repeat(10) : 'ha'}">`,
).join('');

for (const [description, declarations, message] of [
  ['exponentially expanding', `${EXPONENTIAL_ENTITIES}<!ENTITY it "&e11;">`, /expand to more than/],
  ['external', '<!ENTITY it SYSTEM "graph.ecore">', /External entities are never read/],
  ['cyclic', '<!ENTITY it "&it;">', /contains itself/],
] as const) {
  test(`the instance and Ecore readers reject an entity that is ${description}`, async (t) => {
    t.regex(
      await formatLoadErrors(createDoctype(declarations) + buildInstance('Node', '<only name="&it;"/>')),
      message,
    );
    const text = createDoctype(declarations) + buildEPackage('<eClassifiers xsi:type="ecore:EClass" name="&it;"/>');
    t.regex((await open([{ name: 'm.ecore', text }])).errors[0].message, message);
  });
}

test('load expands nested internal entities', async (t) => {
  const model = await loadGraph(
    createDoctype('<!ENTITY a "x&#33;"><!ENTITY b "&a;&a;">') + buildInstance('Node', '<only name="&b;"/>'),
  );
  t.is(evaluateToText(model, 'name', '//@only'), "'x!x!'");
});

test('load reads a containment tree of depth 5,000', async (t) => {
  const model = await loadGraph(buildInstance('Node', createNestedElements('children', 5000)));
  t.is(evaluateToText(model, 'Node.allInstances()->any(children->isEmpty())'), `g.xmi#/${'/@children.0'.repeat(5000)}`);
});

test('open reports an error for 100,000 nested elements', async (t) => {
  t.regex(await formatLoadErrors(buildInstance('Node', createNestedElements('children', 100_000))), /nested more than/);
  const { errors } = await open([
    { name: 'm.ecore', text: buildEPackage(createNestedElements('eSubpackages', 100_000)) },
  ]);
  t.regex(errors[0].message, /nested more than/);
});

test('open reports an error for 1,000 namespaces in scope', async (t) => {
  const declarations = Array.from({ length: 1000 }, (_, n) => `xmlns:p${n}="urn:${n}"`).join(' ');
  t.regex(await formatLoadErrors(buildInstance('Node', `<only ${declarations}/>`)), /namespaces are in scope/);
});

test('open reports a containment cycle between two files', async (t) => {
  const other = { name: 'h.xmi', text: buildInstance('Node', '<only href="g.xmi#/"/>') };
  t.regex(await formatLoadErrors(buildInstance('Node', '<only href="h.xmi#/"/>'), other), /would then contain itself/);
});

test('an href to a URL or a directory is an unresolved reference', async (t) => {
  const text = buildInstance('Node', '<likes href="https://model.invalid/g.xmi#/"/>', '<next href="sub#/"/>');
  const directory = createTempDirectory({ 'g.xmi': text, 'sub/empty': '' });
  const { structural } = (await load([GRAPH, join(directory, 'g.xmi')])).validate();
  t.like(structural, [{ kind: 'unresolved-reference' }, { kind: 'unresolved-reference' }]);
});

test('load treats __proto__ and constructor as ordinary names', async (t) => {
  const model = await load([
    { name: 'm.ecore', text: buildEPackage(buildEClass('__proto__', {}), buildEClass('constructor', {})) },
    { name: 'i.xmi', text: buildInstance('__proto__') },
  ]);
  t.is(evaluateToText(model, "_'__proto__'.allInstances()->size()"), '1');
  t.regex(
    await formatLoadErrors(buildInstance('Node', '<constructor/>', '<only __proto__="x"/>')),
    /'constructor'[^]*'__proto__'/,
  );
});

test('open returns a model or errors with a file for mutated input, and never throws', async (t) => {
  const validDocument = buildInstance(
    'Node',
    '<children xmi:id="a" likes="b //@only" size="1"><tags>x</tags></children>',
    '<only code="b"><next href="#a"/></only>',
  );
  const editsArbitrary = fc.array(
    fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', '<', '"', '&', '#', '/', '@', '.9', ':', ' ', 'Node')),
    { maxLength: 3 },
  );
  const applyEdits = (text: string, edits: [number, number, string][]) =>
    edits.reduce(
      (mutant, [offset, length, replacement]) =>
        mutant.slice(0, offset % mutant.length) + replacement + mutant.slice((offset % mutant.length) + length),
      text,
    );
  await fc.assert(
    fc.asyncProperty(editsArbitrary, editsArbitrary, async (metamodelEdits, instanceEdits) => {
      const files = [
        { name: 'm.ecore', text: applyEdits(GRAPH.text, metamodelEdits) },
        { name: 'g.xmi', text: applyEdits(validDocument, instanceEdits) },
      ];
      t.true((await open(files)).validate().errors.every(({ file }) => file !== undefined));
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 150) },
  );
});
