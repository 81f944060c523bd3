// Resolves references once all files have been read: replaces the negative integer that the reader stored as a
// placeholder for each reference by the target object.
import { formatFeatureName, isMany, isReference, type Class, type Feature } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import { NO_OBJECT, type ObjectId } from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { quoteTruncated } from '../../metamodel/support/text-formatting.js';
import type { Value } from '../../metamodel/values.js';
import { visitCells, type CellVisitor, type OpenDocument } from './document.js';
import { getSlotKey } from './extras.js';
import { fillFeatureMaps } from './feature-maps.js';
import { fillOpposites, findContainmentError } from './opposites.js';
import { acceptsQualifiedNames } from './qualified-names.js';
import { ReferenceResolver } from './reference-resolver.js';
import { isHrefCode, isUnresolvedCode } from './reference-table.js';
import { getDistinctValues } from './repeated-values.js';

const MAX_PAIRWISE_SCAN_LENGTH = 16;

function mayHaveDuplicates(items: ArrayLike<unknown>, start: number, end: number): boolean {
  if (end - start > MAX_PAIRWISE_SCAN_LENGTH) return true;
  for (let offset = start + 1; offset < end; offset++) {
    for (let previous = start; previous < offset; previous++) if (items[previous] === items[offset]) return true;
  }
  return false;
}

/**
 * Removes duplicate values from the unique many-valued features of the objects in `document`, with a warning. A
 * duplicate reference is overwritten with `NO_OBJECT`, and its feature is added to `featuresWithGaps` so that the
 * caller compacts its lists.
 */
export function removeDuplicates(state: State, document: OpenDocument, featuresWithGaps: Set<Feature>): void {
  const warnDuplicate = (object: ObjectId, feature: Feature): void => {
    const message = `${formatFeatureName(feature)} is unique, but lists a value again. The repeat is left out${isReference(feature) ? '' : ' in OCL'}.`;
    document.reportProblem(() => document.createObjectProblem(object, feature.name, message), 'warnings');
  };
  const createReferenceVisitor =
    (feature: Feature): CellVisitor =>
    (object, page, start, end) => {
      if (!mayHaveDuplicates(page, start, end)) return;
      const seen = new Set<ObjectId>();
      for (let offset = start; offset < end; offset++) {
        if (page[offset] === NO_OBJECT || seen.size < seen.add(page[offset]).size) continue;
        page[offset] = NO_OBJECT;
        featuresWithGaps.add(feature);
        warnDuplicate(object, feature);
      }
    };
  const createAttributeVisitor = (feature: Feature): CellVisitor => {
    const { type } = feature;
    const isBoxed = type?.kind === 'datatype' && (type.primitive === 'Date' || type.primitive === 'ExactReal');
    return (object, page, slot) => {
      const lists = page as unknown as Value[][];
      const values = lists[slot];
      if (values.length < 2 || !(isBoxed || mayHaveDuplicates(values, 0, values.length))) return;
      const distinct = getDistinctValues(values);
      if (distinct.length === values.length) return;
      lists[slot] = distinct;
      (document.extras.repeatedValues ??= new Map()).set(getSlotKey(feature, object), values);
      warnDuplicate(object, feature);
    };
  };
  visitCells(state, document, (feature) => {
    if (!feature.unique || !isMany(feature) || feature.containment) return undefined;
    if (!isReference(feature)) return createAttributeVisitor(feature);
    return document.references.features.has(feature) ? createReferenceVisitor(feature) : undefined;
  });
}

/**
 * Resolves the references in `documents`, and fills in their opposites. Every file that they refer to must already have
 * been read.
 */
export function linkDocuments(builder: StateBuilder, documents: readonly OpenDocument[]): void {
  const state = builder.build();
  const resolver = new ReferenceResolver(state, documents);
  const featuresWithGaps = new Set<Feature>();
  for (const document of documents)
    new DocumentLinker(builder, state, document, resolver, featuresWithGaps).linkReferences();
  for (const document of documents) removeDuplicates(state, document, featuresWithGaps);
  for (const feature of featuresWithGaps) builder.compactLists(feature);
  for (const document of documents) fillOpposites(builder, state, document);
  fillFeatureMaps(
    builder,
    state,
    documents.map(({ objects }) => objects.items.subarray(0, objects.length)),
  );
}

class DocumentLinker {
  private readonly resolveCode: (code: number) => ObjectId;

