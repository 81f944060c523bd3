import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { explore, load } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';
import { buildNetFiles, COUNT } from '../../../support/net.js';

const getPacmanFiles = (rules: string) =>
  ['pacman.ecore', 'board.xmi', rules].map((file) => join(PROJECT_ROOT, 'samples/pacman', file));

const PAPER_PROPERTIES = [
  'Always Globally self.pacman.on.treasure implies (Always Next false)',
  'Always (let x = pacman.on in Exists Next x <> pacman.on) Unless (Always Next false)',
  'fields->select(treasure)->forAll(f | Exists Eventually f = pacman.on)',
];
const propertyArgs = PAPER_PROPERTIES.flatMap((formula) => ['--property', formula]);

test('explore finds a ghost move after the win as a counterexample for faulty.henshin', async (t) => {
  const { status, stdout } = await runOclkit([
    'explore',
    ...getPacmanFiles('faulty.henshin'),
    ...propertyArgs,
    '--format',
    'json',
  ]);
  const [gameOver, trapped, reachable] = JSON.parse(stdout).properties;
  t.deepEqual([status, gameOver.holds, trapped.holds, reachable.holds], [1, false, false, true]);
  const rules = [gameOver.cause.trace, gameOver.cause.causes[0].causes[1].trace].flatMap(({ steps }) =>
    steps.map(({ rule }: { rule: string }) => rule),
  );
  t.deepEqual(rules, ['movePacman', 'movePacman', 'moveGhost']);
});

test('explore verifies all three properties for repaired.henshin', async (t) => {
  const { status, stdout } = await runOclkit([
    'explore',
    ...getPacmanFiles('repaired.henshin'),
    ...propertyArgs,
    '--full',
  ]);
  t.is(status, 0);
  t.is(stdout.match(/^holds: /gm)!.length, 3);
  t.regex(stdout, /16 states, 36 transitions, 7 deadlocks\.\n$/);
});

test('explore returns properties that survive structuredClone and JSON serialization', async (t) => {
  const exploration = await explore(await load(getPacmanFiles('faulty.henshin')), { properties: PAPER_PROPERTIES });
  t.deepEqual(structuredClone(exploration).properties, JSON.parse(JSON.stringify(exploration)).properties);
});

test('explore --output writes the state space as DOT or JSON and a single state as XMI', async (t) => {
  const files = buildNetFiles([], { ...COUNT, name: 'a"b\\', conditions: ['n < 2'] });
  const cwd = createTempDirectory(files);
  const exploreToFile = async (file: string, ...args: string[]) => {
    t.is((await runOclkit(['explore', ...Object.keys(files), '--output', file, ...args], { cwd })).status, 0);
    return readFileSync(join(cwd, file), 'utf8');
  };
  t.true((await exploreToFile('space.dot')).includes('1 -> 2 [label="a\\"b\\\\"];'));
  const space = JSON.parse(await exploreToFile('space.json'));
  t.deepEqual(space.states[2], { id: 2, expanded: true, deadlock: true });
  t.deepEqual(space.transitions[0], { source: 0, rule: 'a"b\\', target: 1 });
  t.regex(await exploreToFile('two.xmi', '--state', '2'), /count="2"/);
});

test('explore reports unknown at --max-states, and an error for a missing rule or initial state', async (t) => {
  const files = buildNetFiles([], COUNT);
  const cwd = createTempDirectory(files);
  const runExplore = (...args: string[]) => runOclkit(['explore', ...args], { cwd });
  const limited = await runExplore(
    ...Object.keys(files),
    '--max-states',
    '50',
    '--property',
    'Always Globally count >= 0',
  );
  t.is(limited.status, 2);
  t.regex(limited.stdout, /^unknown: [^]*limit on states, after 50 states/);
  t.regex((await runExplore(...Object.keys(files), '--rule', 'cont')).stderr, /no rule 'cont'. Did you mean 'count'/);
  t.regex((await runExplore('m.ecore', 'net.xmi')).stderr, /no rules/);
  t.regex((await runExplore('m.ecore', 'rules.henshin')).stderr, /no initial state/);
});
