import { EcoreView } from '../../metamodel/ecore/view.js';
import type { Classifier, Element, Feature, Package } from '../../metamodel/elements.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import type { OclText, SourceLocation } from '../../metamodel/support/source.js';
import { getPropertyOcl } from '../xml/locations.js';
import type { XmlElement } from '../xml/tree.js';

export type ImportedElement = Package | Classifier | Feature;

export interface AnnotationDetail {
  readonly key: string;
  readonly value: OclText;
  readonly location: SourceLocation | undefined;
}

const ANNOTATIONS = {
  ecore: /^http:\/\/www\.eclipse\.org\/emf\/2002\/Ecore$/,
  ocl: /^http:\/\/www\.eclipse\.org\/emf\/2002\/Ecore\/OCL(\/Pivot|\/LPG|\/Debug)?$/,
  /**
   * EAnnotation `source` URIs under which older code generators and other tools store OCL. That OCL is not evaluated;
   * it only causes a warning.
   */
  foreignOcl: /\/ocl\/examples\/ocl$|\/OCL\/1\.0\.0\/\w+$|\/emf\/2002\/OCL$|^OCL$/i,
  imports: /^http:\/\/www\.eclipse\.org\/OCL\/Import$/,
  genModel: /^http:\/\/www\.eclipse\.org\/emf\/2002\/GenModel$/,
  extendedMetaData: /^http:\/\/\/org\/eclipse\/emf\/ecore\/util\/ExtendedMetaData$/,
  persistenceMapping: /^http:\/\/\/org\/eclipse\/sphinx\/emf\/serialization\/XMLPersistenceMappingExtendedMetaData$/,
  emof: /^http:\/\/schema\.omg\.org\/spec\/MOF\/2\.0\/emof\.xml$/,
  oppositeRoleName: /emof\.xml#Property\.oppositeRoleName$/,
} as const;

/**
 * An EAnnotation object, with the key of the `ANNOTATIONS` pattern that its `source` URI matches, or '' if none does.
 */
type ClassifiedAnnotation = readonly [kind: string, annotation: ObjectId];

/**
 * A view of loaded .ecore files: their objects, the XML element of each, and the metamodel element imported from each.
 */
export class EcoreSource extends EcoreView {
  private readonly annotationsByOwner = new Map<ObjectId, ClassifiedAnnotation[]>();
  private readonly kindsBySource = new Map<string, string>();

  constructor(
    state: State,
    readonly getXmlElement: (object: ObjectId) => XmlElement | undefined,
    readonly imported: Map<ObjectId, ImportedElement>,
  ) {
    super(state);
  }

  /** Returns the name, location and documentation of the Ecore element `object`. */
  getCommonProperties(object: ObjectId): Element {
    const documentation = this.findDetail(object, 'genModel', 'documentation');
    return { name: this.getString(object, 'name') ?? '', location: this.getXmlElement(object), documentation };
  }

  /** Returns the key/value details of each EAnnotation of `object` whose `source` URI matches `ANNOTATIONS[kind]`. */
  getDetails(object: ObjectId, kind: keyof typeof ANNOTATIONS): AnnotationDetail[] {
    const annotations = getOrCompute(this.annotationsByOwner, object, () => this.classifyAnnotations(object));
    const details: AnnotationDetail[] = [];
    for (const [annotationKind, annotation] of annotations)
      if (annotationKind === kind) for (const detail of this.readDetails(annotation)) details.push(detail);
    return details;
  }

  private classifyAnnotations(object: ObjectId): ClassifiedAnnotation[] {
    return this.getTargets(object, 'eAnnotations').map((annotation) => {
      const uri = this.getString(annotation, 'source') ?? '';
      const findKind = (): string => Object.entries(ANNOTATIONS).find(([, pattern]) => pattern.test(uri))?.[0] ?? '';
      return [getOrCompute(this.kindsBySource, uri, findKind), annotation];
    });
  }

  private readDetails(annotation: ObjectId): AnnotationDetail[] {
    const dialect = this.getString(annotation, 'source')?.endsWith('/OCL/LPG') ? 'classic' : undefined;
    return this.getTargets(annotation, 'details').flatMap((entry) => {
      const location = this.getXmlElement(entry)!;
      const value = getPropertyOcl(location, 'value');
      return value ? { key: this.getString(entry, 'key') ?? '', value: { ...value, dialect }, location } : [];
    });
  }

  findDetail(object: ObjectId, kind: keyof typeof ANNOTATIONS, key: string): string | undefined {
    return this.getDetails(object, kind).find((detail) => detail.key === key)?.value.text;
  }

  /**
   * Follows the Ecore reference `name` of `object`, such as `eSuperTypes`, and returns the package, classifier or
   * feature that each target has been imported as.
   */
  getImportedTargets(object: ObjectId, name: string): ImportedElement[] {
    return this.getTargets(object, name).flatMap((target) => this.imported.get(target) ?? []);
  }
}
