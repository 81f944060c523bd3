import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import test from 'ava';
import schema from '../../../../config.schema.json' with { type: 'json' };
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { buildItem, createShopDirectory } from '../../../support/shop.js';

const RULES = "context Item inv cheap: price < 100 inv noSaw: name <> 'Saw'";
const DATA = {
  'data/north.xmi': buildInstance('Shop', buildItem('Saw', 100)),
  'data/south.xmi': buildInstance('Shop', buildItem('Axe', 1)),
};
const FILES = ['shop.ecore', '*.ocl', 'data/*.xmi'];

/** Returns a function that runs a command in a subdirectory of a project with `config`. */
function createProject(config: object | string) {
  const text = typeof config === 'string' ? config : JSON.stringify({ files: FILES, ...config });
  const { cwd } = createShopDirectory([], RULES, { ...DATA, 'oclkit.config.json': text });
  return (...args: string[]) => runOclkit(args, { cwd: join(cwd, 'data') });
}

test('commands take their files from the configuration above the working directory', async (t) => {
  const run = createProject({ files: [...FILES, '!**/south.xmi'] });
  t.regex((await run('validate')).stdout, /^ {2}north.xmi:2 .*Invalid: 2 violations/ms);
  t.is((await run('eval', 'Item.allInstances().name')).stdout, "Bag{'Saw'} : Bag(String)\n");
  t.regex((await run('metrics')).stdout, /Item::cheap/);
  t.regex((await run('validate', '--no-config')).stderr, /missing required argument/);
});

test('a named instance replaces those of the configuration, and a named metamodel all of its files', async (t) => {
  const run = createProject({ rules: { 'Item::cheap': 'warning' } });
  t.regex((await run('validate', 'south.xmi')).stdout, /^Valid. 2 rules ran on 2 objects/);
  t.regex((await run('validate', '../shop.ecore', 'n*.xmi')).stdout, /^Valid. No rule ran/);
});

test('the last matching pattern gives a rule its severity or turns it off', async (t) => {
  const { status, stdout } = await createProject({ rules: { '*': 'off', 'Item::ch*': 'warning' } })(
    'validate',
    '--format',
    'json',
  );
  t.is(status, 0);
  t.deepEqual(
    JSON.parse(stdout).violations.map(({ constraint, severity }) => [constraint, severity]),
    [['Item::cheap', 'warning']],
  );
});

for (const [title, config, message] of [
  [
    'an unknown key',
    '\ufeff{\r\n "rulez": {} }',
    /config.json:2:2: error: There is no key 'rulez'. Did you mean 'rules'\?/,
  ],
  ['a syntax error', '{ "files": [ }', /config.json:1:14: error: The file is not valid JSON/],
  ['a wrong type', { files: 'data' }, /'files' must be of type array, not string/],
  ['an unknown severity', { rules: { '*': 'warnign' } }, /Did you mean 'warning'\?/],
  [
    'an unmatched rule',
    { rules: { 'Item::cheep': 'off' } },
    /json:1:\d+: .*matches no rule. Did you mean 'Item::cheap'\?/,
  ],
  ['an unmatched glob', { files: ['*.uml'] }, /The pattern '\*.uml' matches no file/],
] as const) {
  test(`a configuration with ${title} is an error`, async (t) => {
    const { status, stderr } = await createProject(config)('validate');
    t.is(status, 2);
    t.regex(stderr, message);
  });
}

test('init writes a valid configuration that covers later files, and does not overwrite it', async (t) => {
  const project = createShopDirectory([], RULES, { ...DATA, 'data/pom.xml': '<project/>' });
  t.is((await runOclkit(['init'], project)).status, 0);
  const config = JSON.parse(readFileSync(join(project.cwd, 'oclkit.config.json'), 'utf8'));
  t.true(new Ajv().validate(schema, config));
  t.deepEqual(config.files, ['data/**/*.xmi', '*.ocl', '*.ecore', '*.xmi']);
  t.is((await runOclkit(['validate', '--update-baseline'], project)).status, 0);
  t.is((await runOclkit(['validate'], project)).status, 0);
  writeFileSync(join(project.cwd, 'data/west.xmi'), buildInstance('Shop', buildItem('Drill', 100)));
  t.regex((await runOclkit(['validate'], project)).stdout, /Drill.*Invalid: 1 violation\./s);
  t.is((await runOclkit(['init'], project)).status, 2);
});

