import { host } from '#host';
import { toRelativeUri } from '../../../metamodel/identity/uri.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { findSourceElement } from '../../../xmi/uml/writing/nodes.js';
import { writeUmlModel, writeUmlState } from '../../../xmi/uml/writing/write-uml.js';
import type { Workspace } from '../loading/workspace.js';
import type { OutputTarget } from './output-target.js';

/**
 * Serializes the workspace's objects as UML instance specifications. If the classes were loaded from UML files and the
 * objects from separate files, the output refers to the classes in those UML files. Otherwise it includes the classes
 * too.
 */
export function writeUmlFile(
  { state, dialect, ecore, oclDocuments }: Workspace,
  output: OutputTarget,
): Iterable<string> {
  if (ecore) throw new OclError({ message: 'UML XMI cannot hold an Ecore metamodel or its instances.' });
  const origins = state.metamodel.classes.filter((type) => !type.package.builtIn).map(findSourceElement);
  const modelFiles = new Set(origins.flatMap((origin) => origin?.source.name ?? []));
  for (const file of modelFiles) {
    if (host.toUri(file) !== output.uri) continue;
    throw new OclError({ file, message: 'Writing over this model would lose its diagrams, behaviour and profiles.' });
  }
  const documents = state.data.documents.filter(({ hasUmlElements }) => !hasUmlElements);
  const hasSeparateInstanceFiles = documents.length > 0 && documents.every(({ name }) => !modelFiles.has(name));
  if (hasSeparateInstanceFiles && origins.every(Boolean))
    return writeUmlState(state, ({ name }) => toRelativeUri(host.toUri(name), output.uri));

  for (const file of modelFiles) {
    output.warn({
      file,
      message: 'Only classes, their OCL and instances are written: no diagrams, behaviour, profiles or extensions.',
    });
  }
  for (const { text } of oclDocuments) {
    output.warn({
      file: text.getLocation(0).source.name,
      message: 'This OCL is not written into the UML file. Keep it beside it.',
    });
  }
  return writeUmlModel(state, dialect === 'use' ? 'use' : 'standard');
}
