import { NO_OBJECT, type ObjectId } from '../../metamodel/state/pages.js';
import type { ClassLayout, FeatureBinding } from './class-layout.js';
import type { FeatureEntry, ObjectExtras, RawElement } from './extras.js';
import type { NamespaceScope } from './namespace-scope.js';

/** The reader's state for one open XML element. One instance per nesting depth is reused. */
export class ElementFrame {
  /**
   * What the XML element represents. `top`: the document or `xmi:XMI`. `value`: the text of a feature value. `wrapper`:
   * a list element around the values of one feature. `raw`: XML that is preserved uninterpreted. `skipped`: an element
   * whose content is ignored, because it is invalid or was fully handled at its start tag.
   */
  kind: 'top' | 'object' | 'value' | 'wrapper' | 'raw' | 'skipped' = 'top';
  object: ObjectId = NO_OBJECT;
  layout: ClassLayout | undefined = undefined;
  /**
   * The feature whose value is the text content of the XML element being read, such as `name` for `<name>Ada</name>`.
   */
  binding: FeatureBinding | undefined = undefined;
  wrappedBinding: FeatureBinding | undefined = undefined;
  text = '';
  line = 0;
  raw: RawElement | undefined = undefined;
  extras: ObjectExtras | undefined = undefined;
  /** The single-valued features already set by child elements. */
  assignedBindings: FeatureBinding[] | undefined = undefined;
  /**
   * The feature that the most recent child element sets. `lastIndex` is that child's zero-based index among the
   * consecutive children that set this feature: 1 after the children `<a/><b/><b/>`.
   */
  lastBinding: FeatureBinding | undefined = undefined;
  lastIndex = 0;
  /**
   * The feature of each child element read so far. Filled only for a class from an XML Schema, so that saving can
   * restore the order of the children.
   */
  readonly entries: FeatureEntry[] = [];
  /**
   * True inside an XML Schema wildcard (`xsd:any`), where content that the metamodel does not describe is preserved
   * instead of rejected.
   */
  isLax = false;

  constructor(public scope: NamespaceScope) {}

  reset(scope: NamespaceScope, line: number, isLax: boolean): void {
    this.isLax = isLax;
    this.kind = 'skipped';
    this.scope = scope;
    this.line = line;
    this.text = '';
    this.binding = this.extras = this.assignedBindings = this.lastBinding = undefined;
  }

  countChild(binding: FeatureBinding): void {
    this.lastIndex = binding === this.lastBinding ? this.lastIndex + 1 : 0;
    this.lastBinding = binding;
  }

  recordEntry(entry: FeatureEntry): void {
    const { keepsOrder, tracksOrder } = this.layout!;
    if (keepsOrder) this.ensureExtras().content.push(entry);
    else if (tracksOrder) this.entries.push(entry);
  }

  recordIfDefault({ feature, parse }: FeatureBinding, text: string): void {
    if (parse(text) === feature.defaultValue) (this.ensureExtras().explicitDefaults ??= []).push(feature.name);
  }

  /**
   * Clears `entries`, the child elements read so far, after appending them to `extras.content` so that saving can
   * reproduce their order and form. They are discarded instead if saving would write them that way by default, unless
   * `isRequired` is true or `extras.content` already has items.
   */
  flushEntries(isRequired = false): void {
    if (isRequired || this.extras?.content.length || !this.layout!.isDefaultContent(this.entries))
      for (const entry of this.entries) this.ensureExtras().content.push(entry);
    this.entries.length = 0;
  }

  ensureExtras(): ObjectExtras {
    return (this.extras ??= { namespaces: this.scope.namespaces, attributes: [], content: [] });
  }
}
