import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import {
  buildEAttribute,
  buildEClass,
  buildEPackage,
  buildInstance,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';
import { buildItem, createShopDirectory, SHOP_FILES } from '../../../support/shop.js';

const RULES = 'context Item inv cheap: price < 100 inv unique: Item.allInstances()->isUnique(name)';

async function validateEach(args: string[], options: { cwd: string }) {
  const { status, stdout, stderr } = await runOclkit(['validate', '--each', '--format', 'json', ...args], options);
  return { status, stderr, ...JSON.parse(stdout) };
}

// 600 files are above the threshold for starting worker threads.
for (const count of [3, 600]) {
  test(`validate --each checks ${count} files as separate models and reports them in order`, async (t) => {
    const names = Array.from({ length: count }, (_, index) => `shops/${String(index).padStart(3, '0')}.shop`);
    const files = Object.fromEntries(
      names.map((name, index) => [name, buildInstance('Shop', buildItem('Nut', 99 + index))]),
    );
    const report = await validateEach(['.', '--limit', '2'], createShopDirectory([], RULES, files));
    t.like(report, {
      status: 1,
      stderr: '',
      objects: 2 * count + 1,
      constraints: [
        { name: 'Item::cheap', checked: count, failed: count - 1 },
        { name: 'Item::unique', checked: count, failed: 0 },
      ],
      violations: [{ file: names[1] }, { file: names[2] }, undefined],
    });
  });
}

test('validate --each reports an invalid rule once and continues after an unreadable file', async (t) => {
  const extraFiles = { 'bad.xmi': '<oops', 'dear.xmi': buildInstance('Shop', buildItem('Saw', 100)) };
  const report = await validateEach(
    [...SHOP_FILES, 'bad.xmi', 'gone.xmi', 'dear.xmi'],
    createShopDirectory([], `${RULES} inv: prize > 0`, extraFiles),
  );
  t.is(report.status, 2);
  t.deepEqual(report.errors.map(({ file }) => file).sort(), ['bad.xmi', 'gone.xmi', 'rules.ocl']);
  t.like(report.violations, [{ file: 'dear.xmi' }, undefined]);
});

test('validate --each applies the rules of a metamodel found through schemaLocation', async (t) => {
  const replaceNamespace = (text: string) => text.replaceAll('urn:m', 'urn:other');
  const extraFiles = {
    'other.ecore': replaceNamespace(
      buildEPackage(buildEClass('Bin', {}, buildOclAnnotation({ roomy: 'size > 0' }), buildEAttribute('size', 'EInt'))),
    ),
    'bin.xmi': replaceNamespace(buildInstance('Bin').replace('>', ' xsi:schemaLocation="urn:m other.ecore">')),
  };
  const report = await validateEach([...SHOP_FILES, 'bin.xmi'], createShopDirectory([], RULES, extraFiles));
  t.like(report, { status: 1, violations: [{ constraint: 'Bin::roomy' }] });
});

test('validate --each exits with 2 when no instance file is given', async (t) => {
  t.like(await validateEach(['shop.ecore'], createShopDirectory([])), { status: 2, errors: { length: 1 } });
});
