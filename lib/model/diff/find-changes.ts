// Compares the stored feature values of two states, and reports the differences as created and destroyed objects,
// changed values, and added and removed links.
import { readLink } from '../../../metamodel/association-links.js';
import { getOtherEnds, getQualifiers, isDerived } from '../../../metamodel/associations.js';
import { isMany, isReference, type Feature } from '../../../metamodel/elements.js';
import { resolveUri } from '../../../metamodel/identity/uri.js';
import {
  computeCellKey,
  findChangedColumns,
  findChangedLinkEntries,
  findChangedObjects,
  isSameCell,
} from '../../../metamodel/state/diff.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getObjectExtras } from '../../../xmi/instances/extras.js';
import type { Alignment } from '../../engine/state-matching/alignment.js';
import {
  diffForeignContent,
  getDocumentForeignContent,
  type ForeignContent,
} from '../../engine/state-matching/foreign-content.js';
import { areEqualLists, subtractList } from '../../engine/state-matching/lists.js';
import { toFeatureResult } from '../feature-values.js';
import { ModelObject, type OclValue } from '../results.js';
import type { Changes, LinkChange, ObjectChange, ValueChange } from './changes.js';

/** One of the two states being compared, with the objects and links that the other state lacks. */
interface Side {
  readonly state: State;
  readonly objects: ObjectChange[];
  readonly links: LinkChange[];
  /**
   * The reverse direction of each link in `links`, as the string `"target oppositeFeatureId source"`. A link found in
   * this set is skipped, so that a bidirectional link is listed only once.
   */
  readonly oppositeLinkKeys: Set<string>;
  /**
   * The second and later targets of single-valued features (a multiplicity violation) in one of the two compared
   * states, keyed by `"object featureId"`. Has an entry only where the other state's extra targets differ.
   */
  readonly overflowTargets: Map<string, ObjectId[]>;
}

export function findChanges({ before, ambiguousObjects }: Alignment, after: State): Changes {
  const finder = new ChangeFinder(before, after);
  const [preSide, postSide] = finder.run();
  return {
    created: postSide.objects,
    destroyed: preSide.objects,
    changed: finder.changed,
    linked: postSide.links,
    unlinked: preSide.links,
    ambiguous: ambiguousObjects.map((id) => ({
      before: new ModelObject(before, id),
      after: new ModelObject(after, id),
    })),
  };
}

/**
 * A diff lists a bidirectional link under only one of its two opposite features: the one for which this function
 * returns the lower number. A containment reference is thus preferred to its opposite.
 */
const getListingRank = (feature: Feature): number => (feature.containment ? 0 : feature.opposite?.containment ? 2 : 1);

class ChangeFinder {
  readonly changed: ValueChange[] = [];
  private readonly sides: readonly Side[];

  constructor(
    private readonly before: State,
    private readonly after: State,
  ) {
    this.sides = [before, after].map((state) => ({
      state,
      objects: [],
      links: [],
      oppositeLinkKeys: new Set(),
      overflowTargets: new Map(),
    }));
  }

