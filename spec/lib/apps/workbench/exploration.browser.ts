import test from 'ava';
import { buildNetFiles, buildNode, buildToken, COUNT, MOVE } from '../../../support/net.js';
import { assertCount, assertText, openWorkbench } from './workbench.js';

test('rules can be left out, an edited property makes the verdict stale, and steps name objects as boxes do', async (t) => {
  const workbench = await openWorkbench(t);
  const nodes = [buildNode({ id: 1, links: '//@nodes.1' }, buildToken(7), buildToken(7)), buildNode({ id: 2 })];
  const setCountRule = { ...COUNT, name: 'setCount', before: [], after: ['net.count = n'] };
  await workbench.dropFiles(buildNetFiles(nodes, MOVE, setCountRule));
  const [editor, trace] = [workbench.getEditor('Property'), workbench.getRegion('Trace')];
  const verdict = trace.locator('.verdict');
  await editor.fill('Always Globally nodes->first().tokens->notEmpty()');
  await editor.press('Enter');
  await assertText(t, workbench.page.locator('.views .problem'), /in Scope, as setCount\.n=VALUES, or leave the rule/);

  await workbench.getField('setCount').uncheck();
  await workbench.getField('setCount').press('Enter');
  await assertText(t, verdict, /^The property fails\. 3 states/);
  await assertText(
    t,
    trace.locator('.step').first(),
    /a = Node 1, b = Node 2, t = Token 7 #1.*Node 1\.tokens − Token 7 #1/,
  );
  const boxTitles = workbench.getFigure('State').locator('.title');
  const expectedTitles = /^Net : Net\nNode 1 : Node\nNode 2 : Node\nToken 7 #1 : Token\nToken 7 #2 : Token$/;
  await assertText(t, boxTitles, expectedTitles);
  await assertCount(t, workbench.getFigure('State').locator('.edge.added'), 1);
  await workbench.getFigure('State space').getByRole('button', { name: '0' }).click();
  await assertText(t, workbench.getFigure('State').locator('strong'), /^State 0$/);
  await assertCount(t, workbench.getFigure('State').locator('.edge.added'), 0);
  await assertText(t, boxTitles, expectedTitles);

  await editor.fill('Always Globally count = 0');
  await assertText(t, verdict, /^Stale: the property has changed/);
  await editor.press('Enter');
  await assertText(t, verdict, /^The property holds/);
  await workbench.getField('setCount').check();
  await assertText(t, verdict, /^Stale: the rules have changed/);
  await workbench.setField('Scope', 'setCount.n');
  await assertText(t, workbench.page.locator('.views .problem'), /'setCount\.n' must be NAME=VALUES/);
  await workbench.setField('Scope', 'setCount.n=0..1');
  await assertText(t, verdict, /^The property fails\. 6 states/);
});

const LOCKERS = `model Lockers
class Room
operations
  assign(number : Integer, person : Person) begin insert (self{number}, person) into Locker end
    pre free: person.room->isEmpty() and self.user[number]->isEmpty()
end
class Person end
association Locker between
  Room[*] role room qualifier (number : Integer)
  Person[*] role user
end
constraints
context Room inv hasOneUser: user->size() <= 1`;

test('SOIL operations are the rules without a Henshin file, and a broken invariant is shown with its calls', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles({ 'lockers.use': LOCKERS, 'start.soil': '!create gym : Room\n!create ada, bob : Person' });
  await workbench.getTab('State space').click();
  await assertText(t, workbench.page.getByRole('group', { name: 'Rules to apply' }), /^RulesRoom::assign$/);
  await workbench.setField('Scope', 'Integer=1..2');
  const [trace, state] = [workbench.getRegion('Trace'), workbench.getFigure('State')];
  await assertText(t, trace.locator('.verdict.bad'), /^Room::hasOneUser fails after 2 calls/);
  await assertText(t, trace.locator('.step code'), /^!gym\.assign\(1, ada\)\n!gym\.assign\(2, bob\)$/);
  await assertText(t, state.locator('.edge .label'), /^(Locker \[number = [12]\]\n?){2}$/);

  await workbench.getEditor('Property').fill('Exists Eventually ada.room->notEmpty()');
  await workbench.getButton('Explore').click();
  await assertText(t, trace, /The property holds.*1\. Room::assign.*with self = gym, number = 1, person = ada/);
  await assertText(t, state.locator('.edge.added .label'), /^Locker \[number = 1\]$/);
  await assertCount(t, state.locator('.box'), 3);
});
