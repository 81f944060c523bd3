// A smoke test in a stock Firefox. Playwright drives only its own patched build, so this uses WebDriver BiDi.
import test from 'ava';
import { launch } from 'puppeteer-core';
import { startUiServer } from '../../../support/ui-server.js';
import { getExecutablePath } from './executable.js';
import { waitUntil } from './workbench.js';

test('Firefox validates, draws, queries, edits and explores a model', async (t) => {
  const browser = await launch({
    browser: 'firefox',
    executablePath: getExecutablePath('firefox-esr', 'FIREFOX'),
    defaultViewport: { width: 1360, height: 820 },
    // The page is served from an IP address, so this blocks only the browser's own background requests.
    extraPrefsFirefox: { 'network.dns.disabled': true },
    timeout: 90_000,
  });
  t.teardown(() => browser.close());
  const errors: unknown[] = [];
  // Each model gets a new tab, because leaving a page with unsaved edits would ask for confirmation.
  const openPage = async (files: string[]) => {
    const newPage = await browser.newPage();
    newPage.on('pageerror', (error) => void errors.push(error));
    newPage.on('console', (message) => void (message.type() === 'error' && errors.push(message.text())));
    await newPage.goto(await startUiServer(t, files));
    return newPage;
  };
  let page = await openPage(['library.ecore', 'library.ocl', 'invalid.xmi'].map((name) => `samples/library/${name}`));
  const assertText = async (selector: string, pattern: RegExp) => {
    const readText = () =>
      page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent).join('\n'));
    t.regex(await waitUntil(readText, (text) => pattern.test(text)), pattern);
  };
  const clickText = async (selector: string, text: string) =>
    (await page.waitForSelector(`${selector}::-p-text(${text})`))!.click();

  await clickText('.finding ', 'Emma');
  await assertText('.explanation .verdict.bad', /\w/);
  await assertText('.node.selected', /^Emma : Book/);
  await page.type('[aria-label=Query] [role=textbox]', 'self.copies * 6');
  await page.click('input[aria-label=copies]', { count: 3 });
  await page.keyboard.type('7\n');
  await assertText('[aria-label=Result]', /^Integer42$/);
  await clickText('[role=tab]', 'Classes');
  await clickText('.node ', 'Member');
  await assertText('[aria-label=Class] h3', /^Member$/);

  page = await openPage([]);
  await clickText('.samples ', 'Pacman');
  await assertText('[aria-label=Trace] .verdict', /^The property fails\. 16 states/);
  await assertText('[aria-label=State] .edge.added title', /^pacman : Pacman → field2 : Field$/);
  t.deepEqual(errors, []);
});
