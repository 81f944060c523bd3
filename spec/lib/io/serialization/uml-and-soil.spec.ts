import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load, type Model } from '../../../../lib/index.js';
import { serialize } from '../../../../lib/io/formats/serialize.js';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { GRAPH, loadGraph } from '../../../support/graph.js';
import { buildPackagedElement, buildProperty, buildUmlModel } from '../../../support/uml-text.js';
import { formatStructuralViolations, loadUseModel } from '../../../support/use-text.js';
import { getCore } from '../../../../lib/model/model-core.js';

const serializeToString = (model: Model, name: string) => [...serialize(getCore(model).workspace, name)].join('');
const listViolations = (model: Model) =>
  model
    .validate()
    .violations.map(({ constraint, object }) => `${constraint} ${object}`)
    .sort();

for (const [sample, ...scripts] of [
  ['exam', 'term'],
  ['bank', 'accounts'],
  ['network', 'campus', 'miscabled'],
]) {
  test(`serialize round-trips the ${sample} sample through UML XMI`, async (t) => {
    const model = await load(
      [`${sample}.use`, ...scripts.map((name) => `${name}.soil`)].map((file) => `samples/${sample}/${file}`),
    );
    const text = serializeToString(model, 'out.uml');
    const reloaded = await load([{ name: 'in.uml', text }]);
    t.is(serializeToString(reloaded, 'out.uml'), text);
    t.is(serializeToString(reloaded, 'out.soil'), serializeToString(model, 'out.soil'));
    t.deepEqual(listViolations(reloaded), listViolations(model));
    t.is(reloaded.validate().valid, sample !== 'network');
  });
}

test('serialize preserves random values, link order and excess links in SOIL and UML', async (t) => {
  const definitions = `class P attributes s : String r : Real end
    association Both between P[*] role left ordered P[*] role right ordered end
    association One between P[0..1] role before P[0..1] role after end`;
  const pairs = fc.uniqueArray(fc.tuple(fc.nat(3), fc.nat(3)), { selector: String });
  const text = fc.string({ unit: fc.constantFrom(...`'"\\<&\n é😀!`, '--', '/*') });
  await fc.assert(
    fc.asyncProperty(pairs, text, fc.double({ noNaN: true, min: 1e-9, max: 1e30 }), async (links, s, r) => {
      const script = [
        `!create p0, p1, p2, p3 : P; p0.s := '${s.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}'; p0.r := ${r.toExponential()}`,
        ...links.map(([a, b]) => `!insert (p${a}, p${b}) into Both; insert (p${a}, p${b}) into One`),
      ];
      const model = await loadUseModel(definitions, script.join('\n'));
      const query = 'Sequence{p0, p1, p2, p3}->collect(Tuple{s = s, r = r, left = left, right = right})';
      const listStructuralViolations = (candidate: Model) =>
        formatStructuralViolations(candidate)
          .map((violation) => violation.replace(/\(.*\)/, ''))
          .sort();
      for (const reloaded of [
        await loadUseModel(definitions, serializeToString(model, 'out.soil')),
        await load([{ name: 'in.uml', text: serializeToString(model, 'out.uml') }]),
      ]) {
        t.is(reloaded.evaluate(query).text, model.evaluate(query).text);
        t.is(reloaded.evaluate('p0.s').value, s);
        t.deepEqual(listStructuralViolations(reloaded), listStructuralViolations(model));
      }
    }),
    { seed: 5, numRuns: 20 },
  );
});