test('the rules of the configuration apply to run, repl, metrics and compile', async (t) => {
  const cwd = createTempDirectory({
    'm.use': `model M class A attributes size : Integer operations grow() begin end end
      constraints context A inv big: size > 9 inv odd: size = 1 context A::grow() pre never: false`,
    'a.soil': "!new A('a')\n!a.size := 2\n!a.grow()\ncheck",
    'oclkit.config.json': JSON.stringify({
      files: ['m.use', 'a.soil'],
      rules: { 'A::big': 'warning', 'A::odd': 'off', '*::never': 'off' },
    }),
  });
  for (const command of ['validate', 'run', 'repl']) {
    const { status, stdout } = await runOclkit([command], { cwd, input: ':validate\n' });
    t.regex(stdout, /^Valid, with 1 warning. 1 rule ran/m, command);
    t.is(status, 0, command);
  }
  t.notRegex((await runOclkit(['metrics'], { cwd })).stdout, /A::odd/);
  await runOclkit(['compile', '--output', 'contracts.mjs'], { cwd });
  t.deepEqual(
    [...new Set(readFileSync(join(cwd, 'contracts.mjs'), 'utf8').match(/A::(big|odd|grow::never)/g))],
    ['A::big'],
  );
});

test('a condition with the level warning is reported, and neither stops its call nor fails the run', async (t) => {
  const runCommand = (command: string, level: string) => {
    const cwd = createTempDirectory({
      'm.use': `model M class A attributes size : Integer operations grow() begin self.size := 3 end end
        constraints context A inv grown: size = 3 context A::grow() pre before: false post after: false`,
      'a.soil': "!new A('a')\n!a.grow()",
      'oclkit.config.json': JSON.stringify({ files: ['m.use', 'a.soil'], rules: { 'A::grow::*': level } }),
    });
    return runOclkit([command], { cwd });
  };
  const validation = await runCommand('validate', 'warning');
  t.regex(validation.stdout, /^Valid, with 2 warnings/m);
  t.is(validation.status, 0);
  const run = await runCommand('run', 'warning');
  t.regex(run.stdout, /^warning A::grow::before.*^warning A::grow::after/ms);
  t.is(run.status, 0);
  t.is((await runCommand('run', 'error')).status, 1);
});

test('the baseline and --ignore apply to the conditions that fail in a script', async (t) => {
  const script = "!new A('a')\n!new A('b')\n!a.grow()\n";
  const cwd = createTempDirectory({
    'm.use': 'model M class A operations grow() begin end pre never: false end constraints context A inv: true',
    'scripts/a.soil': script,
    'oclkit.config.json': JSON.stringify({ files: ['m.use', 'scripts'], baseline: 'baseline.json' }),
  });
  await runOclkit(['validate', '--update-baseline'], { cwd });
  const validate = (...args: string[]) => runOclkit(['validate', ...args], { cwd: join(cwd, 'scripts') });
  t.regex((await validate()).stdout, /^Valid.*1 finding suppressed, 0 stale/m);
  writeFileSync(join(cwd, 'scripts/a.soil'), `\n${script}!b.grow()`);
  t.regex((await validate()).stdout, /a\.soil:5 +A 'b'.*Invalid: 1 violation\./s);
  t.is((await validate('--ignore', '*::never')).status, 0);
});

test('JUnit has the counts of the baseline as properties', async (t) => {
  const run = createProject({ baseline: 'baseline.json' });
  await run('validate', '--update-baseline');
  t.regex(
    (await run('validate', '--format', 'junit')).stdout,
    /<properties><property name="suppressed" value="2"\/><property name="stale" value="0"\/><\/properties>/,
  );
});
