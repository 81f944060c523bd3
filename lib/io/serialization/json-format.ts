import type { Document, State } from '../../../metamodel/state/state.js';
import { getDocumentExtras, type JsonExtras } from '../../../xmi/instances/extras.js';
import { createOutputDocument, type XmiTarget } from '../../../xmi/saving/write-xmi.js';
import { writeJsonGraph } from '../json/write-json.js';
import type { Workspace } from '../loading/workspace.js';
import type { OutputTarget } from './output-target.js';
import { assertWritableAsOneFile } from './xmi-format.js';
import { collectFilesWithExtras, warnUnknownJsonMembers } from './xml-extras.js';

/** If `document` was read from JSON, returns the details for writing it back alike, such as its notation and id key. */
export function findJsonExtras(document: Document): JsonExtras | undefined {
  return getDocumentExtras(document)?.json;
}

export function* writeJson(state: State, target: XmiTarget, options: JsonExtras): Generator<string> {
  yield* writeJsonGraph(createOutputDocument(state, target), options);
}

/**
 * Serializes the instances as JSON. An output name that ends in `.sirius.json` or `.emf.json` selects Sirius Web JSON
 * or EMF JSON. The default is the notation of the first input, or EMF JSON if that input is not JSON.
 */
export function writeJsonFile(workspace: Workspace, output: OutputTarget): Iterable<string> {
  const { state } = workspace;
  assertWritableAsOneFile(workspace);
  for (const file of collectFilesWithExtras(state, 'JSON'))
    output.warn({ file, message: 'JSON holds only objects: no comments, xmi:uuid or order of a feature map.' });
  const loaded = state.data.documents.filter(({ role }) => role === 'named').map(findJsonExtras)[0];
  const requested = (['sirius', 'emf'] as const).find((name) => output.name.toLowerCase().endsWith(`.${name}.json`));
  const notation = requested ?? loaded?.notation ?? 'emf';
  if (notation === 'emf') warnUnknownJsonMembers(state, output);
  return writeJson(state, output, { idKey: '@id', ...loaded, notation });
}
