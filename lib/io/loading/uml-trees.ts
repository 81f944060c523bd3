import type { StateBuilder } from '../../../metamodel/state/builder.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { collectErrors } from '../../../metamodel/support/ocl-error.js';
import type { UmlDocument } from '../../../xmi/uml/documents.js';
import { parseUml } from '../../../xmi/uml/streamed-tree.js';
import { readSource, type InputFile } from './input-file.js';
import type { LoadContext } from './workspace.js';

const documentsByLoad = new WeakMap<StateBuilder, Map<string, UmlDocument | undefined>>();

/**
 * Parses the UML `file`, and caches the result for the current load. A file may be read twice, to define classes and to
 * be queried as an instance of the UML metamodel, but is parsed, and a syntax error reported, only once.
 */
export function parseUmlFile(file: InputFile, { builder, problems }: LoadContext): UmlDocument | undefined {
  const documents = getOrCompute(documentsByLoad, builder, () => new Map<string, UmlDocument | undefined>());
  return getOrCompute(documents, file.uri, () => {
    const root = collectErrors(problems.errors, () => parseUml(readSource(file)));
    return root && { root, uri: file.uri };
  });
}
