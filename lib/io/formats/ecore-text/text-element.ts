// The tree that the OCLinEcore and Emfatic parsers produce. It mimics the XML tree of the equivalent .ecore file, so
// that one loader reads all three formats.
import { ECORE_URI } from '../../../../metamodel/ecore/ecore-package.js';
import type { OclText, Source } from '../../../../metamodel/support/source.js';
import { EntityTable } from '../../../../xmi/xml/entities.js';
import { XMI_NAMESPACE, XSI_NAMESPACE, type Namespaces } from '../../../../xmi/xml/namespaces.js';
import type { XmlElement } from '../../../../xmi/xml/tree.js';
import type { MappedText } from './mapped-text.js';

export const GENMODEL_URI = 'http://www.eclipse.org/emf/2002/GenModel';

/**
 * A qualified name as written in the source, with its type arguments. An empty `path` stands for the wildcard type
 * argument `?`.
 */
export interface NameReference {
  readonly path: readonly string[];
  readonly offset: number;
  /**
   * True if `path` must resolve to a classifier of the built-in Ecore package, such as EString, even if the file
   * declares one with the same name.
   */
  readonly isBuiltIn?: boolean;
  readonly typeArguments?: readonly NameReference[];
  readonly upperBound?: NameReference;
  readonly lowerBound?: NameReference;
}

export type ReferenceFeature =
  'eType' | 'eSuperTypes' | 'eExceptions' | 'eBounds' | 'eOpposite' | 'eKeys' | 'references';

export type AttributeValue = string | number | boolean | MappedText | undefined;

const NAMESPACES: Namespaces = new Map(Object.entries({ xmi: XMI_NAMESPACE, xsi: XSI_NAMESPACE, ecore: ECORE_URI }));
const NO_ENTITIES = new EntityTable();
const NO_SOURCE: Source = { name: '', text: '' };

export class TextElement implements XmlElement {
  readonly attributes: Map<string, string> = new Map();
  readonly attributeTexts: Map<string, OclText> = new Map();
  readonly children: TextElement[] = [];
  /**
   * Names from the source text that are not yet resolved, by the Ecore feature that they set, such as `eType`.
   * `linkNames` replaces them with href attributes or EGenericType children.
   */
  readonly references: Map<ReferenceFeature, readonly NameReference[]> = new Map();
  readonly namespace: undefined;
  readonly namespaces: Namespaces = NAMESPACES;
  readonly entities: EntityTable = NO_ENTITIES;
  readonly text: string = '';
  parent: TextElement | undefined;
  /** The source file of the tree. Set only on the root element. */
  rootSource: Source = NO_SOURCE;

  constructor(
    public name: string,
    readonly offset: number,
    attributes: Readonly<Record<string, AttributeValue>> = {},
    children: readonly TextElement[] = [],
  ) {
    this.setAttributes(attributes).addChildren(children);
  }

  get source(): Source {
    return this.parent?.source ?? this.rootSource;
  }

  get localName(): string {
    return this.name;
  }

  get end(): number {
    return this.offset;
  }

  /** Sets each of `attributes` whose value is not `undefined`. */
  setAttributes(attributes: Readonly<Record<string, AttributeValue>>): this {
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined) continue;
      this.attributes.set(name, typeof value === 'object' ? value.text : String(value));
      if (typeof value !== 'object' && this.name !== 'details') continue;
      const getOffset = (index: number): number => (typeof value === 'object' ? value.getOffset(index) : this.offset);
      const text = this.attributes.get(name)!;
      this.attributeTexts.set(name, {
        text,
        getLocation: (index) => ({ source: this.source, offset: getOffset(index) }),
      });
    }
    return this;
  }

  addChildren(children: readonly TextElement[]): this {
    for (const child of children) {
      child.parent = this;
      this.children.push(child);
    }
    return this;
  }

  setReferences(feature: ReferenceFeature, names: readonly NameReference[] | NameReference | undefined): this {
    const list = [names ?? []].flat();
    if (list.length > 0) this.references.set(feature, list);
    return this;
  }

  /** Returns the first annotation with `source`, which is created if there is none. */
  getOrCreateAnnotation(source: string): TextElement {
    const existing = this.children.find(
      ({ name, attributes }) => name === 'eAnnotations' && attributes.get('source') === source,
    );
    return existing ?? this.addChildren([new TextElement('eAnnotations', this.offset, { source })]).children.at(-1)!;
  }

  /** Appends a detail entry to the annotation with `source`. */
  addDetail(source: string, key: string, value: AttributeValue, offset: number = this.offset): this {
    this.getOrCreateAnnotation(source).addChildren([new TextElement('details', offset, { key, value })]);
    return this;
  }
}

/** Returns `element` and all its descendants, in document order. */
export function collectElements(element: TextElement, elements: TextElement[] = []): TextElement[] {
  elements.push(element);
  for (const child of element.children) collectElements(child, elements);
  return elements;
}

/** Returns the document element that holds the top-level `packages` of `source`. */
export function createRoot(source: Source, packages: readonly TextElement[]): TextElement {
  for (const element of packages) element.name = 'ecore:EPackage';
  const root = packages.length === 1 ? packages[0] : new TextElement('xmi:XMI', 0, {}, packages);
  root.rootSource = source;
  const declarations = Object.fromEntries([...NAMESPACES].map(([prefix, uri]) => [`xmlns:${prefix}`, uri]));
  return root.setAttributes({ 'xmi:version': '2.0', ...declarations });
}
