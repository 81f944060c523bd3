import { spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { CLI_PATH, runOclkit } from '../../../support/command.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { buildItem, createShopDirectory } from '../../../support/shop.js';

// `convert` prints the type error as a warning before it writes its output.
const CONVERT = ['convert', 'shop.ecore', 'rules.ocl', 'shop.xmi', '--output', 'copy.xmi'];

async function runConvert(stdio: StdioOptions): Promise<{ status: number; output: string }> {
  const { cwd } = createShopDirectory([buildItem('Saw', 1)], 'context Item inv typo: prize > 0');
  const child = spawn(process.execPath, [CLI_PATH, ...CONVERT], { cwd, stdio, timeout: 60_000 });
  child.stderr?.destroy();
  const [status] = await once(child, 'exit');
  return { status, output: readFileSync(join(cwd, 'copy.xmi'), 'utf8') };
}

test('convert writes its output when standard error is a closed pipe', async (t) => {
  const { status, output } = await runConvert(['ignore', 'ignore', 'pipe']);
  t.is(status, 0);
  t.regex(output, /Saw/);
});

(existsSync('/dev/full') ? test : test.skip)('the status is 2 when standard error is on a full disk', async (t) => {
  const fullDevice = openSync('/dev/full', 'w');
  t.is((await runConvert(['ignore', fullDevice, fullDevice])).status, 2);
});

// The report has over 90 MB. The live heap is about 25 MB, which leaves space for the 16 MB that one scavenge can promote.
const ITEM_COUNT = 60_000;
const PADDING = 'x'.repeat(1500);
const largeShop = {
  ...createShopDirectory([], `context Item inv cheap(name.toUpperCase() + '${PADDING}'.toUpperCase()): price < 100`, {
    'large.xmi': buildInstance('Shop', `${buildItem('Saw', 100)}\n`.repeat(ITEM_COUNT)),
  }),
  env: { NODE_OPTIONS: '--max-old-space-size=64' },
};
const VALIDATE = ['validate', 'shop.ecore', 'rules.ocl', 'large.xmi', '--limit', String(ITEM_COUNT)];

for (const format of ['json', 'junit']) {
  test(`a ${format} report that is larger than the heap lists every violation`, async (t) => {
    const { status, stdout } = await runOclkit([...VALIDATE, '--format', format], largeShop);
    t.is(status, 1);
    t.is(stdout.split('SAWXXX').length - 1, ITEM_COUNT);
  });
}