  constructor(
    private readonly builder: StateBuilder,
    private readonly state: State,
    private readonly document: OpenDocument,
    resolver: ReferenceResolver,
    /**
     * The linker adds to this set each feature in which it stored `NO_OBJECT` for an unresolved or invalid reference.
     * The caller then removes those entries from the feature's lists.
     */
    private readonly featuresWithGaps: Set<Feature>,
  ) {
    this.resolveCode = resolver.createCodeResolver(document);
  }

  linkReferences(): void {
    const { features } = this.document.references;
    visitCells(this.state, this.document, (feature) =>
      features.has(feature) ? this.createVisitor(feature) : undefined,
    );
  }

  private createVisitor(feature: Feature): CellVisitor {
    const { state, resolveCode } = this;
    const { references } = this.document;
    const mayBeQualified = acceptsQualifiedNames(feature) && this.document.extras.valueNamespaces.size > 0;
    // As a fast path, the loop below does not validate a resolved target that has the same class as the last valid one.
    // `needsFullCheck` disables the fast path, because the slow path also sets a contained target's container and
    // records a reference written as a prefixed name (`tns:task1`).
    const needsFullCheck = feature.containment || mayBeQualified;
    let lastAcceptedClass: Class | undefined;
    return (object, page, start, end) => {
      for (let offset = start; offset < end; offset++) {
        const code = page[offset];
        if (!isUnresolvedCode(code)) continue;
        const counterTarget = references.findCounterTarget(code);
        const target = counterTarget === NO_OBJECT ? resolveCode(code) : counterTarget;
        if (target !== NO_OBJECT && state.getClass(target) === lastAcceptedClass) {
          page[offset] = target;
        } else if (this.acceptTarget(object, feature, offset - start, code, target)) {
          page[offset] = target;
          if (mayBeQualified) this.recordQualifiedName(object, feature, code, target);
          if (!needsFullCheck) lastAcceptedClass = state.getClass(target);
        } else {
          page[offset] = NO_OBJECT;
          this.featuresWithGaps.add(feature);
        }
      }
    };
  }

  private recordQualifiedName(object: ObjectId, feature: Feature, code: number, target: ObjectId): void {
    const { references, qualifiedNames, extras } = this.document;
    const text = references.getReferenceText(code);
    if (qualifiedNames.findNamespace(text) !== undefined)
      getOrCompute(extras.qualifiedNames, getSlotKey(feature, object), () => new Map()).set(target, text);
  }

  /**
   * Returns whether `target` is a valid value for `feature` of `object`; for a containment, also makes `object` its
   * container. Records `NO_OBJECT` as a dangling reference at list position `index`, and reports any other invalid
   * `target` as an error. `code` is the key for looking up the reference's source text.
   */
  private acceptTarget(object: ObjectId, feature: Feature, index: number, code: number, target: ObjectId): boolean {
    if (target === NO_OBJECT) {
      this.recordUnresolved(object, feature, index, code);
      return false;
    }
    const [type, expectedType] = [this.state.getClass(target), feature.type as Class];
    const error = type.ancestors.has(expectedType)
      ? feature.containment && findContainmentError(this.state, object, target)
      : `is of the class '${type.name}', and not of '${expectedType.name}'`;
    if (error) this.reportError(object, feature, code, error);
    else if (feature.containment) this.builder.setContainer(object, feature, target);
    return !error;
  }

  private recordUnresolved(object: ObjectId, feature: Feature, index: number, code: number): void {
    const text = this.document.references.getReferenceText(code);
    const isCrossDocument = text.includes('#');
    if (this.document.isPartial && !isCrossDocument) return;
    if (isCrossDocument || isHrefCode(code)) {
      this.builder.dangling.push({ object, featureId: feature.id, index, href: isCrossDocument ? text : `#${text}` });
    } else if (acceptsQualifiedNames(feature) && this.document.extras.usesQualifiedNames && !text.startsWith('/')) {
      this.builder.dangling.push({ object, featureId: feature.id, index, href: text });
    } else {
      this.reportError(object, feature, code, 'is not in this document');
    }
  }

  private reportError(object: ObjectId, feature: Feature, code: number, error: string): void {
    const { document } = this;
    const text = document.references.getReferenceText(code);
    const message = `${formatFeatureName(feature)} refers to ${quoteTruncated(text)}, which ${error}.`;
    document.recordRejectedValue({ object, featureId: feature.id, text, message });
    document.reportProblem(() => document.createObjectProblem(object, feature.name, message));
  }
}
