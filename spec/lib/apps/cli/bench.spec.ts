import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { XMLParser } from 'fast-xml-parser';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { FLEET_FILES } from '../../../support/fleet.js';

const PASSING_AND_FAILING_CASES = `cases:
  - { name: right, query: 1, expect: 1 }
  - { name: "<wrong> \\e[2J", query: 1, expect: 2 }
`;

test('bench reports a failed case in text, JSON and JUnit and exits with 1', async (t) => {
  const cwd = createTempDirectory({ 'a.yaml': PASSING_AND_FAILING_CASES });
  const runs = await Promise.all(
    ['text', 'json', 'junit'].map((format) => runOclkit(['bench', '.', '--format', format], { cwd })),
  );
  const [text, json, junit] = runs.map(({ stdout }) => stdout);
  t.deepEqual(
    runs.map(({ status }) => status),
    [1, 1, 1],
  );
  t.true(text.includes('failed a <wrong> \\u001b[2J  a.yaml:3'));
  t.like(JSON.parse(json), {
    parts: [{ name: 'a', cases: 2, passed: 1 }],
    cases: [{ outcome: 'passed' }, { expected: '2', actual: '1' }],
  });
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(junit);
  t.like(testsuites, { tests: '2', failures: '1' });
});

test('bench exits with 2 for a malformed case or a timeout', async (t) => {
  const slowCase = "cases: [{ query: 'Sequence{1..100000000000}->exists(n | n < 0)', expect: false }]";
  const cwd = createTempDirectory({ 'a.yaml': 'cases:\n  - query: 1\n', 'b.yaml': slowCase });
  const malformed = await runOclkit(['bench', '.', '--format', 'json'], { cwd });
  t.is(malformed.status, 2);
  t.like(JSON.parse(malformed.stdout), { errors: [{ file: 'a.yaml', line: 2 }] });
  const slow = await runOclkit(['bench', '.', '--part', 'b', '--timeout', '0.05'], { cwd });
  t.is(slow.status, 2);
  t.regex(slow.stdout, /stopped after/);
});

test('bench --output exits with 2 instead of overwriting a part or one of its files', async (t) => {
  const cwd = createTempDirectory({
    'a.yaml': `files: m.use\n${PASSING_AND_FAILING_CASES}`,
    'b.yaml': PASSING_AND_FAILING_CASES,
    'm.use': 'model M',
  });
  for (const output of ['b.yaml', 'm.use']) {
    const { status, stderr } = await runOclkit(['bench', '.', '--part=a', '--output', output], { cwd });
    t.is(status, 2);
    t.regex(stderr, /would be lost/);
  }
});

test('bench --compare reports newly failing, missing and slower cases', async (t) => {
  const timedQuery =
    "query: 'Sequence{1..100000}->collect(n | n.toString())->asSet()->size()', expect: 100000, timed: true";
  const cwd = createTempDirectory({
    'a.yaml': `cases: [{ name: broken, query: 1, expect: 2 }, { name: slower, ${timedQuery} }, { name: faster, ${timedQuery} }]`,
    'b.yaml': PASSING_AND_FAILING_CASES,
  });
  const createBaselineCase = (name: string, medianMs?: number) => ({
    part: 'a',
    name,
    outcome: 'passed',
    timing: medianMs && { medianMs, spreadMs: 0 },
  });
  // A baseline median of -1e6 ms makes the case 'slower' count as slower than its baseline, however much the measured
  // times vary.
  const cases = [
    createBaselineCase('broken'),
    createBaselineCase('gone'),
    createBaselineCase('slower', -1e6),
    createBaselineCase('faster', 1e6),
    { ...createBaselineCase('right'), part: 'b' },
  ];
  writeFileSync(join(cwd, 'earlier.json'), JSON.stringify({ cases }));
  const { stdout } = await runOclkit(
    ['bench', '.', '--part=a', '--time=0', '--compare=earlier.json', '--format=json'],
    {
      cwd,
    },
  );
  t.deepEqual(
    JSON.parse(stdout).regressions.map(({ name, kind }) => `${name}: ${kind}`),
    ['broken: no longer passes', 'gone: missing', 'slower: slower'],
  );
});

test('bench --compare accepts a report from --output and exits with 2 for other JSON', async (t) => {
  const cwd = createTempDirectory({ 'a.yaml': 'cases: [{ query: 1, expect: 1 }]', 'other.json': '{"cases": [null]}' });
  await runOclkit(['bench', '.', '--format=json', '--output=earlier.json'], { cwd });
  const unchanged = await runOclkit(['bench', '.', '--compare=earlier.json'], { cwd });
  t.is(unchanged.status, 0);
  t.regex(unchanged.stdout, /1 of 1 case passed\. 0 regressions\./);
  writeFileSync(join(cwd, 'a.yaml'), 'cases: [{ query: 2, expect: 2 }]');
  t.like(await runOclkit(['bench', '.', '--compare=earlier.json'], { cwd }), { status: 1 });
  t.like(await runOclkit(['bench', '.', '--compare=other.json'], { cwd }), { status: 2 });
});

test('bench reports each kind of case that needs a missing value as an error, unless a plugin supplies it', async (t) => {
  const cwd = createTempDirectory({
    ...FLEET_FILES,
    'rules.ocl': 'context Truck::canCarry(tons : Integer) pre fits: tons <= spare pre positive: tons > 0',
    'plugin.mjs': "export default { features: { 'Truck::spare': (self) => 20 - self.cargo } };",
    'a.yaml': `files: [fleet.ecore, fleet.xmi, rules.ocl]
cases:
  - { query: spare, self: idle, expect: 20 }
  - { invariant: spare >= 0, context: Truck, violations: 0 }
  - { call: canCarry(1), self: idle, pre: [fleet.xmi], violations: [] }
`,
  });
  const runBench = async (...args: string[]) => {
    const { status, stdout } = await runOclkit(['bench', '.', '--format', 'json', ...args], { cwd });
    return { status, cases: JSON.parse(stdout).cases as { outcome: string; message: string }[] };
  };
  const incomplete = await runBench();
  t.like(incomplete, { status: 2, cases: Array(3).fill({ outcome: 'error' }) });
  for (const { message } of incomplete.cases) t.regex(message, /Truck::spare.* derived and transient/);
  t.like(await runBench('--plugin', 'plugin.mjs'), { status: 0, cases: Array(3).fill({ outcome: 'passed' }) });
});
