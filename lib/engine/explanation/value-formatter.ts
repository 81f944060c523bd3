import type { ObjectId } from '../../../metamodel/state/pages.js';
import { Collection, type Outcome } from '../../../metamodel/values.js';
import { formatLiteral } from '../../ocl/runtime/formatting.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';

const MAX_ELEMENTS = 4;
const MAX_TEXT_LENGTH = 200;

/** Formats values for display, and records the objects that it has formatted. */
export class ValueFormatter {
  readonly objects = new Set<ObjectId>();

  constructor(private readonly describeObject: (object: ObjectId) => string) {}

  /**
   * Formats `value`, truncating long collections and strings. `value` must have been converted to `OclAny`, which wraps
   * object ids so that they differ from Integers.
   */
  formatValue(value: Outcome): string {
    if (value instanceof Collection) {
      const formattedItems = getOrderedItems(value as Collection)
        .slice(0, MAX_ELEMENTS)
        .map((item) => this.formatValue(item));
      const omittedCount = value.items.length - formattedItems.length;
      return `${value.kind}{${formattedItems.join(', ')}${omittedCount > 0 ? `, and ${omittedCount.toLocaleString('en')} more` : ''}}`;
    }
    const text = formatLiteral(
      value,
      (object) => (this.objects.add(object as ObjectId), this.describeObject(object as ObjectId)),
    );
    return text.length > MAX_TEXT_LENGTH ? `${[...text.slice(0, MAX_TEXT_LENGTH)].slice(0, -1).join('')}…` : text;
  }
}