  run(): readonly Side[] {
    const { before, after, sides } = this;
    const byFeature = new Map<Feature, Set<ObjectId>>();
    const markChanged = (feature: Feature, object: ObjectId): unknown =>
      getOrCompute(byFeature, feature, () => new Set()).add(object);
    for (const { format, feature, objects } of findChangedColumns(before, after)) {
      for (const object of objects) {
        if (format === SYSTEM.uid || this.isHidden(object)) continue;
        if (feature) markChanged(feature, object);
        else if (format === SYSTEM.alive) this.addObject(sides[Number(after.has(object))], object);
        else if (format === SYSTEM.label) this.addSystemChange(object, 'xmi:id', (state) => state.getLabel(object));
        else if (format === SYSTEM.document && this.getOwningState(object).getDocument(object).naming === 'fragment') {
          this.addSystemChange(object, 'xmi:file', (state) => state.getDocument(object).name);
        }
      }
    }
    for (const { object, featureId, from, to } of findChangedLinkEntries(
      before.data.overflowLinks,
      after.data.overflowLinks,
    )) {
      [from, to].forEach((links, sideIndex) =>
        sides[sideIndex].overflowTargets.set(
          `${object} ${featureId}`,
          links.map(({ target }) => target),
        ),
      );
      markChanged(after.metamodel.features[featureId], object);
    }
    for (const [feature, objects] of [...byFeature].sort(
      ([a], [b]) => getListingRank(a) - getListingRank(b) || a.id - b.id,
    )) {
      if (feature.end && isDerived(feature.end.association)) continue;
      for (const object of objects) {
        if (feature.implicit) this.addLinkOrder(object, feature);
        else if (isReference(feature)) this.addLinks(object, feature);
        else if (before.has(object) && after.has(object)) this.addValueChange(object, feature);
      }
    }
    this.addDanglingReferences();
    this.addForeignContent();
    return sides;
  }

  private getOwningState(object: ObjectId): State {
    return this.after.has(object) ? this.after : this.before;
  }

  private isHidden(object: ObjectId): boolean {
    return this.getOwningState(object).getPageHeader(object).hidden;
  }

  private readonly toModelObject = (object: ObjectId): ModelObject =>
    new ModelObject(this.getOwningState(object), object);

  private addObject({ state, objects, links }: Side, object: ObjectId): void {
    const { name, implicit, association, allFeatures } = state.getClass(object);
    const getFeatureValue = (feature: Feature): OclValue =>
      toFeatureResult(state.getValues(object, feature), feature, this.toModelObject);
    if (association && isDerived(association)) return;
    if (implicit && association) {
      const ends = readLink(state, association, object).objects.map(this.toModelObject);
      links.push({
        association: association.name,
        objects: ends,
        qualifiers: getQualifiers(association).map(getFeatureValue),
      });
      return;
    }
    const isSet = (feature: Feature): boolean =>
      isMany(feature)
        ? state.getValues(object, feature).length > 0
        : state.getValue(object, feature) !== feature.defaultValue;
    const attributes = allFeatures.filter((feature) => !isReference(feature) && isSet(feature));
    const values = Object.fromEntries(attributes.map((feature) => [feature.name, getFeatureValue(feature)]));
    objects.push({ object: this.toModelObject(object), className: name, values });
  }

  private addSystemChange(object: ObjectId, feature: string, readValue: (state: State) => string | null): void {
    if (!this.before.has(object) || !this.after.has(object) || this.after.getClass(object).implicit) return;
    this.changed.push({
      object: this.toModelObject(object),
      feature,
      from: readValue(this.before),
      to: readValue(this.after),
    });
  }

  private addValueChange(object: ObjectId, feature: Feature): void {
    const isUnset = (state: State): boolean =>
      feature.unsettable && !feature.omissible && !state.isAssigned(object, feature);
    const [from, to] = this.sides.map(({ state }) => (isUnset(state) ? undefined : state.getValues(object, feature)));
    const toComparable = (values: typeof from): unknown =>
      feature.ordered ? values : values?.map(computeCellKey).sort();
    if (isSameCell(toComparable(from), toComparable(to))) return;
    const [oldValue, newValue] = [from, to].map(
      (values) => values && toFeatureResult(values, feature, this.toModelObject),
    );
    this.changed.push({ object: this.toModelObject(object), feature: feature.name, from: oldValue, to: newValue });
  }

