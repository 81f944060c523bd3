import type { Document, State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';

const DOCUMENT_KEYS: readonly ((document: Document) => string)[] = [
  ({ uri }) => uri,
  ({ uri }) => uri.slice(uri.lastIndexOf('/') + 1),
  ({ naming }) => naming,
];

/**
 * For each document (file) of `before`, returns the index of the corresponding document of `after`. Documents are
 * matched by URI, then by file name, then in order. An unmatched one gets an index beyond the documents of `after`.
 */
export function matchDocuments(before: State, after: State): number[] {
  const [preDocuments, postDocuments] = [before.data.documents, after.data.documents];
  const indexes = preDocuments.map(() => -1);
  const unmatched = new Set(postDocuments.keys());
  for (const getKey of DOCUMENT_KEYS) {
    const getRoleAndKey = (document: Document): string => `${document.role} ${getKey(document)}`;
    const candidatesByKey = new Map<string, number[]>();
    for (const index of [...unmatched].reverse())
      getOrCompute(candidatesByKey, getRoleAndKey(postDocuments[index]), () => []).push(index);
    preDocuments.forEach((document, preIndex) => {
      if (indexes[preIndex] < 0)
        unmatched.delete((indexes[preIndex] = candidatesByKey.get(getRoleAndKey(document))?.pop() ?? -1));
    });
  }
  let next = postDocuments.length;
  return indexes.map((index) => (index < 0 ? next++ : index));
}