test('serialize and diff respect the order of an ordered association class end', async (t) => {
  const definitions = `class P end associationclass Job between P[*] role boss P[*] role staff ordered end
    associationclass Temp < Job between P[*] role boss P[*] role staff ordered end`;
  const loadWithJobs = (...jobs: string[]) =>
    loadUseModel(definitions, ['!create a, b, c, d : P', ...jobs.map((job) => `!new ${job}`)].join('\n'));
  const jobs = ["Job('j') between (a, b)", "Temp('k') between (a, c)", "Job('l') between (a, d)"];
  const model = await loadWithJobs(...jobs);
  for (const reloaded of [
    await loadUseModel(definitions, serializeToString(model, 'out.soil')),
    await load([{ name: 'in.uml', text: serializeToString(model, 'out.uml') }]),
  ]) {
    t.is(reloaded.evaluate('a.Job::staff').text, 'OrderedSet{b, c, d}');
  }
  t.regex(String((await loadWithJobs(...jobs.reverse())).diff(model)), /staff from \[P 'b', P 'c', P 'd'\] to \[P 'd'/);
});

test('a SOIL script applies init values, and serialize preserves an explicit null that overrides one', async (t) => {
  const rules = { name: 'r.ocl', text: "context Node::name : String init: 'new'" };
  const runScript = (text: string) => load([GRAPH, rules, { name: 's.soil', text }]);
  const model = await runScript('!create a, b : Node; b.name := null');
  for (const candidate of [model, await runScript(serializeToString(model, 'out.soil'))]) {
    t.deepEqual(candidate.evaluate('Sequence{a.name, b.name}').value, ['new', null]);
  }
});

test('serialize to SOIL warns about a dropped xmi:uuid and throws for an xmi:Extension', async (t) => {
  const warnings: string[] = [];
  await (
    await loadGraph(buildInstance('Node', '<only xmi:uuid="u"/>'))
  ).serialize('s.soil', ({ message }) => warnings.push(message));
  t.regex(warnings.join(), /xmi:uuid/);
  const wrapped = `<xmi:XMI xmlns:xmi="http://www.omg.org/XMI"><xmi:Extension/>${buildInstance('Node')}</xmi:XMI>`;
  await t.throwsAsync((await loadGraph(wrapped)).serialize('s.soil'), { message: /extensions inside g.xmi/ });
});

test('serialize to UML throws for a nested collection type or a multiplicity with gaps', async (t) => {
  const getSerializationError = async (definitions: string) => {
    const model = await loadUseModel(definitions);
    return t.throws(() => serializeToString(model, 'out.uml')).message;
  };
  t.regex(
    await getSerializationError('class A attributes grid : Set(Set(Integer)) end'),
    /m.use:2:\d+: .* 'grid'.* Set\(Set\(Integer\)\)/,
  );
  t.regex(
    await getSerializationError('class A end association R between A[1, 3] role odd A[*] end'),
    /multiplicity of 'odd'/,
  );
});

test('convert writes a state that references its UML model and never overwrites that model', async (t) => {
  const text = buildUmlModel(
    buildPackagedElement(
      'Class',
      'A',
      {},
      buildProperty('ownedAttribute', 'A.inner', 'A[0..1]', { aggregation: 'composite' }),
    ),
  );
  const cwd = createTempDirectory({ 'm.uml': text, 's.soil': '!create x, y : A; insert (y, x) into A_inner_A' });
  t.is((await runOclkit(['convert', 'm.uml', 's.soil', '--output', 'state.uml'], { cwd })).status, 0);
  t.is((await load([join(cwd, 'm.uml'), join(cwd, 'state.uml')])).evaluate('x.inner').text, 'y');
  await runOclkit(['convert', 'm.uml', '--output', 'copy.uml'], { cwd });
  t.is(readFileSync(join(cwd, 'copy.uml'), 'utf8'), text);
  t.is((await runOclkit(['convert', 'm.uml', 's.soil', '--output', 'm.uml'], { cwd })).status, 2);
  t.is(readFileSync(join(cwd, 'm.uml'), 'utf8'), text);
});

test('serialize to UML writes an integer above 32 bits as a LiteralString', async (t) => {
  const model = await loadUseModel('class P attributes n : Integer end', '!create a : P\n!a.n := 2147483648');
  const text = serializeToString(model, 'out.uml');
  t.regex(text, /"uml:LiteralString" value="2147483648"/);
  t.is((await load([{ name: 'in.uml', text }])).evaluate('a.n').value, 2 ** 31);
});
