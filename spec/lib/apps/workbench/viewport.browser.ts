import test, { type ExecutionContext } from 'ava';
import type { Locator } from 'playwright-core';
import { buildNetFiles, buildNode, buildToken, createArray, MOVE } from '../../../support/net.js';
import { assertCount, assertText, openWorkbench, waitUntil } from './workbench.js';

/** Returns the offset of the center of `element` from the center of its diagram's viewport, in half viewports. */
function getOffset(element: Locator): Promise<number[]> {
  return element.first().evaluate((node) => {
    const sheet = node.closest('.sheet')!;
    const [box, frame] = [node.getBoundingClientRect(), sheet.getBoundingClientRect()];
    return [
      (box.left + box.right - 2 * frame.left) / sheet.clientWidth - 1,
      (box.top + box.bottom - 2 * frame.top) / sheet.clientHeight - 1,
    ];
  });
}

async function assertInView(t: ExecutionContext, element: Locator, expected = true) {
  const isInView = async () => (await getOffset(element)).every((offset) => Math.abs(offset) < 1);
  t.is(await waitUntil(isInView, (value) => value === expected), expected);
}

test('a picked class scrolls into view, zooming keeps the center, dragging pans, and SVG is saved', async (t) => {
  const workbench = await openWorkbench(t);
  const { page } = workbench;
  const classes = createArray(30, (index) => `class Level${index} < ${index ? `Level${index - 1}` : 'Top'} end`);
  await workbench.dropFiles({ 'chain.use': ['model Chain class Top end', ...classes].join('\n') });
  const diagram = workbench.getFigure('Class diagram');
  const box = diagram.getByRole('button', { name: 'Level20' });
  await assertInView(t, box, false);
  await workbench.getRegion('Class').getByRole('button', { name: 'Level20' }).click();
  await assertInView(t, box);

  const pickedOffset = (await getOffset(box))[1];
  await workbench.getButton('Deselect the class').click();
  await box.hover();
  await page.mouse.down();
  const { x, y, width, height } = (await box.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2 - 60, { steps: 4 });
  await page.mouse.up();
  t.is(Math.round(y - (await box.boundingBox())!.y), 60);
  await assertCount(t, diagram.locator('.selected'), 0);
  const draggedOffset = (await getOffset(box))[1];
  t.true(draggedOffset < pickedOffset);
  await workbench.getButton('Zoom in').click();
  await waitUntil(
    () => box.boundingBox(),
    (zoomed) => zoomed!.width > width,
  );
  t.true(Math.abs((await getOffset(box))[1] - 1.25 * draggedOffset) < 0.01);
  await box.click();
  await assertText(t, diagram.locator('.selected'), /^Level20$/);

  const { name, text } = await workbench.downloadFile('Save as SVG');
  t.is(name, 'class-diagram.svg');
  const getAppearance = (element: Element) => [getComputedStyle(element).stroke, getComputedStyle(element).fill];
  const expectedAppearance = await box.locator('.outline').evaluate(getAppearance);
  await page.route('**/saved.svg', (route) => route.fulfill({ contentType: 'image/svg+xml', body: text }));
  await page.goto(new URL('saved.svg', page.url()).href);
  await assertCount(t, page.locator('svg text'), 31);
  t.deepEqual(await page.locator('.selected .outline').evaluate(getAppearance), expectedAppearance);
});

test('a picked step scrolls its state and its changes into view, and so does a picked object', async (t) => {
  const workbench = await openWorkbench(t);
  const nodes = createArray(30, (id) =>
    buildNode({ id, ...(id < 29 && { links: `//@nodes.${id + 1}` }) }, ...(id === 0 ? [buildToken(99)] : [])),
  );
  await workbench.dropFiles(buildNetFiles(nodes, MOVE));
  await workbench.getEditor('Property').fill('Exists Eventually nodes->last().tokens->notEmpty()');
  await workbench.getButton('Explore').click();
  const lastState = workbench.getFigure('State space').getByRole('button', { name: '29' });
  const lastNode = workbench.getFigure('State').locator('.box', { hasText: 'Node 28 :' });
  await assertInView(t, lastState, false);
  await assertInView(t, workbench.getFigure('State').locator('.box', { hasText: 'Node 0 :' }));
  await workbench.getButton(/^29\. move/).click();
  await assertInView(t, lastState);
  await assertInView(t, lastNode);

  await workbench.getTab('Objects').click();
  const object = workbench.getFigure('Object diagram').getByRole('button', { name: '29 : Node' });
  await assertInView(t, object, false);
  await workbench
    .getRegion('Object')
    .getByRole('button', { name: /^Node '29'/ })
    .click();
  await workbench.getField('Reach').selectOption('All that fit');
  await assertCount(t, workbench.getFigure('Object diagram').locator('.box'), 32);
  await assertInView(t, object);
});
