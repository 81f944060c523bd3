import test from 'ava';
import { assertCount, assertText, openSample } from './workbench.js';

test('diagrams draw a ternary association class as a diamond with a dashed line to its box', async (t) => {
  const workbench = await openSample(t, 'Exams');
  await assertCount(t, workbench.getFigure('Object diagram').locator('.diamond'), 3);
  await workbench.getTab('Classes').click();
  const diagram = workbench.getFigure('Class diagram');
  await assertCount(t, diagram.locator('.diamond'), 1);
  await assertCount(t, diagram.locator('.dashed'), 1);
  await assertText(t, diagram.locator('.edge'), /examinee \*\nexaminer \*\nrecorder 0\.\.1/);
});

test('diagrams show qualifiers on the class and qualifier values on the links', async (t) => {
  const workbench = await openSample(t, 'Bank');
  await assertText(t, workbench.getFigure('Object diagram'), /Vault \[branch = '\w+', number = \d+\]/);
  await workbench.getTab('Classes').click();
  const diagram = workbench.getFigure('Class diagram');
  await assertText(t, diagram.getByRole('button', { name: 'Bank' }).locator('.qualifier'), /^number\nbranch, number$/);
  await assertCount(t, diagram.locator('.composite'), 1);
});

test('the object diagram keeps derived links when their intermediate classes are hidden', async (t) => {
  const workbench = await openSample(t, 'Network');
  const diagram = workbench.getFigure('Object diagram');
  await assertCount(t, diagram.locator('.box'), 27);
  await workbench.getTab('Model').click();
  for (const name of ['Layer1Interface', 'Layer1Link']) await workbench.getField(`Show ${name}`).uncheck();
  await assertCount(t, diagram.locator('.box'), 15);
  await assertText(t, diagram.locator('.dashed .label'), /^(\/neighbours\n?){4}$/);
  await workbench.getTab('Classes').click();
  await assertCount(t, workbench.getFigure('Class diagram').locator('.box'), 6);
});

test('the object diagram follows a selection made with the keyboard', async (t) => {
  const workbench = await openSample(t, 'Library');
  const diagram = workbench.getFigure('Object diagram');
  await assertCount(t, diagram.locator('.box'), 12);
  await diagram.getByRole('button', { name: 'Ann : Member' }).press('Enter');
  await assertText(t, diagram.locator('.selected'), /^Ann : Member/);
  await assertCount(t, diagram.locator('.box'), 4);
  await workbench.getField('Reach').selectOption('All that fit');
  await assertCount(t, diagram.locator('.box'), 12);
  await workbench.getTab('Objects').press('ArrowRight');
  await assertText(t, workbench.page.locator(':focus'), /^Classes$/);
  await assertText(t, workbench.getFigure('Class diagram'), /«enumeration»Audience/);
});

test('the theme follows the system color scheme until the user toggles it', async (t) => {
  const { page, getButton } = await openSample(t, 'Library');
  const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const lightColor = await getBackgroundColor();
  await page.emulateMedia({ colorScheme: 'dark' });
  t.not(await getBackgroundColor(), lightColor);
  await getButton('Switch between light and dark').click();
  t.is(await getBackgroundColor(), lightColor);
});
