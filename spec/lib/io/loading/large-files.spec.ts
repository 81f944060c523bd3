// The files in these tests are large enough for the built CLI to parse them in a worker thread.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { GRAPH, loadGraph } from '../../../support/graph.js';

const CHILD_COUNT = 9000;
const formatChild = (n: number) =>
  `  <children xmi:id="_${n}" name="${'x'.repeat(1000)}" size="${n}" next="_${(n + 1) % CHILD_COUNT}"><tags>é&amp;\n </tags></children>`;
const children = Array.from({ length: CHILD_COUNT }, (_, n) => formatChild(n));

function runEval(expression: string, ...extraChildren: string[]) {
  const cwd = createTempDirectory({
    [GRAPH.name]: GRAPH.text,
    'g.xmi': buildInstance('Node', ...children, ...extraChildren),
  });
  return runOclkit(['eval', expression, GRAPH.name, 'g.xmi', '--self', '/'], { cwd });
}

test('eval reads the attributes, references and text of a file parsed in a worker thread', async (t) => {
  const { stdout } = await runEval("children->select(next.size = size + 1 and tags->first() = 'é&\\n ')->size()");
  t.is(stdout, `${CHILD_COUNT - 1} : Integer\n`);
});

test('eval reports the locations of errors in a file parsed in a worker thread', async (t) => {
  const { status, stderr } = await runEval('1', '  <only size="x">');
  t.is(status, 2);
  t.regex(
    stderr,
    new RegExp(`g.xmi:${2 * CHILD_COUNT + 2}:3: .*'x' is not a value[^]*g.xmi:${2 * CHILD_COUNT + 3}:.*does not match`),
  );
});

const CONTENTS = [
  '<tags>a</tags>',
  '<tags>b &lt; c</tags>',
  '<tags>\u{1F600}</tags>',
  '<tags></tags>',
  '<tags>\n  </tags>',
  '<tags>a\r\nb</tags>',
  '<tags><![CDATA[<d>]]></tags>',
  '<tags>e<!-- inside -->f</tags>',
  '<!-- before -->',
  '<?target data?>',
  '<children name="g" weight="1.5"/>',
  `<children\r\n name='h'  note="i&#10;j" ></children>`,
  '<children><name>k</name></children>',
  '<xmi:Extension>\n <tags>l</tags>\n </xmi:Extension>',
  '\n    ',
];

test('a file parsed in a worker thread is saved like the same text parsed in the main thread', async (t) => {
  const samples = fc.sample(fc.array(fc.constantFrom(...CONTENTS), { maxLength: 8 }), { seed: 1, numRuns: 12_000 });
  const elements = samples.map(
    (contents, n) => `<children name="${'x'.repeat(700)}${n}">${contents.join('')}</children>`,
  );
  const text = buildInstance('Node', ...elements);
  const cwd = createTempDirectory({ [GRAPH.name]: GRAPH.text, 'g.xmi': text });
  const { status } = await runOclkit(['convert', GRAPH.name, 'g.xmi', '--output', 'out.xmi'], { cwd });
  const expected = [...(await (await loadGraph(text)).serialize('out.xmi'))].join('').split('\n');
  const actual = readFileSync(join(cwd, 'out.xmi'), 'utf8').split('\n');
  t.is(status, 0);
  t.is(actual.length, expected.length);
  t.is(
    actual.find((line, index) => line !== expected[index]),
    undefined,
  );
});
