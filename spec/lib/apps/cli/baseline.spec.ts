import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { Baseline } from '../../../../lib/apps/cli/baseline/baseline.js';
import { validateModel } from '../../../../lib/apps/cli/validate-model.js';
import { load } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildInstance } from '../../../support/ecore-text.js';
import { buildItem, createShopDirectory, SHOP_FILES } from '../../../support/shop.js';

const VALIDATE = ['validate', ...SHOP_FILES, '--baseline', 'baseline.json'];

/** Creates a shop whose findings are in baseline.json. */
async function createBaselinedShop(items: string[], rules?: string) {
  const shop = createShopDirectory(items, rules);
  const { status } = await runOclkit([...VALIDATE, '--update-baseline'], shop);
  const validateItems = async (nextItems: string[], ...options: string[]) => {
    writeFileSync(join(shop.cwd, 'shop.xmi'), buildInstance('Shop', nextItems.join('\n')));
    const result = await runOclkit([...VALIDATE, '--format', 'json', ...options], shop);
    const { suppressed, stale, violations, structural } = JSON.parse(result.stdout);
    return { status: result.status, suppressed, stale, lines: [...structural, ...violations].map(({ line }) => line) };
  };
  const readBaseline = () => readFileSync(join(shop.cwd, 'baseline.json'), 'utf8');
  return { ...shop, status, validateItems, readBaseline };
}

const buildUnnamedItem = (price: number) => `<items price="${price}"/>`;

test('a baseline suppresses moved and edited objects, and reports a new violation at an old position', async (t) => {
  const { status, validateItems } = await createBaselinedShop([buildItem('Saw', 100), buildUnnamedItem(1)]);
  t.is(status, 0);
  const movedItems = [buildItem('Axe', 1), buildUnnamedItem(1), buildItem('Saw', 200)];
  t.deepEqual(await validateItems(movedItems), { status: 0, suppressed: 2, stale: 0, lines: [] });
  const brokenItems = [buildItem('Axe', 100), buildUnnamedItem(2), buildUnnamedItem(1)];
  t.deepEqual(await validateItems(brokenItems), { status: 1, suppressed: 1, stale: 1, lines: [3, 2] });
});

test('an entry suppresses one finding only, even among objects with the same name', async (t) => {
  const { validateItems } = await createBaselinedShop([buildItem('Saw', 100)]);
  t.like(await validateItems([buildItem('Saw', 300), buildItem('Saw', 100)]), { suppressed: 1, lines: [2] });
  t.like(await validateItems([buildItem('Saw', 100), buildItem('Saw', 100)]), { suppressed: 1, status: 1 });
  const twins = await createBaselinedShop([buildItem('Saw', 100), buildItem('Saw', 1)]);
  t.like(await twins.validateItems([buildItem('Saw', 300)]), { suppressed: 0, stale: 1, lines: [2] });
});

test('the baseline is sorted, and applies in another checkout and working directory', async (t) => {
  const first = await createBaselinedShop([buildItem('Saw', 100), buildItem('Axe', 100)]);
  const second = await createBaselinedShop([buildItem('Axe', 100), buildItem('Saw', 100)]);
  t.is(first.readBaseline(), second.readBaseline());
  t.like(JSON.parse(first.readBaseline()), {
    version: 1,
    findings: [{ file: 'shop.xmi', rule: 'Item::cheap', object: '/items[Axe]' }, { object: '/items[Saw]' }],
  });
  const cwd = createTempDirectory();
  cpSync(first.cwd, join(cwd, 'my copy'), { recursive: true });
  const paths = SHOP_FILES.map((file) => `my copy/${file}`);
  const { status, stdout } = await runOclkit(['validate', ...paths, '--baseline', 'my copy/baseline.json'], { cwd });
  t.is(status, 0);
  t.regex(stdout, /^Valid\..* Baseline: 2 findings suppressed, 0 stale entries\.$/m);
});

