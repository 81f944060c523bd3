import { findFeature, isEcoreKind } from '../ecore/view.js';
import { isMany, isReference, type Class, type Feature } from '../elements.js';
import { getColumnFormat, getPageIndex, getSlot, NO_OBJECT, type ObjectId } from '../state/pages.js';
import type { State } from '../state/state.js';
import { computeNamedSegments, encodeName, formatKeyPredicate } from './fragment-segments.js';
import { createValueParser, formatValue } from './lexical-values.js';
import { decodePercentEscapes } from './uri.js';

const FEATURE_SEGMENT = /^@([^[]+?)(?:\.(\d+)|\[(.*)\])?$/s;
const CONDITION = /([^=,]+)=(?:'([^']*)'|"([^"]*)"|(null|\[[^\]]*\]))/g;

/**
 * Returns the target at `index` in a many-valued reference of `owner`, or `NO_OBJECT` if there is none. `column` is the
 * storage of that reference for all objects, from `State.getColumn`.
 */
export function getTargetAt(column: readonly unknown[], owner: ObjectId, index: number): ObjectId {
  const page = column[getPageIndex(owner)] as Int32Array;
  const offset = page[getSlot(owner)] + index;
  return offset < page[getSlot(owner) + 1] ? Math.max(page[offset], NO_OBJECT) : NO_OBJECT;
}

/**
 * Resolves EMF URI fragments that are containment paths, such as `//@books.2`, to objects. Every method returns
 * `NO_OBJECT` if no object matches.
 */
export class PathResolver {
  /**
   * Cached lookup tables for the children of an object. Each maps a child's name, or its key attribute values in the
   * form `isbn='1'`, to the child.
   */
  private readonly indexes = new Map<string, Map<string, ObjectId>>();

  /**
   * `gaps` maps `"<object> <featureId>"` to the list indexes of the unresolved `href`s in that reference of that
   * object. The stored list omits them, but the index in a path segment such as `@books.2` counts them.
   */
  constructor(
    private readonly state: State,
    private readonly gaps: ReadonlyMap<string, number[]> = new Map(),
  ) {}

  resolvePath(roots: readonly ObjectId[], path: string): ObjectId {
    const [, root, ...segments] = path.split('/');
    let object = /^\d*$/.test(root) ? (roots[Number(root)] ?? NO_OBJECT) : this.findRootByName(roots, root);
    if (root.startsWith('new') && this.state.has(Number(root.slice(3)))) object = Number(root.slice(3));
    for (const segment of segments) {
      if (object !== NO_OBJECT && segment !== '') object = this.resolveSegment(object, segment);
    }
    return object;
  }

  /**
   * Returns the EPackage among `roots` that is called `name`. Eclipse's editors may start a URI fragment with the name
   * of a root package instead of its index.
   */
  private findRootByName(roots: readonly ObjectId[], name: string): ObjectId {
    const isNamed = (root: ObjectId): boolean => {
      const type = this.state.getClass(root);
      return isEcoreKind(type, 'EPackage') && this.state.getValue(root, findFeature(type, 'name')!) === name;
    };
    return roots.find(isNamed) ?? NO_OBJECT;
  }

  private resolveSegment(owner: ObjectId, segment: string): ObjectId {
    const [, name, index, predicate] = FEATURE_SEGMENT.exec(segment) ?? [];
    if (name === undefined) return this.findChildByName(owner, segment);
    const feature = findFeature(this.state.getClass(owner), name);
    if (!feature || !isReference(feature)) return NO_OBJECT;
    if (predicate !== undefined) return this.findChildByKeys(owner, feature, predicate);
    if (!isMany(feature))
      return Number(index ?? 0) === 0 ? (this.getChildren(owner, feature)[0] ?? NO_OBJECT) : NO_OBJECT;
    const gaps = this.gaps.get(`${owner} ${feature.id}`) ?? [];
    if (index === undefined || gaps.includes(Number(index))) return NO_OBJECT;
    const skipped = gaps.filter((gap) => gap < Number(index)).length;
    return getTargetAt(this.state.getColumn(getColumnFormat(feature)), owner, Number(index) - skipped);
  }

  private getChildren(owner: ObjectId, feature: Feature): ObjectId[] {
    return this.state.getTargets(owner, feature).filter((child) => child >= 0);
  }

  private findChildByName(owner: ObjectId, segment: string): ObjectId {
    if (!isEcoreKind(this.state.getClass(owner), 'EModelElement')) return NO_OBJECT;
    const normalizeSegment = (text: string): string =>
      text.replace(/(?!^%.*%(?:\.\d+)?$)(%[\dA-F]{2})+/gi, decodePercentEscapes);
    const listEntries = (): [string, ObjectId][] =>
      [...computeNamedSegments(this.state, owner)].map(([child, childSegment]) => [
        normalizeSegment(childSegment),
        child,
      ]);
    return this.lookUpChild(String(owner), listEntries, normalizeSegment(segment));
  }

  private findChildByKeys(owner: ObjectId, feature: Feature & { type: Class }, predicate: string): ObjectId {
    const keys: Feature[] = [];
    const conditions: string[] = [];
    for (const [, name, singleQuoted, doubleQuoted, unquoted] of predicate.matchAll(CONDITION)) {
      const key = findFeature(feature.type, name);
      if (!key || isReference(key)) return NO_OBJECT;
      const value = unquoted ? null : createValueParser(key.type)(decodePercentEscapes(singleQuoted ?? doubleQuoted));
      if (value === undefined) return NO_OBJECT;
      keys.push(key);
      conditions.push(`${name}=${unquoted ?? `'${encodeName(formatValue(key.type, value))}'`}`);
    }
    if (keys.length === 0) return NO_OBJECT;
    const listEntries = (): [string, ObjectId][] =>
      this.getChildren(owner, feature).map((child) => [formatKeyPredicate(this.state, child, keys), child]);
    return this.lookUpChild(
      [owner, feature.id, ...keys.map((key) => key.id)].join(),
      listEntries,
      conditions.join(','),
    );
  }

  /**
   * Returns the child object for `key` in the lookup table cached as `indexName`, which is built from `listEntries` on
   * first use. If several children have the same key, returns the first.
   */
  private lookUpChild(indexName: string, listEntries: () => [string, ObjectId][], key: string): ObjectId {
    if (!this.indexes.has(indexName)) this.indexes.set(indexName, new Map(listEntries().reverse()));
    return this.indexes.get(indexName)!.get(key) ?? NO_OBJECT;
  }
}
