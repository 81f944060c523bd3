import type { Problem } from '../../metamodel/support/ocl-error.js';
import type { StartTag } from '../xml/events.js';

const MAX_LISTED_NAMES = 5;

/** Collects one document's `xsd:any` elements that are preserved but not checked, to report them in one warning. */
export class WildcardSummary {
  private first: Problem | undefined;
  private count = 0;
  private readonly names = new Set<string>();

  addElement(tag: StartTag): void {
    this.first ??= tag.createProblem('');
    this.count++;
    if (this.names.size <= MAX_LISTED_NAMES) this.names.add(`<${tag.name}>`);
  }

  /**
   * Returns one warning that counts and names the `xsd:any` elements that were preserved without validation, or
   * `undefined` if there are none. The warning has the source position of the first of them.
   */
  createWarning(): Problem | undefined {
    const names = [...this.names].map((name, index) => (index < MAX_LISTED_NAMES ? name : '…')).join(', ');
    const message = `Wildcard content is kept, but not checked (${this.count} in all): ${names}`;
    return this.first && { ...this.first, message };
  }
}
