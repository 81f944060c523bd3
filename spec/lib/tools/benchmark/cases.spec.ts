import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { OclError, runBenchmark } from '../../../../lib/index.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';

const getSamplePaths = (...names: string[]) => names.map((name) => join(PROJECT_ROOT, 'samples', name));
const LIBRARY = getSamplePaths('library/library.ecore', 'library/invalid.xmi');

async function runCases(cases: object[], part: object = {}) {
  const namedCases = cases.map((testCase, index) => ({ name: `case ${index}`, ...testCase }));
  return (
    await runBenchmark(createTempDirectory({ 'part.yaml': stringify({ ...part, cases: namedCases }) }), { time: 1 })
  ).cases;
}
const getOutcomes = async (cases: object[], part?: object) =>
  (await runCases(cases, part)).map(({ outcome }) => outcome);
const createQueryCases = (pairs: string[][]) => pairs.map(([query, expect]) => ({ query, expect }));

test('runBenchmark passes an expected value written as any equivalent literal', async (t) => {
  const equivalentCases = createQueryCases([
    ['Set{Set{2, 1}, Set{}}', 'Set { Set{}, Set{1,2} }'],
    ["Tuple{a = 1, b = 'x, y}'}", "Tuple{b = 'x, y}', a = 1}"],
    ["Map{1 with 'é', 2 with null}", "Map{2 with Undefined, 1 with '\\u00e9'}"],
    ['3 / 2', '15.0e-1'],
    ['1 / 0', 'invalid'],
    ['Set{1}.oclType()', 'Bag{Integer}'],
  ]);
  t.deepEqual(await getOutcomes(equivalentCases), Array(equivalentCases.length).fill('passed'));
});

test('runBenchmark ignores the order of tuple type parts but not of map type arguments', async (t) => {
  const cases = ['Map(String, Tuple(b : String, a : Integer))', 'Map(Tuple(a : Integer, b : String), String)'].map(
    (type) => ({ query: "Map{'k' with Tuple{a = 1, b = 'x'}}", expect: "Map{'k' with Tuple{a = 1, b = 'x'}}", type }),
  );
  t.deepEqual(await getOutcomes(cases), ['passed', 'failed']);
});

test('runBenchmark reads a part with CR line endings', async (t) => {
  const text = stringify({ cases: [{ name: 'sum', query: '1 +\n2', expect: '3' }] }).replaceAll('\n', '\r');
  t.like((await runBenchmark(createTempDirectory({ 'part.yaml': text }))).cases, [{ outcome: 'passed' }]);
});

test('runBenchmark fails a value that differs in order, count, kind, type or precision', async (t) => {
  const unequalCases = [
    ...createQueryCases([
      ['Sequence{1, 2}', 'Sequence{2, 1}'],
      ['Bag{1, 1}', 'Bag{1}'],
      ['Set{1}', 'Bag{1}'],
      ['4 / 2', '2'],
      ['1 / 0', 'null'],
      ["'1'", '1'],
      ["'a'", 'a'],
      ["'a b'", "'ab'"],
      ['9007199254740993', '9007199254740992'],
    ]),
    { query: '1', expect: 1, type: 'Real' },
  ];
  t.deepEqual(await getOutcomes(unequalCases), Array(unequalCases.length).fill('failed'));
});

test('runBenchmark compares random Bags and Sequences like a JavaScript reference implementation', async (t) => {
  const list = fc.array(fc.integer({ min: -1, max: 1 }), { maxLength: 3 });
  const rows = fc.sample(fc.tuple(fc.constantFrom('Bag', 'Sequence'), list, list), { seed: 1, numRuns: 200 });
  const normalizeItems = (kind: string, items: number[]) => String(kind === 'Bag' ? items.toSorted() : items);
  t.deepEqual(
    await getOutcomes(createQueryCases(rows.map(([kind, a, b]) => [`${kind}{${a}}`, `${kind}{${b}}`]))),
    rows.map(([kind, a, b]) => (normalizeItems(kind, a) === normalizeItems(kind, b) ? 'passed' : 'failed')),
  );
});

test('runBenchmark matches an object by its fragment or its full URI', async (t) => {
  const objectNames = ['//@books.0', 'invalid.xmi#//@books.0', '//@books.1', 'Nobody'];
  const cases = objectNames.map((name) => ({ query: 'Set{self}', self: '//@books.0', expect: `Set{${name}}` }));
  t.deepEqual(await getOutcomes(cases, { files: LIBRARY }), ['passed', 'passed', 'failed', 'failed']);
});

test('runBenchmark passes a violations case only for the exact list or count', async (t) => {
  const cases = [['//@books.0'], 1, [], ['//@books.0', '//@books.1'], 2].flatMap((violations) => [
    { constraint: 'Book::enoughCopies', violations },
    { context: 'Book', invariant: 'onShelf >= 0', violations },
  ]);
  t.deepEqual(await getOutcomes(cases, { files: LIBRARY }), [...Array(4).fill('passed'), ...Array(6).fill('failed')]);
});

test('runBenchmark passes a refused case only if the error contains the because text', async (t) => {
  const cases = [
    { refused: '1.sise()', because: 'sise' },
    { refused: '1 +', because: 'sise' },
    { refused: '1 / 0', because: 'zero' },
    { refused: 'self.sise', self: 'nobody', because: 'nobody' },
  ];
  t.deepEqual(await getOutcomes(cases), ['passed', 'failed', 'failed', 'error']);
});

