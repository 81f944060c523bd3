import { host } from '#host';
import type { Class } from '../../../metamodel/elements.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { writeUmlElements } from '../../../xmi/uml/data/element-writer.js';
import { getExtension } from '../loading/input-file.js';
import type { Workspace } from '../loading/workspace.js';
import type { OutputTarget } from '../serialization/output-target.js';
import { collectReferencesToOriginals } from '../serialization/incoming-references.js';
import { findSavedElementDocument, omitUmlElements } from '../serialization/uml-elements.js';
import { findUnsavedComment } from './ecore-text/unsaved-comments.js';
import { findFormatByExtension, XMI_FORMAT } from './registry.js';

/** Serializes the input instances for a file at `path`, in the format that its extension selects. */
export function serialize(workspace: Workspace, path: string, warn: OutputTarget['warn'] = () => {}): Iterable<string> {
  const { write, extensions } = findFormatByExtension(path) ?? XMI_FORMAT;
  if (!write) throw new OclError({ message: `${getExtension(path)} files can be read, but not written.` });
  const isUmlOutput = getExtension(path) === '.uml';
  const elementDocument = findSavedElementDocument(workspace.state, isUmlOutput);
  if (elementDocument) {
    if (isUmlOutput || write === XMI_FORMAT.write)
      return writeUmlElements(workspace.state, elementDocument, { uri: host.toUri(path) });
    throw new OclError({
      message: `UML elements cannot be written to a ${getExtension(path)} file. Name a .uml file.`,
    });
  }
  for (const warning of [
    ...collectUnsavedComments(workspace),
    ...collectReferencesToOriginals(workspace, host.toUri(path)),
  ])
    warn(warning);
  if (!extensions.includes('.soil')) assertNoScriptOnlyContent(workspace.state);
  return write(omitUmlElements(workspace), { name: path, uri: host.toUri(path), warn });
}

/**
 * Throws an `OclError` if `state` has content that only a .soil file can store, such as the current state of a state
 * machine.
 */
function assertNoScriptOnlyContent(state: State): void {
  const { classes, features } = state.metamodel;
  const assertNone = (type: Class, hasContent: (object: ObjectId) => boolean, description: string): void => {
    const object = state.getExtent(type).find(hasContent);
    if (object === undefined) return;
    throw new OclError({
      message: `${getObjectName(state, object)} ${description}, which only a .soil file can store.`,
    });
  };
  for (const { name, feature } of classes.flatMap(({ stateMachines }) => stateMachines ?? [])) {
    const hasLeftFirstState = (object: ObjectId): boolean => state.getValue(object, feature) !== feature.defaultValue;
    assertNone(feature.owner, hasLeftFirstState, `has left the first state of '${name}'`);
  }
  for (const feature of features.filter(({ allowsNullElements }) => allowsNullElements)) {
    const hasNullElement = (object: ObjectId): boolean => state.getValues(object, feature).includes(null);
    assertNone(feature.owner, hasNullElement, `has an undefined element in '${feature.name}'`);
  }
}

/**
 * When metamodels are being converted, returns a warning for each OCLinEcore or Emfatic input with a comment that the
 * output would lose.
 */
export function collectUnsavedComments({ state, metamodel, metamodelsAreData }: Workspace): Problem[] {
  if (!metamodelsAreData) return [];
  const names = state.data.documents.filter(({ role }) => role === 'named').map(({ name }) => name);
  const sources = new Set(metamodel.packages.flatMap(({ location }) => location?.source ?? []));
  return [...sources].flatMap((source) => {
    const pattern = names.includes(source.name) && findFormatByExtension(source.name)?.commentPattern;
    return (pattern && findUnsavedComment(source, pattern, state)) || [];
  });
}