test('an update with --only keeps the entries of the other rules', async (t) => {
  const rules = "context Item inv cheap: price < 100 inv noSaw: name <> 'Saw'";
  const { validateItems, readBaseline } = await createBaselinedShop([buildItem('Saw', 100)], rules);
  t.like(await validateItems([buildItem('Saw', 1)], '--only', 'Item::cheap'), { suppressed: 0, stale: 1 });
  await validateItems([buildItem('Saw', 1)], '--only', 'Item::cheap', '--update-baseline');
  t.deepEqual(
    JSON.parse(readBaseline()).findings.map(({ rule }) => rule),
    ['Item::noSaw'],
  );
});

test('a run with errors fails and writes no baseline', async (t) => {
  const shop = createShopDirectory([buildItem('Saw', 100)], 'context Item inv typo: prize > 0');
  t.is((await runOclkit([...VALIDATE, '--update-baseline'], shop)).status, 2);
  t.false(existsSync(join(shop.cwd, 'baseline.json')));
});

for (const [title, text, message] of [
  ['a merge conflict', '{\n<<<<<<< HEAD\n}', /^baseline.json:2:1: error: The file is not valid JSON/],
  ['a later version', '{ "version": 2 }', /version 2, which needs a later release/],
  ['a damaged entry', '{ "version": 1, "findings": [null] }', /Entry 1 of "findings"/],
] as const) {
  test(`a baseline with ${title} is an error`, async (t) => {
    const { status, stderr } = await runOclkit(VALIDATE, createShopDirectory([], undefined, { 'baseline.json': text }));
    t.is(status, 2);
    t.regex(stderr, message);
  });
}

test('shards cover each file once in any argument order, and share one baseline', async (t) => {
  const names = ['a.xmi', 'b.xmi', 'c.xmi'];
  const shop = createShopDirectory(
    [],
    undefined,
    Object.fromEntries(names.map((name) => [name, buildInstance('Shop', buildItem('Saw', 100))])),
  );
  const runShard = async (files: string[], ...options: string[]) =>
    JSON.parse(
      (
        await runOclkit(
          ['validate', '--each', 'shop.ecore', 'rules.ocl', ...files, '--format', 'json', ...options],
          shop,
        )
      ).stdout,
    );
  const listFiles = ({ violations }) => violations.map(({ file }) => file);
  t.deepEqual(listFiles(await runShard(names, '--shard', '1/2')), ['a.xmi', 'c.xmi']);
  t.deepEqual(listFiles(await runShard(names.toReversed(), '--shard', '2/2')), ['b.xmi']);
  await runShard(names, '--baseline', 'baseline.json', '--update-baseline');
  t.like(await runShard(names, '--baseline', 'baseline.json', '--shard', '1/2'), {
    valid: true,
    suppressed: 2,
    stale: 0,
  });
});

test('after any reordering and insertion, exactly the inserted findings are reported', async (t) => {
  const itemArbitrary = fc.record({
    name: fc.constantFrom('Saw', 'Axe', 'Drill', ''),
    price: fc.integer({ min: 98, max: 102 }),
  });
  const { cwd } = createShopDirectory([]);
  const countFindings = async (items: { name: string; price: number }[], updateBaseline: boolean) => {
    const text = buildInstance(
      'Shop',
      ...items.map(({ name, price }) => (name ? buildItem(name, price) : buildUnnamedItem(price))),
    );
    const model = await load([join(cwd, 'shop.ecore'), join(cwd, 'rules.ocl'), { name: join(cwd, 'shop.xmi'), text }]);
    const options = { baseline: join(cwd, 'baseline.json'), updateBaseline };
    const baseline = new Baseline(options);
    const run = await validateModel(model, options, baseline);
    const { violations, stale } = await baseline.completeReport(run.report, run.baselineUsages);
    return { violationCount: [...violations].length, stale };
  };
  const property = fc.asyncProperty(fc.array(itemArbitrary), fc.array(itemArbitrary), async (oldItems, newItems) => {
    await countFindings(oldItems, true);
    const violationCount = newItems.filter(({ price }) => price >= 100).length;
    t.deepEqual(await countFindings([...newItems, ...oldItems.toReversed()], false), { violationCount, stale: 0 });
  });
  await fc.assert(property, { seed: 11, numRuns: 40 });
});
