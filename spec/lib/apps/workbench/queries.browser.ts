import test from 'ava';
import { assertCount, assertText, openSample } from './workbench.js';

const SLOW_QUERY = 'Sequence{1..1000000}->forAll(a | Sequence{1..1000000}->forAll(b | (a * b).toString().size() > 0))';

test('a query result keeps the spaces of strings and links the objects inside tuples and collections', async (t) => {
  const workbench = await openSample(t, 'Library');
  const [editor, result] = [workbench.getEditor('Query'), workbench.getResult()];
  await editor.fill("'a   b'");
  await assertText(t, result, /^String'a/);
  t.is(await result.locator('code').innerText(), "'a   b'");

  await editor.fill("Sequence{Tuple{text = '\\u00001\\u0000', found = Set{Member.allInstances()->any(name = 'Ann')}}}");
  await assertText(t, result.locator('code'), /^Sequence\{Tuple\{found = Set\{Member 'Ann'\}, text = '.+'\}\}$/);
  await assertCount(t, result.getByRole('button'), 1);
  await result.getByRole('button').click();
  await assertText(t, workbench.getRegion('Object').locator('h3'), /^Member 'Ann'$/);

  await editor.fill('Sequence{1..3000}->collectNested(n | Set{self})');
  await assertText(t, result.locator('code'), /^Sequence\{(Set\{Member 'Ann'\}, )+[^M]*(Member 'Ann'\}?,? ?)?…$/);
});

test('typing replaces a running query, and Cancel stops only the running request', async (t) => {
  const workbench = await openSample(t, 'Pacman');
  const { page } = workbench;
  await assertText(t, workbench.getRegion('Trace'), /The property fails/);
  await workbench.getTab('Objects').click();
  await assertCount(t, workbench.getFigure('Object diagram').locator('.box'), 7);
  const startSlowQuery = async () => {
    await assertCount(t, page.locator('.notice'), 0);
    await workbench.getEditor('Query').fill(SLOW_QUERY);
    await assertCount(t, workbench.getButton('Cancel'), 1);
  };
  await startSlowQuery();
  await workbench.getEditor('Query').fill('6 * 7');
  await assertText(t, workbench.getResult(), /^Integer42$/);

  await startSlowQuery();
  await workbench.getTab('Classes').click();
  await assertText(t, workbench.getFigure('Class diagram'), /Drawing…/);
  await workbench.getButton('Cancel').click();
  await assertText(t, workbench.getResult(), /^Cancelled/);
  await assertText(t, workbench.getFigure('Class diagram').locator('.title'), /Pacman/);
  await assertCount(t, page.locator('.problem'), 1);
  await workbench.getTab('State space').click();
  await workbench.getFigure('State space').getByRole('button', { name: '12' }).click();
  await assertText(t, workbench.getFigure('State'), /pacman : Pacman.*State 12/);
  await assertCount(t, page.locator('.views .problem'), 0);
});