test('runBenchmark fails a call case whose violated conditions differ from the listed ones', async (t) => {
  const [model, single, married] = getSamplePaths(
    ...['model', '1-single', '2-married'].map((name) => `benchmark/civil-status/${name}.uml`),
  );
  const cases = ['ada.marry(bob)', 'ada.marry(cyd)', 'ada.elope()'].map((call) => ({
    call,
    pre: single,
    violations: [],
  }));
  t.deepEqual(await getOutcomes(cases, { files: [model, married] }), ['passed', 'failed', 'error']);
});

test('runBenchmark does not pass a case that has an error or no expected value', async (t) => {
  const results = await runCases(
    [
      { query: '1 +', expect: 1 },
      { constraint: 'Book::enoughCopys', violations: [] },
      { context: 'Book', invariant: 'title', violations: [] },
      { context: 'Book', invariant: 'false', violations: [], files: LIBRARY[0] },
      { query: '1', timed: true },
      { query: '1', expect: 2, timed: true },
    ],
    { files: LIBRARY },
  );
  t.deepEqual(
    results.map(({ outcome }) => outcome),
    ['error', 'error', 'error', 'error', 'unchecked', 'failed'],
  );
  t.regex(results[1].message!, /Did you mean 'Book::enoughCopies'/);
  t.true(results[4].timing!.runs >= 5);
  t.is(results[5].timing, undefined);
});

test('runBenchmark expands tables as a cross product and substitutes columns of preceding tables', async (t) => {
  const tables = {
    n: [1, 2],
    form: [
      { text: '$n', value: "'$n'" },
      { text: "'$$${n}0'", value: "'$$${n}0'" },
    ],
  };
  const results = await runCases([{ name: '$text', for: ['n', 'form'], query: '$text.toString()', expect: '$value' }], {
    tables,
  });
  t.deepEqual(
    results.map(({ name, outcome }) => `${name} ${outcome}`),
    ['1 passed', "'$10' passed", '2 passed', "'$20' passed"],
  );
});

const MALFORMED_CASES: [string, RegExp][] = [
  ['{ query: 1 }', /needs 'expect'/],
  ['{ query: 1, expcet: 1 }', /Did you mean 'expect'/],
  ['{ query: 1, expect: 1 + 0 }', /is a literal/],
  ['{ query: 1, expect: *one }', /No anchor/],
  ['{ query: 1, expect: }', /Text is expected/],
  ['{ query: 1, expect: 1, expect: 2 }', /unique/],
  ['{ query: 1, type: Integer, timed: true }', /needs 'expect'/],
  ['{ query: 1, expect: 1, violations: [] }', /no meaning/],
  ['{ query: 1, refused: 1 }', /just one of/],
  ['{ refused: 1 + }', /needs 'because'/],
  ['{ call: a.b(), violations: [] }', /needs 'pre'/],
  ['{ constraint: A::b, violations: none }', /a list/],
  ['{ query: 1, expect: "Set{1..3}" }', /is a literal/],
  ['{ query: 1, expect: 1+2 }', /is a literal/],
  ['{ query: 1, expect: "Tuple{a:Integer=1}" }', /is a literal/],
  ['{ query: 1, expect: 1, expect: 2 }', /unique\.$/m],
  ['{ query: 1, expect: 1, timed: yes }', /true or false/],
  ['{ query: 1, expect: 1, files: gone.xmi }', /no file/],
  ['{ query: $m, expect: 1, for: n }', /column 'm'/],
  ['{ query: 1, expect: 1, for: n }', /Two cases/],
  ['{ query: 1, expect: 1, for: m }', /no table/],
  ['{ query: 1, expect: 1, for: [n, n] }', /Two tables/],
  ['query: let a : Integer = 1 in a', /after '\|'/],
  [`{ query: 1, expect: "${'Set{'.repeat(20_000)}" }`, /is a literal/],
];

test('runBenchmark throws an OclError with the line of a malformed case', async (t) => {
  for (const [text, message] of MALFORMED_CASES) {
    const directory = createTempDirectory({
      'part.yaml': `tables: { n: [1, 2] }\ncases:\n  - { query: 0, expect: 0 }\n  - ${text}\n`,
    });
    const { problems } = await t.throwsAsync<typeof OclError>(runBenchmark(directory), {
      instanceOf: OclError,
      message,
    });
    t.is(problems[0].line, 4);
  }
});

test('runBenchmark throws an OclError when there are no cases to run', async (t) => {
  const assertRejected = (files: Record<string, string>, message: RegExp, parts?: string[]) =>
    t.throwsAsync(runBenchmark(createTempDirectory(files), { parts }), { instanceOf: OclError, message });
  await assertRejected({}, /no \.yaml file/);
  await assertRejected({ 'a.yaml': '' }, /key: value/);
  await assertRejected({ 'a.yaml': 'cases: []' }, /list of 'cases'/);
  await assertRejected({ 'a.yaml': 'tables: { n: [] }\ncases: [{ for: n, query: 1, expect: 1 }]' }, /no rows/);
  await assertRejected({ 'a.yaml': 'cases: []' }, /no part 'b'/, ['b']);
});

test('runBenchmark reads parts with a BOM, CRLF, UTF-16 and spaces in the path', async (t) => {
  const text = "\uFEFFcases:\r\n  - query: |\r\n      'é'\r\n      .size()\r\n    expect: 1\r\n";
  const directory = createTempDirectory({ 'my cases/a #1.yaml': text, 'my cases/b.yml': Buffer.from(text, 'utf16le') });
  const { parts } = await runBenchmark(join(directory, 'my cases'));
  t.like(parts, [
    { name: 'a #1', passed: 1 },
    { name: 'b', passed: 1 },
  ]);
});
