import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';

const cwd = createTempDirectory({
  'm.use': `model M
class Lamp attributes level : Integer init : 0
operations brighten() begin self.level := self.level + 1 end
end
constraints context Lamp inv dim: level < 2`,
  'door.use': `model M
class Door operations lock() begin end
statemachines psm Life states start : initial  ajar  locked transitions start -> ajar { create }  ajar -> locked { lock() } end
end`,
  'state.ocl': 'context Door inv closed: self.oclIsInState(locked)',
  'locked.soil': "!new Door('d')\n!d.lock()",
  'valid.soil': "!new Lamp('a')\n!a.brighten()\n?a.level\ncheck",
  'invalid.soil': "!new Lamp('a')\n!a.level := 2\ncheck",
});

test('run prints queries, and exits with 1 if a check fails', async (t) => {
  const valid = await runOclkit(['run', 'm.use', 'valid.soil'], { cwd });
  t.is(valid.status, 0);
  t.regex(valid.stdout, /^\? a\.level\n1 : Integer\n/);
  const invalid = await runOclkit(['run', 'm.use', 'invalid.soil'], { cwd });
  t.is(invalid.status, 1);
  t.regex(invalid.stdout, /Lamp::dim/);
});

test("the REPL takes the commands of USE's shell", async (t) => {
  const input = "!new Lamp('a')\n!a.brighten()\n?a.level\nundo\na.level";
  t.like(await runOclkit(['repl', 'm.use'], { cwd, input }), { status: 0, stdout: '1 : Integer\n0 : Integer\n' });
});

test('a saved script restores the state of a state machine', async (t) => {
  t.like(await runOclkit(['convert', 'door.use', 'locked.soil', '--output', 'x.soil'], { cwd }), { status: 0 });
  const { stdout } = await runOclkit(['repl', 'door.use', 'x.soil'], { cwd, input: '?d.oclIsInState(locked)' });
  t.is(stdout, 'true : Boolean\n');
});

test('validate --each lists the conditions of every script', async (t) => {
  const { stdout } = await runOclkit(['validate', 'door.use', '--each', 'locked.soil', '--format', 'json'], { cwd });
  t.deepEqual(JSON.parse(stdout).conditions, [{ kind: 'transition', name: 'Door::lock::transition', holds: true }]);
});

test('saving as XMI is refused if it would lose the state of a state machine', async (t) => {
  const { status, stderr } = await runOclkit(['convert', 'door.use', 'locked.soil', '--output', 'x.xmi'], { cwd });
  t.is(status, 2);
  t.regex(stderr, /d has left the first state of 'Life'/);
});

test('find leaves a state machine in its first state, and refuses a rule that reads it', async (t) => {
  t.like(await runOclkit(['find', 'door.use', '--output', 'found.soil'], { cwd }), { status: 0 });
  const { status, stderr } = await runOclkit(['find', 'door.use', 'state.ocl'], { cwd });
  t.is(status, 2);
  t.regex(stderr, /cannot choose the state of Life/);
});
