import type { Class } from '../../../metamodel/elements.js';
import { State, type Document } from '../../../metamodel/state/state.js';

/**
 * Returns a copy of `state` in which the serializers skip the instances of the classes that satisfy `isHiddenClass`,
 * and the documents that satisfy `isHiddenDocument`.
 */
export function hideInstances(
  { metamodel, data }: State,
  isHiddenClass: (type: Class) => boolean,
  isHiddenDocument: (document: Document) => boolean,
): State {
  const pages = data.pages.map((header) =>
    isHiddenClass(metamodel.classes[header.classId]) ? { ...header, hidden: true } : header,
  );
  const documents = data.documents.map((document): Document =>
    isHiddenDocument(document) ? { ...document, role: 'metamodel' } : document,
  );
  return new State(metamodel, { ...data, pages, documents });
}
