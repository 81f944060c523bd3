import test from 'ava';
import { buildNetFiles, buildNode, buildToken, COUNT } from '../../../support/net.js';
import { assertCount, assertText, openSample, openWorkbench } from './workbench.js';

test('the state space view marks initial and final states and shows a clicked state', async (t) => {
  const workbench = await openSample(t, 'Pacman');
  const space = workbench.getFigure('State space');
  await assertCount(t, space.locator('.node'), 16);
  await assertText(t, space.locator('.node.initial'), /^0$/);
  await assertCount(t, space.locator('.node.final'), 4);
  await space.getByRole('button', { name: '12' }).click();
  await assertText(t, workbench.getFigure('State'), /pacman : Pacman.*State 12/);
});

test('a counterexample step draws added and deleted links in different colors', async (t) => {
  const workbench = await openSample(t, 'Pacman');
  await assertText(
    t,
    workbench.getRegion('Trace'),
    /The property fails.*1\. movePacman.*2\. movePacman.*3\. moveGhost/,
  );
  await assertCount(t, workbench.getFigure('State space').locator('.edge.trace'), 3);
  await workbench.getButton(/3\. moveGhost/).click();
  const state = workbench.getFigure('State');
  await assertText(t, workbench.getFigure('State space').locator('.selected'), /^8$/);
  await assertText(t, state.locator('.edge.added title'), /^blinky : Ghost → field1 : Field$/);
  await assertText(t, state.locator('.edge.deleted title'), /^blinky : Ghost → field3 : Field$/);
  const getEdgeColor = (edge: string) =>
    state.locator(`${edge} .line`).evaluate((line) => getComputedStyle(line).stroke);
  t.not(await getEdgeColor('.added'), await getEdgeColor('.deleted'));
});

test('Explore checks an edited property and reports a misspelled feature', async (t) => {
  const workbench = await openSample(t, 'Pacman');
  await workbench.getEditor('Property').fill('Exists Eventually pacman.on.treasure');
  await workbench.getButton('Explore').click();
  await assertText(t, workbench.getRegion('Trace'), /The property holds.*Witness/);
  await workbench.getEditor('Property').fill('Exists Eventually pacman.on.tresure');
  await workbench.getButton('Explore').click();
  await assertText(t, workbench.page.locator('.views .problem'), /Did you mean 'treasure'/);
});

test('a trace step marks created, deleted and changed objects', async (t) => {
  const workbench = await openWorkbench(t);
  const replaceTokenRule = {
    keep: ['a:Node'],
    before: ['t:Token', 'a.tokens -> t'],
    after: ['b:Hub', 'a.children -> b', 'a.on = true'],
  };
  await workbench.dropFiles(buildNetFiles([buildNode({ id: 1 }, buildToken(7))], replaceTokenRule));
  await workbench.getEditor('Property').fill('Always Globally Hub.allInstances()->isEmpty()');
  await workbench.getButton('Explore').click();
  const state = workbench.getFigure('State');
  await assertText(t, state.locator('.node.added'), /^new Hub 1 : Hub/);
  await assertText(t, state.locator('.node.deleted'), /^Token 7 : Token/);
  await assertText(t, state.locator('.node.changed'), /on = true/);
  await assertText(t, state.locator('.edge.added .label'), /^children$/);
  await assertText(t, state.locator('.edge.deleted .label'), /^tokens$/);
  await workbench.getButton('Counterexample from state 0').click();
  await assertText(t, state.locator('.node.absent'), /^new Hub 1 : Hub/);
  await assertCount(t, state.locator('.node.deleted'), 0);
});

test('Explore stops on an infinite state space once the property is decided', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles(buildNetFiles([], COUNT));
  await workbench.getEditor('Property').fill('Always Globally count < 12000');
  await workbench.getButton('Explore').click();
  await assertText(t, workbench.getRegion('Trace').locator('.verdict'), /fails\. 12,00\d states.*left unexplored/);
  await assertText(t, workbench.getFigure('State').locator('.node.changed'), /count = 1$/);
  await assertText(t, workbench.getFigure('State space'), /of 12,00\d states/);
});

test('a running exploration shows its state count and can be cancelled', async (t) => {
  const workbench = await openWorkbench(t);
  await workbench.dropFiles(buildNetFiles([], COUNT));
  await workbench
    .getEditor('Property')
    .fill("Always Globally Sequence{1..10000}->forAll(n | (n + count).toString() <> '')");
  await workbench.getButton('Explore').click();
  await assertText(t, workbench.page.locator('.notice'), /Exploring: [\d,]+ states/);
  await workbench.getButton('Cancel').click();
  await assertText(t, workbench.page.locator('.views .problem'), /Cancelled/);
});
