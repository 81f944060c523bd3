import test from 'ava';
import { startUiServer } from '../../../support/ui-server.js';
import { assertText, openSample } from './workbench.js';

test('the toolbar fits a narrow window, and the theme is remembered by a server on another port', async (t) => {
  const workbench = await openSample(t, 'Library');
  const { page } = workbench;
  await assertText(t, workbench.getVerdict(), /\w/);
  await page.setViewportSize({ width: 320, height: 600 });
  const overflowingLabels = await page
    .locator('.toolbar button')
    .evaluateAll((buttons) =>
      buttons
        .filter((button) => button.getBoundingClientRect().right > innerWidth)
        .map(({ textContent }) => textContent),
    );
  t.deepEqual(overflowingLabels, []);
  t.is(await page.evaluate(() => document.documentElement.scrollWidth), 320);

  const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const lightColor = await getBackgroundColor();
  await workbench.getButton('Switch between light and dark').click();
  const darkColor = await getBackgroundColor();
  t.not(darkColor, lightColor);
  page.removeAllListeners('request');
  await page.goto(await startUiServer(t));
  await page.locator('.toolbar').waitFor();
  t.is(await getBackgroundColor(), darkColor);
});
