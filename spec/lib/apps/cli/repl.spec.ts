import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildStaffXmi, STAFF, STAFF_METAMODEL } from '../../../support/staff.js';

const cwd = createTempDirectory({ 'm.ecore': STAFF_METAMODEL, 'firm.xmi': buildStaffXmi(STAFF) });
const runRepl = (...lines: string[]) => runOclkit(['repl', 'm.ecore', 'firm.xmi'], { cwd, input: lines.join('\n') });

test('repl keeps :self across :reload and accepts multi-line input', async (t) => {
  const result = await runRepl(
    ':self Cy',
    'if age > 25',
    'then 1',
    'else age endif',
    ':self boss',
    ':reload',
    'name',
    ':quit',
    '1',
  );
  t.deepEqual(result, { status: 0, stdout: "20 : Integer\n'Bob' : String\n", stderr: '' });
});

test('repl continues after an error and exits with 2', async (t) => {
  const { status, stdout, stderr } = await runRepl('1 +', '', ':selff', ':validate', '2 *');
  t.is(status, 2);
  t.regex(stderr, /the text ends[^]*Did you mean ':self'[^]*the text ends/);
  t.regex(stdout, /4 objects/);
});
