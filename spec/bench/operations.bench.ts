// Scripts with 10,000 and 100,000 operation calls, each with a precondition and a postcondition, and one with
// 10,000 expressions that differ in their literals.
import assert from 'node:assert/strict';
import { load } from '../../lib/index.js';
import { measureTasks } from './measure.js';

const MODEL = `model Counters
class Counter
attributes total : Integer init : 0
operations
  add(amount : Integer) begin self.total := self.total + amount end
    pre positive: amount > 0
    post added: total = total@pre + amount
end`;

for (const callCount of [10_000, 100_000]) {
  const files = [
    { name: 'counters.use', text: MODEL },
    { name: 'calls.soil', text: `!new Counter('c')\n${'!c.add(1)\n'.repeat(callCount)}` },
  ];
  const runScript = async (): Promise<void> => assert.equal((await load(files)).evaluate('c.total').value, callCount);
  await measureTasks({ [`${callCount} calls`]: runScript }, { iterations: 3 });
}

const assignments = Array.from({ length: 10_000 }, (_, index) => `!c.total := c.total.min(0) + ${index}\n`);
const assignmentFiles = [
  { name: 'counters.use', text: MODEL },
  { name: 'assignments.soil', text: `!new Counter('c')\n${assignments.join('')}` },
];
const runAssignments = async (): Promise<void> =>
  assert.equal((await load(assignmentFiles)).evaluate('c.total').value, 9999);
await measureTasks({ '10000 assignments': runAssignments }, { iterations: 3 });
