import test from 'ava';
import type { Model } from '../../lib/index.js';

/**
 * Declares a test that checks each line `expression ==> literal` of `table`. `self` is the root object, if `model` has
 * one.
 */
export function testExpressions(title: string, model: Model, table: string): void {
  const self = model.validate().objects > 0 ? '/' : undefined;
  test(title, (t) => {
    for (const line of table.trim().split('\n')) {
      const [expression, expected] = line.split('==>').map((part) => part.trim());
      t.is(model.evaluate(expression, { self }).text, expected, expression);
    }
  });
}
