// Helpers for the browser tests: a page object for the workbench, and assertions that poll. A page fails its test on
// any error or on a request to another host.
import { readFile } from 'node:fs/promises';
import test, { type ExecutionContext } from 'ava';
import { strFromU8, unzipSync } from 'fflate';
import type { Browser, Locator, Page } from 'playwright-core';
import { startUiServer } from '../../../support/ui-server.js';
import { launchChromium } from './chromium.js';

let browser: Promise<Browser> | undefined;
test.after.always(async () => (await browser)?.close());

export class WorkbenchPage {
  constructor(readonly page: Page) {}

  getButton = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true });
  getTab = (name: string) => this.page.getByRole('tab', { name, exact: true });
  getField = (name: string) => this.page.getByLabel(name, { exact: true }).and(this.page.locator('input, select'));
  getEditor = (name: string) => this.page.getByRole('textbox', { name });
  getRegion = (name: string) => this.page.getByRole('region', { name, exact: true });
  getFigure = (name: string) => this.page.getByRole('figure', { name, exact: true });
  getFinding = (label: string) => this.page.locator('.finding', { hasText: label });
  getVerdict = () => this.page.locator('.lists .verdict');
  getResult = () => this.page.getByLabel('Result');

  async setField(name: string, text: string) {
    await this.getField(name).fill(text);
    await this.getField(name).press('Enter');
  }

  /** Selects the first object in the inspector's search whose label contains `label`. */
  async selectObject(label: string) {
    const inspector = this.getRegion('Object');
    await inspector.waitFor();
    if (await inspector.locator('header').count()) await this.getButton('Deselect the object').click();
    await inspector.locator('.search').getByRole('button', { name: label }).first().click();
    await inspector.locator('h3', { hasText: label }).waitFor();
  }

  async dropFiles(files: Record<string, string | Uint8Array>) {
    const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
    const dataTransfer = await this.page.evaluateHandle((fileEntries) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of fileEntries) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, entries);
    await this.page.dispatchEvent('main', 'dragover', { dataTransfer });
    await this.page.dispatchEvent('.drop', 'drop', { dataTransfer });
  }

  async downloadFile(buttonName: string) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.getButton(buttonName).click()]);
    const bytes = await readFile(await download.path());
    return { name: download.suggestedFilename(), text: bytes.toString(), bytes };
  }

  async downloadArchive() {
    const { name, bytes } = await this.downloadFile('Download model');
    const entries = Object.entries(unzipSync(bytes)).map(([path, content]) => [path, strFromU8(content)]);
    return { name, files: Object.fromEntries(entries) as Record<string, string> };
  }
}

export async function openWorkbench(t: ExecutionContext, files: string[] = [], directory?: string) {
  return openPage(t, await startUiServer(t, files, directory));
}

export async function openPage(t: ExecutionContext, url: string) {
  const page = await (await (browser ??= launchChromium())).newPage({ viewport: { width: 1360, height: 820 } });
  t.teardown(() => page.close());
  page.on('pageerror', (error) => t.fail(error.stack));
  page.on('console', (message) => message.type() === 'error' && t.fail(message.text()));
  page.on('request', (request) => request.url().includes(new URL(url).host) || t.fail(request.url()));
  await page.goto(url);
  return new WorkbenchPage(page);
}

export async function openSample(t: ExecutionContext, title: string) {
  const workbench = await openWorkbench(t);
  await workbench.getButton(RegExp(`^${title}`)).click();
  return workbench;
}

/** Polls `readValue` until `predicate` accepts the value or 30 seconds have passed. Returns the last value. */
export async function waitUntil<T>(readValue: () => Promise<T>, predicate: (value: T) => boolean) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((resolve) => setTimeout(resolve, 30))) {
    const value = await readValue();
    if (predicate(value) || Date.now() > deadline) return value;
  }
}

/** Asserts that the text of `elements` matches `pattern` before the polling timeout. */
export async function assertText(t: ExecutionContext, elements: Locator, pattern: RegExp) {
  const readValue = async () => (await elements.allTextContents()).join('\n');
  t.regex(await waitUntil(readValue, (text) => pattern.test(text)), pattern);
}

/** Asserts that the number of `elements` equals `expected` before the polling timeout. */
export async function assertCount(t: ExecutionContext, elements: Locator, expected: number) {
  t.is(
    await waitUntil(
      () => elements.count(),
      (count) => count === expected,
    ),
    expected,
  );
}
