// Identifies objects in a way that survives edits of their file: by ids, keys, names and content, never by position.
import { hash } from 'node:crypto';
import { isMany, isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import { findIdValue, formatKeyPredicate } from '../../../../metamodel/identity/fragment-segments.js';
import { formatValue } from '../../../../metamodel/identity/lexical-values.js';
import { getDisplayName } from '../../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { Value } from '../../../../metamodel/values.js';

export interface ObjectIdentity {
  /** `#id`, or the features and names that lead to the object, such as `/members[Ann]/loans[]`. */
  readonly path: string;
  /**
   * Whether this object's containment `path` can match other objects too, as `/members[Ann]/loans[]` matches all of
   * Ann's unnamed loans. Only their feature values then tell them apart.
   */
  readonly isAmbiguous: boolean;
  /**
   * The object's direct and indirect containers that have no name or share their name with a sibling, so that `path`
   * does not identify them. Outermost first.
   */
  readonly ambiguousContainers: readonly ObjectId[];
}

interface PathNode extends ObjectIdentity {
  /** Whether the last segment of `path` can match several siblings, as `loans[]` does for unnamed loans. */
  readonly hasAmbiguousSegment: boolean;
}

const ROOT: PathNode = { path: '', isAmbiguous: false, ambiguousContainers: [], hasAmbiguousSegment: false };
const DIGEST_LENGTH = 12;

export class ObjectIdentifier {
  private readonly containerNodes = new Map<ObjectId, PathNode>();
  private readonly repeatedNames = new Map<string, ReadonlySet<string | undefined>>();
  private readonly storedFeatures = new Map<Class, readonly Feature[]>();
  private readonly containerContents = new Map<ObjectId, string>();

  constructor(private readonly state: State) {}

  identifyObject(object: ObjectId): ObjectIdentity {
    // Iterate instead of recursing, because containment can be deeper than the call stack.
    const unvisited: ObjectId[] = [];
    let node: PathNode | undefined;
    for (let current: ObjectId | null = object; !node;) {
      unvisited.push(current!);
      current = this.findId(current!) === undefined ? this.state.getContainer(current!) : null;
      node = current === null ? ROOT : this.containerNodes.get(current);
    }
    for (const current of unvisited.reverse()) {
      node = this.createNode(current, node);
      if (current !== object) this.containerNodes.set(current, node);
    }
    return node;
  }

  /**
   * Returns a hash of the feature values of `object`, or of its children's values if it has none. The hash also covers
   * the values of `ambiguousContainers`: those containers of `object` that their containment path does not identify
   * uniquely.
   */
  computeContentDigest(object: ObjectId, { ambiguousContainers }: ObjectIdentity): string {
    const { state } = this;
    const content =
      this.formatContent(object) ||
      state
        .getContents(object)
        .filter((child) => child >= 0)
        .map((child) => this.formatContent(child))
        .sort();
    const containers = ambiguousContainers.map((container) =>
      getOrCompute(this.containerContents, container, () => this.formatContent(container)),
    );
    return hash('sha256', `${state.getClass(object).name}\n${content}\n${containers.join('\n')}`).slice(
      0,
      DIGEST_LENGTH,
    );
  }

  private findId(object: ObjectId): string | undefined {
    return this.state.getLabel(object) ?? findIdValue(this.state, object);
  }

  private findName(object: ObjectId, feature: Feature | undefined): string | undefined {
    return feature?.keys.length
      ? formatKeyPredicate(this.state, object, feature.keys)
      : getDisplayName(this.state, object);
  }

  private createNode(object: ObjectId, parent: PathNode): PathNode {
    const { state } = this;
    const id = this.findId(object);
    if (id !== undefined) return { ...ROOT, path: `#${id}` };
    const container = state.getContainer(object);
    const feature = container === null ? undefined : state.getContainingFeature(object);
    const document = state.getDocument(object);
    if (!feature && document.naming === 'fragment' && document.roots.length === 1) return ROOT;
    let [segment, hasAmbiguousSegment] = [feature?.name ?? state.getClass(object).name, false];
    if (!feature || isMany(feature)) {
      const name = this.findName(object, feature);
      const repeatedNames = getOrCompute(
        this.repeatedNames,
        feature ? `${container} ${feature.id}` : document.uri,
        () => this.collectRepeatedNames(feature ? state.getTargets(container!, feature) : document.roots, feature),
      );
      segment += `[${name?.replace(/[\\\]]/g, '\\$&') ?? ''}]`;
      hasAmbiguousSegment = name === undefined || repeatedNames.has(name);
    }
    return {
      path: `${parent.path}/${segment}`,
      isAmbiguous: parent.isAmbiguous || hasAmbiguousSegment,
      ambiguousContainers: parent.hasAmbiguousSegment
        ? [...parent.ambiguousContainers, container!]
        : parent.ambiguousContainers,
      hasAmbiguousSegment,
    };
  }

  private collectRepeatedNames(siblings: readonly ObjectId[], feature: Feature | undefined): Set<string | undefined> {
    const [seenNames, repeatedNames] = [new Set<string | undefined>(), new Set<string | undefined>()];
    for (const sibling of siblings) {
      const name = this.findName(sibling, feature);
      (seenNames.has(name) ? repeatedNames : seenNames).add(name);
    }
    return repeatedNames;
  }

  /**
   * Formats the attributes and cross-references of `object` for hashing. Default values are omitted, so that adding a
   * feature to the metamodel does not change the hash.
   */
  private formatContent(object: ObjectId): string {
    const { state } = this;
    const type = state.getClass(object);
    const features = getOrCompute(this.storedFeatures, type, () =>
      type.allFeatures.filter(isContentFeature).sort((a, b) => (a.name < b.name ? -1 : 1)),
    );
    let content = '';
    for (const feature of features) {
      const values = state.getValues(object, feature);
      if (values.length === 0 || (!isMany(feature) && values[0] === feature.defaultValue)) continue;
      content += `${feature.name}=${JSON.stringify(values.map((value) => this.formatFeatureValue(feature, value)))}`;
    }
    return content;
  }

  private formatFeatureValue(feature: Feature, value: Value): string | null {
    if (value === null) return null;
    if (!isReference(feature)) return formatValue(feature.type, value) ?? null;
    const target = value as ObjectId;
    return this.findId(target) ?? getDisplayName(this.state, target) ?? this.state.getClass(target).name;
  }
}

/**
 * Whether the feature's values are included in the hash of an object. An `implicit` feature (one that oclkit
 * synthesizes) counts only in a synthesized class, whose objects represent n-ary or qualified links and have nothing
 * else to identify them.
 */
function isContentFeature({ type, derived, transient, containment, opposite, implicit, owner }: Feature): boolean {
  return !!type && !derived && !transient && !containment && !opposite?.containment && (!implicit || !!owner.implicit);
}
