import { findFeature } from '../../metamodel/ecore/view.js';
import { isMany, isReference } from '../../metamodel/elements.js';
import { findIdValue } from '../../metamodel/identity/fragment-segments.js';
import { getTargetAt, PathResolver } from '../../metamodel/identity/path-resolver.js';
import { decodePercentEscapes, splitHref } from '../../metamodel/identity/uri.js';
import { getColumnFormat, NO_OBJECT, type Column, type ObjectId } from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { getLocalName } from '../xml/namespaces.js';
import type { OpenDocument } from './document.js';
import { isCounterCode, NO_INDEX } from './reference-table.js';

interface TargetList {
  readonly owner: ObjectId;
  readonly column: Column;
}

/**
 * Finds the target objects of the references in loaded documents, which are written as ids, as paths such as
 * `//@books.3`, or as URIs into other documents.
 */
export class ReferenceResolver {
  private readonly paths: PathResolver;
  private readonly documentsByNamespace = new Map<string, OpenDocument[]>();
  private readonly idValues = new Map<OpenDocument, Map<string, ObjectId>>();

  constructor(
    private readonly state: State,
    private readonly documents: readonly OpenDocument[],
  ) {
    this.paths = new PathResolver(state);
  }

  /**
   * Returns a function that maps a code (the negative integer that stands for an unresolved reference in `document`) to
   * the target object, or to `NO_OBJECT`. For ids such as `task12`, `ReferenceTable.findCounterTarget` is faster and
   * should be tried first.
   */
  createCodeResolver(document: OpenDocument): (code: number) => ObjectId {
    const { references } = document;
    const targetsBySymbol = references.objects.items;
    const lists = new Map<number, TargetList | null>();
    return (code) => {
      if (isCounterCode(code)) return this.resolveReference(document, references.getReferenceText(code));
      const symbol = references.getSymbol(code);
      const index = references.getListIndex(code);
      if (index === NO_INDEX) {
        return targetsBySymbol[symbol] !== NO_OBJECT
          ? targetsBySymbol[symbol]
          : (targetsBySymbol[symbol] = this.resolveReference(document, references.getReferenceText(code)));
      }
      let list = lists.get(symbol);
      if (list === undefined) lists.set(symbol, (list = this.findList(document, references.symbols.texts[symbol])));
      return list
        ? getTargetAt(list.column, list.owner, index)
        : this.resolveReference(document, references.getReferenceText(code));
    };
  }

  private resolveReference(from: OpenDocument, reference: string): ObjectId {
    const { document: location, fragment } = splitHref(reference);
    const document = location === '' ? from : from.linkedDocuments.get(location);
    if (!document) return NO_OBJECT;
    // EMF ignores a query such as `?Book?` at the end of a fragment.
    const bareFragment = fragment.replace(/\?[^?]*\?$/, '');
    if (bareFragment.startsWith('/')) return this.paths.resolvePath(document.roots, bareFragment);
    const target = this.findById(document, bareFragment);
    if (target !== NO_OBJECT) return target;
    const namespace = from.qualifiedNames.findNamespace(reference);
    return namespace === undefined
      ? this.findById(document, decodePercentEscapes(bareFragment))
      : this.findInNamespace(from, namespace, getLocalName(reference));
  }

  /**
   * Returns the object with `id` in a document whose `targetNamespace` is `namespace`, or `NO_OBJECT`. Searches `from`
   * and the documents that it refers to first, then all other loaded documents.
   */
  private findInNamespace(from: OpenDocument, namespace: string, id: string): ObjectId {
    const others = getOrCompute(this.documentsByNamespace, namespace, () =>
      this.documents.filter(({ qualifiedNames }) => qualifiedNames.targetNamespace === namespace),
    );
    for (const candidates of [[from], from.linkedDocuments.values(), others]) {
      for (const document of candidates) {
        const target = document?.qualifiedNames.targetNamespace === namespace ? this.findById(document, id) : NO_OBJECT;
        if (target !== NO_OBJECT) return target;
      }
    }
    return NO_OBJECT;
  }

  private findList(from: OpenDocument, reference: string): TargetList | null {
    const slash = reference.lastIndexOf('/@');
    const ownerPath = reference.slice(0, slash);
    const owner = splitHref(ownerPath).fragment.startsWith('/') ? this.resolveReference(from, ownerPath) : NO_OBJECT;
    const feature = owner !== NO_OBJECT && findFeature(this.state.getClass(owner), reference.slice(slash + 2));
    if (!feature || !isReference(feature) || !isMany(feature)) return null;
    return { owner, column: this.state.getColumn(getColumnFormat(feature)) };
  }

  private findById(document: OpenDocument, id: string): ObjectId {
    const labelled = document.references.findObjectById(id);
    if (labelled !== NO_OBJECT) return labelled;
    if (!this.idValues.has(document)) this.idValues.set(document, this.indexIdValues(document));
    return this.idValues.get(document)!.get(id) ?? NO_OBJECT;
  }

  private indexIdValues({ objects }: OpenDocument): Map<string, ObjectId> {
    const index = new Map<string, ObjectId>();
    for (let position = objects.length - 1; position >= 0; position--) {
      const id = findIdValue(this.state, objects.items[position]);
      if (id !== undefined) index.set(id, objects.items[position]);
    }
    return index;
  }
}
