import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { PROJECT_ROOT } from '../../../support/directories.js';

test('--version prints the version in package.json', async (t) => {
  const { version } = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8'));
  t.like(await runOclkit(['--version']), { status: 0, stdout: `${version}\n` });
});

test('--help includes examples for every command', async (t) => {
  const commands = (await runOclkit(['--help'])).stdout.split('Examples:')[0].match(/(?<=^ {2})\w+/gm)!;
  t.true(commands.includes('validate'));
  for (const name of commands.filter((command) => command !== 'help')) {
    const { status, stdout } = await runOclkit([name, '--help']);
    t.is(status, 0);
    t.regex(stdout, new RegExp(`Examples:\n  oclkit ${name}`));
    t.notRegex(stdout, /^ {2}--output/m, '--output must have the short form -o.');
  }
});

const USAGE_ERRORS: [string[], RegExp][] = [
  [[], /^Usage: oclkit/],
  [['valdate'], /Did you mean validate/],
  [['validate'], /missing required argument 'files'/],
  [['validate', 'a', '--format', 'html'], /text, json, sarif, junit/],
  [['validate', 'a', '--limit', 'many'], /whole number/],
  [['validate', 'a', '--timeout', '0'], /above 0/],
  [['validate', 'a', '--map', 'nowhere'], /URI=PATH/],
  [['eval'], /give an expression, or --batch/],
  [['eval', 'samples/library/library.ecore', '1'], /give the expression first/],
  [['eval', '--batch', 'missing.jsonl'], /^missing.jsonl: error: The file cannot be read: no such file/],
];

for (const [args, message] of USAGE_ERRORS) {
  test(`oclkit ${args.join(' ')} exits with 2 and prints the usage error`, async (t) => {
    const { status, stdout, stderr } = await runOclkit(args);
    t.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    t.regex(stderr, message);
  });
}
