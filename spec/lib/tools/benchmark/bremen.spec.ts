import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { parse } from 'yaml';
import { runBenchmark } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';
import {
  computeExpectedResults,
  formatTownsXmi,
  generateTowns,
  getStatePath,
  TOWN_COUNTS,
} from '../../../support/towns.js';

const BREMEN_DIRECTORY = join(PROJECT_ROOT, 'samples/benchmark');
const PAPER_CASE_COUNTS = { B1: 71, B2: 17, B3: 14, B4: 12, B5: 875, B6: 297, B7: 92 };
const readPart = (name: string) => parse(readFileSync(join(BREMEN_DIRECTORY, `${name}.yaml`), 'utf8'));

for (const [name, minCaseCount] of Object.entries(PAPER_CASE_COUNTS)) {
  test(`${name} of the Bremen benchmark passes, with at least the paper's ${minCaseCount} cases`, async (t) => {
    const { cases } = await runBenchmark(BREMEN_DIRECTORY, { parts: [name] });
    t.deepEqual(
      cases.filter(({ outcome }) => outcome !== 'passed'),
      [],
    );
    t.true(cases.length >= minCaseCount);
  });
}

test('bench exits with 1 and prints both values when an expected value is wrong', async (t) => {
  const directory = createTempDirectory();
  cpSync(BREMEN_DIRECTORY, directory, { recursive: true });
  const path = join(directory, 'B3.yaml');
  writeFileSync(path, readFileSync(path, 'utf8').replace('Set{cyd, dan}', 'Set{bob, dan}'));
  const { status, stdout } = await runOclkit(['bench', directory, '--part', 'B3']);
  t.is(status, 1);
  t.regex(stdout, /expected: Set\{bob, dan\} : Set\(Person\)\n +actual: +Set\{cyd, dan\}/);
});

test('B5 has 18 laws and 29 sources whose flag columns match their elements', (t) => {
  const { law, source } = readPart('B5').tables;
  t.deepEqual([law.length, source.length], [18, 29]);
  for (const { elements, ...columns } of source) {
    const values = JSON.parse(`[${elements}]`).map((i) => (i === null ? null : i < 4));
    const allKnown = !values.includes(null);
    t.deepEqual(columns, {
      allKnown,
      orKnown: allKnown || values.includes(true),
      andKnown: allKnown || values.includes(false),
    });
  }
});

test('the B8 states and expected values match the output of the town generator', (t) => {
  const worlds = TOWN_COUNTS.map(generateTowns);
  t.deepEqual(readPart('B8').tables.state, worlds.map(computeExpectedResults));
  for (const towns of worlds) t.true(readFileSync(getStatePath(towns.length), 'utf8') === formatTownsXmi(towns));
});

test('the expected primes in B8 match those computed in JavaScript', (t) => {
  const primes: number[] = [];
  for (let n = 2; n <= 2048; n++) if (primes.every((prime) => n % prime > 0)) primes.push(n);
  const { expect } = readPart('B8').cases.find(({ name }) => name.startsWith('primes'));
  t.deepEqual(expect.match(/\d+/g).map(Number), primes);
});
