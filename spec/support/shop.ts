// A minimal model with one invariant, for the CLI tests.
import { createTempDirectory } from './directories.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from './ecore-text.js';

export const SHOP_FILES = ['shop.ecore', 'rules.ocl', 'shop.xmi'];

const METAMODEL = buildEPackage(
  buildEClass('Shop', {}, buildEReference('items', 'Item', { upperBound: -1, containment: true })),
  buildEClass('Item', {}, buildEAttribute('name', 'EString', { lowerBound: 1 }), buildEAttribute('price', 'EInt')),
);

export function buildItem(name: string, price: number): string {
  return buildElement('items', { name, price });
}

/** Creates a temporary directory with `SHOP_FILES` and `extraFiles`. The first item is on line 2 of shop.xmi. */
export function createShopDirectory(
  items: string[],
  rules = 'context Item inv cheap: price < 100',
  extraFiles = {},
): { cwd: string } {
  const files = { 'shop.ecore': METAMODEL, 'rules.ocl': rules, 'shop.xmi': buildInstance('Shop', items.join('\n')) };
  return { cwd: createTempDirectory({ ...files, ...extraFiles }) };
}