  private addLinks(object: ObjectId, feature: Feature): void {
    const lists = this.sides.map(({ state, overflowTargets }) => [
      ...(state.has(object) ? state.getTargets(object, feature) : []),
      ...(overflowTargets.get(`${object} ${feature.id}`) ?? []),
    ]);
    const [preShared, postShared] = this.sides.map(({ links, oppositeLinkKeys }, sideIndex) => {
      const { missing, shared } = subtractList(lists[sideIndex], lists[1 - sideIndex]);
      for (const { item, index } of missing) {
        if (oppositeLinkKeys.has(`${object} ${feature.id} ${item}`)) continue;
        if (feature.opposite) oppositeLinkKeys.add(`${item} ${feature.opposite.id} ${object}`);
        const position = isMany(feature) && feature.ordered ? { index } : {};
        links.push({
          object: this.toModelObject(object),
          feature: feature.name,
          target: this.toModelObject(item),
          ...position,
        });
      }
      return shared;
    });
    if (!this.before.has(object) || !this.after.has(object)) return;
    const isOnlyUnset = feature.unsettable && areEqualLists(lists[0], lists[1]);
    if (isOnlyUnset || (feature.ordered && !areEqualLists(preShared, postShared))) this.addValueChange(object, feature);
  }

  /**
   * Reports a change of each ordered association end if the links of `object` were reordered. Applies to n-ary and
   * qualified associations and association classes, whose links are stored as objects; `feature` is the internal
   * reference from `object` to those link objects.
   */
  private addLinkOrder(object: ObjectId, feature: Feature): void {
    const { before, after } = this;
    const { end } = feature;
    if (end?.participant?.opposite !== feature || !before.has(object) || !after.has(object)) return;
    const lists = this.sides.map(({ state }) => state.getTargets(object, feature));
    if (areEqualLists(subtractList(lists[0], lists[1]).shared, subtractList(lists[1], lists[0]).shared)) return;
    for (const { name, participant } of getOtherEnds(end).filter(({ ordered }) => ordered)) {
      const [from, to] = this.sides.map(({ state }, sideIndex) =>
        lists[sideIndex].map((link) => this.toModelObject(state.getValue(link, participant!) as ObjectId)),
      );
      this.changed.push({ object: this.toModelObject(object), feature: name, from, to });
    }
  }

  /**
   * Reports changes of XML attributes and elements that the metamodel does not describe. A change outside any object is
   * listed under the first root object of its document.
   */
  private addForeignContent(): void {
    const { before, after } = this;
    const addChanges = (object: ObjectId, from: ForeignContent, to: ForeignContent): void => {
      if (this.isHidden(object)) return;
      for (const change of diffForeignContent(from, to))
        this.changed.push({ object: this.toModelObject(object), ...change });
    };
    for (const object of findChangedObjects(before, after, SYSTEM.extras)) {
      if (before.has(object) && after.has(object))
        addChanges(object, getObjectExtras(before, object), getObjectExtras(after, object));
    }
    after.data.documents.forEach((document, documentIndex) => {
      const [preDocument, root] = [before.data.documents.at(documentIndex), document.roots.at(0)];
      if (root === undefined || preDocument?.extras === document.extras) return;
      addChanges(root, getDocumentForeignContent(preDocument), getDocumentForeignContent(document));
    });
  }

  private addDanglingReferences(): void {
    const { before, after } = this;
    for (const { object, featureId, from, to } of findChangedLinkEntries(before.data.dangling, after.data.dangling)) {
      const hrefs = [from, to].map((entries) => entries.map(({ href }) => href));
      // Compare unresolved references by absolute URI, because a copy of the file saved in another directory has
      // different relative `href`s for the same targets.
      const uris = this.sides.map(({ state }, sideIndex) =>
        hrefs[sideIndex].map((href) => resolveUri(href, state.getDocument(object).uri)),
      );
      if (this.isHidden(object) || areEqualLists(uris[0], uris[1])) continue;
      const { name: feature } = after.metamodel.features[featureId];
      this.sides.forEach(({ links }, sideIndex) => {
        for (const { item } of subtractList(hrefs[sideIndex], hrefs[1 - sideIndex]).missing)
          links.push({ object: this.toModelObject(object), feature, target: item });
      });
    }
  }
}
