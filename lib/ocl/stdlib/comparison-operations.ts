import { js, type Code } from './code.js';
import type { LibraryOperation } from './entry.js';

const COMPARISONS: readonly [operator: Code, meaning: string][] = [
  [js`<`, 'before'],
  [js`<=`, 'before or equal to'],
  [js`>`, 'after'],
  [js`>=`, 'after or equal to'],
];

/**
 * Defines `<`, `<=`, `>`, `>=` and `compareTo` for `type`. `orderDescription`, such as "in time", completes their
 * documentation strings; without it they have none.
 */
export function defineComparisons(type: string, orderDescription?: string): LibraryOperation[] {
  return [
    ...COMPARISONS.map(([operator, meaning]): LibraryOperation => ({
      signature: `${type}.${operator.source}(other : ${type}) : Boolean`,
      doc: orderDescription && `Whether it comes ${meaning} the other, ${orderDescription}.`,
      code: ([a, b]) => (type === 'Exact' ? js`compareNumerics(${a}, ${b}) ${operator} 0` : js`${a} ${operator} ${b}`),
    })),
    {
      signature: `${type}.compareTo(other : ${type}) : Integer`,
      doc:
        orderDescription && 'Negative, zero or positive if the source is less than, equal to or greater than `other`.',
      run: 'compareValues',
    },
  ];
}

export const DATE_OPERATIONS: readonly LibraryOperation[] = defineComparisons('Date', 'in time');
