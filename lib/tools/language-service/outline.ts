// The tree of the declarations in a Complete OCL document or a metamodel file.
import type { Classifier, Constraint, Element, Package } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { Clause, Context, OclDocument, Span } from '../../ocl/syntax/syntax-tree.js';
import { formatPath, getPathSpan } from '../../ocl/type-checker/type-names.js';
import { createClassifierSymbol, createFeatureSymbol, type OclSymbol } from './symbols.js';

/**
 * One declaration in an editor's outline view. Its text range, `start` to `end`, includes that of its name (`nameSpan`)
 * and those of its children.
 */
export interface OutlineEntry extends Span, Omit<OclSymbol, 'kind'> {
  readonly kind: Exclude<OclSymbol['kind'], 'keyword'> | 'constraint';
  readonly nameSpan: Span;
  readonly children: readonly OutlineEntry[];
}

export function createDocumentOutline({ contexts }: OclDocument): OutlineEntry[] {
  return contexts.map(createContextEntry);
}

function createContextEntry(context: Context): OutlineEntry {
  const { start, end, path, constructedType, parameters, type, clauses } = context;
  const nameSpan = path.length > 0 ? getPathSpan(path) : (constructedType ?? { start, end: start });
  const typeName = constructedType?.kind === 'collection' ? constructedType.collection : 'Map';
  const name = formatPath(path) || (constructedType ? typeName : formatPath(context.package!));
  const kind = parameters ? 'operation' : type ? 'property' : 'type';
  return { start, end, name, nameSpan, kind, children: clauses.map(createClauseEntry) };
}

function createClauseEntry({ start, end, keyword, name: label, defines }: Clause): OutlineEntry {
  const name = defines?.name ?? label ?? { start, end: start + keyword.length, text: keyword };
  const kind = defines ? (defines.parameters ? 'operation' : 'property') : 'constraint';
  return { start, end, name: name.text, nameSpan: name, kind, detail: keyword, children: [] };
}

/** Returns the entries of the packages of `metamodel` that the file called `fileName` declares. */
export function createMetamodelOutline({ packages }: Metamodel, fileName: string): OutlineEntry[] {
  function createEntries(
    { name, location, documentation }: Element,
    kind: OutlineEntry['kind'],
    children: readonly OutlineEntry[] = [],
    detail?: string,
  ): OutlineEntry[] {
    if (location?.source.name !== fileName) return [];
    const nameSpan = findNameSpan(location.source.text, location.offset, name);
    const start = children.reduce((min, child) => Math.min(min, child.start), location.offset);
    const end = children.reduce((max, child) => Math.max(max, child.end), nameSpan.end);
    const sortedChildren = children.toSorted((a, b) => a.start - b.start);
    return [{ name, location, documentation, kind, detail, nameSpan, start, end, children: sortedChildren }];
  }
  const createConstraintEntries = ({ name = 'inv', location }: Constraint): OutlineEntry[] =>
    createEntries({ name, location }, 'constraint');

  function listMemberEntries(classifier: Classifier): OutlineEntry[] {
    if (classifier.kind === 'datatype') return [];
    if (classifier.kind === 'enumeration')
      return classifier.literals.flatMap((literal) => createEntries(literal, 'literal'));
    return [
      ...classifier.features
        .filter(({ implicit, end }) => !implicit && !end)
        .flatMap((feature) => createEntries(feature, 'property', [], createFeatureSymbol(feature).detail)),
      ...classifier.operations.flatMap((operation) => createEntries(operation, 'operation')),
    ];
  }

  function createClassifierEntries(classifier: Classifier): OutlineEntry[] {
    if (classifier.kind === 'class' && classifier.implicit) return [];
    const members = [
      ...listMemberEntries(classifier),
      ...(classifier.invariants ?? []).flatMap(createConstraintEntries),
    ];
    return createEntries(classifier, 'type', members, createClassifierSymbol(classifier).detail);
  }

  const createPackageEntries = (element: Package): OutlineEntry[] =>
    createEntries(element, 'package', [
      ...element.classifiers.flatMap(createClassifierEntries),
      ...element.packages.flatMap(createPackageEntries),
    ]);
  const entries = packages.filter(({ parent }) => !parent).flatMap(createPackageEntries);
  const text = entries[0]?.location!.source.text ?? '';
  return extendSpans(entries, text, text.length);
}

/**
 * Extends the span of each of `entries` to the start of the next one, or to `limit` for the last, because the metamodel
 * records only where a declaration starts.
 */
function extendSpans(entries: readonly OutlineEntry[], text: string, limit: number): OutlineEntry[] {
  return entries.map((entry, index) => {
    let end = entries[index + 1]?.start ?? limit;
    while (end > entry.end && /\s/.test(text[end - 1])) end--;
    end = Math.max(end, entry.end);
    return { ...entry, end, children: extendSpans(entry.children, text, end) };
  });
}

/** The number of characters after the start of a declaration that are searched for the declared name. */
const MAX_NAME_DISTANCE = 400;

/** Returns the span of the first word `name` after `offset`, or an empty span at `offset` if there is none nearby. */
function findNameSpan(text: string, offset: number, name: string): Span {
  const words = text.slice(offset, offset + MAX_NAME_DISTANCE).matchAll(/[\p{L}\p{N}\p{M}_$]+(?!=|":)/gu);
  for (const { 0: word, index } of words)
    if (word === name) return { start: offset + index, end: offset + index + name.length };
  return { start: offset, end: offset };
}

/** Returns `entries` and all their descendants. */
export function flattenOutline(entries: readonly OutlineEntry[]): OutlineEntry[] {
  return entries.flatMap((entry) => [entry, ...flattenOutline(entry.children)]);
}
