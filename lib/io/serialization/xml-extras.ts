import { getObjectName } from '../../../metamodel/identity/object-names.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { getDocumentExtras, getObjectExtras, type ObjectExtras } from '../../../xmi/instances/extras.js';
import type { OutputTarget } from './output-target.js';

/**
 * Returns the names of the input files that have XML content which is not model data, such as comments, and which
 * saving in the non-XML format `formatName` would drop. Throws an `OclError` instead if that content includes element
 * text or extension elements, because dropping those would lose data.
 */
export function collectFilesWithExtras(state: State, formatName: string): Set<string> {
  const throwUnrepresentable = (containerName: string): never => {
    throw new OclError({ message: `${formatName} cannot hold the text or extensions inside ${containerName}.` });
  };
  const files = new Set<string>();
  for (const document of state.data.documents) {
    const extras = document.role === 'metamodel' ? undefined : getDocumentExtras(document);
    if (extras?.elements.length) throwUnrepresentable(document.name);
    if (extras?.prologue.length || extras?.epilogue.length) files.add(document.name);
  }
  for (const object of state.getObjects()) {
    const extras = getObjectExtras(state, object);
    if (extras?.content.some(isContent)) throwUnrepresentable(getObjectName(state, object));
    if (extras && !extras.jsonMembers) files.add(state.getDocument(object).name);
  }
  return files;
}

/**
 * Warns for each Sirius Web JSON input that has members which are not features, because any other output format drops
 * them.
 */
export function warnUnknownJsonMembers({ data }: State, { warn }: OutputTarget): void {
  for (const document of data.documents) {
    if (document.role === 'named' && getDocumentExtras(document)?.json?.hasUnknownMembers)
      warn({ file: document.name, message: 'Members that are not features are written only to Sirius Web JSON.' });
  }
}

function isContent(part: ObjectExtras['content'][0]): boolean {
  return typeof part === 'string' ? part.trim() !== '' : 'name' in part;
}
