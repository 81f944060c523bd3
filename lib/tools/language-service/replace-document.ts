import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { createEngine } from '../../model/engine.js';
import { createModel, type Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { parseDocument } from '../../ocl/syntax/document-grammar.js';
import { findOclDocument, replaceOclDocument } from './edited-document.js';

/**
 * Returns a copy of `model` with the same objects, in which `source` replaces the OCL document of the same name.
 * Returns `undefined` if all files must be reloaded: if SOIL scripts or derived associations make the objects depend on
 * the OCL, if the imports changed, or if the last load had errors.
 */
export function tryReplaceDocument(model: Model, source: Source): Model | undefined {
  const { workspace, engine, loadMs } = getCore(model);
  const { scripts, metamodel, problems } = workspace;
  const derivesLinks = metamodel.associations.some(
    ({ linkClass, ends }) => linkClass && ends.some(({ derivation }) => derivation),
  );
  if (scripts.length > 0 || derivesLinks || problems.errors.length > 0) return undefined;

  const recoverableErrors: Problem[] = workspace.recoverableErrors.filter(({ file }) => file !== source.name);
  const document = parseDocument(source, recoverableErrors, engine.registry.dialect.syntaxOptions);
  const editedWorkspace = { ...replaceOclDocument(workspace, source.name, document), recoverableErrors };
  const [before, after] = [findOclDocument(workspace, source.name)?.imports ?? [], document.imports];
  const hasSameImports =
    before.length === after.length &&
    after.every(
      (entry, index) => entry.uri === before[index].uri && editedWorkspace.importedPackages.get(entry)!.length > 0,
    );
  if (!hasSameImports) return undefined;
  return createModel(
    createEngine(editedWorkspace, engine.program.options.planner, engine.plugins, engine.ruleLevels),
    editedWorkspace,
    loadMs,
  );
}
