// An OCL document or a metamodel, loaded with the files that it needs.
import { formatProblem, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../../metamodel/support/source.js';
import { collectConstraints } from '../../../engine/constraints/collect-constraints.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { listRuleNames } from '../../../engine/validation/validate.js';
import { getExtension } from '../../../io/loading/input-file.js';
import type { Workspace } from '../../../io/loading/workspace.js';
import { DIALECTS } from '../../../ocl/stdlib/dialect.js';
import { parseDocument } from '../../../ocl/syntax/document-grammar.js';
import type { OclDocument } from '../../../ocl/syntax/syntax-tree.js';
import { checkSource, createDocumentAnalyzer } from '../../../tools/language-service/analyzers.js';
import { findOclDocument, replaceOclDocument } from '../../../tools/language-service/edited-document.js';
import {
  listDocumentFragments,
  listEmbeddedFragments,
  type OclFragment,
} from '../../../tools/language-service/ocl-fragments.js';
import {
  createDocumentOutline,
  createMetamodelOutline,
  type OutlineEntry,
} from '../../../tools/language-service/outline.js';
import { toDiagnostic, type Diagnostic } from '../../../tools/language-service/service.js';
import { resolveRuleSettings } from '../config/rule-settings.js';
import { normalizePath } from './document-paths.js';
import type { EditorFiles, FileRevisions } from './editor-files.js';
import { loadRequest } from './load-request.js';
import type { LoadRequest } from './projects.js';

export const isOclPath = (path: string): boolean => getExtension(path) === '.ocl';

export class LoadedDocument {
  readonly source: Source;
  private embeddedFragments: readonly OclFragment[] | undefined;

  private constructor(
    readonly request: LoadRequest,
    text: string,
    readonly workspace: Workspace,
    readonly revisions: FileRevisions,
  ) {
    this.source = { name: request.path, text };
  }

  /**
   * Loads the document of `request`. The metamodels of `previous`, the last load of this document, are reused if only
   * OCL files have changed since, and their imports and package names have not.
   */
  static async load(request: LoadRequest, files: EditorFiles, previous?: LoadedDocument): Promise<LoadedDocument> {
    const isSameRequest = JSON.stringify(previous?.request) === JSON.stringify(request);
    const updated = isSameRequest ? previous!.tryUpdate(files) : undefined;
    if (updated) return updated;
    const text = files.readText(request.path) ?? '';
    const { workspace, revisions } = await loadRequest(request, files);
    // Drop the workspace's syntax errors for this file: `checkOcl` reports them for the editor's text, which may be
    // newer.
    const syntaxErrors: Problem[] = [];
    if (isOclPath(request.path))
      parseDocument({ name: request.path, text }, syntaxErrors, DIALECTS[workspace.dialect].syntaxOptions);
    const syntaxMessages = new Set(syntaxErrors.map(formatProblem));
    const recoverableErrors = workspace.recoverableErrors.filter((error) => !syntaxMessages.has(formatProblem(error)));
    return new LoadedDocument(request, text, { ...workspace, recoverableErrors }, revisions);
  }

  /**
   * Lists the OCL texts (.ocl files, and expressions embedded in metamodels) that are loaded with this document. For an
   * .ocl document, the embedded expressions are listed only with `includesOtherFiles`.
   */
  listFragments(includesOtherFiles = false): OclFragment[] {
    const needsEmbedded = includesOtherFiles || !isOclPath(this.source.name);
    const embedded = needsEmbedded ? (this.embeddedFragments ??= listEmbeddedFragments(this.workspace)) : [];
    return [...listDocumentFragments(this.workspace), ...embedded];
  }

  createOutline(): OutlineEntry[] {
    const document = findOclDocument(this.workspace, this.source.name);
    return document
      ? createDocumentOutline(document)
      : createMetamodelOutline(this.workspace.metamodel, this.source.name);
  }

  /** Returns the syntax and type errors. If another file cannot be read, that is a warning at the start of the text. */
  collectDiagnostics(): Diagnostic[] {
    const { source, workspace } = this;
    const isLocal = ({ file }: Problem): boolean => file === source.name;
    const { errors, warnings } = this.checkOcl();
    const loadErrors = [...workspace.problems.errors, ...workspace.recoverableErrors];
    const otherError = workspace.problems.errors.find((error) => !isLocal(error));
    return [
      ...[...loadErrors.filter(isLocal), ...errors].map((error) => toDiagnostic(error, 'error', source)),
      ...[...workspace.problems.warnings.filter(isLocal), ...warnings].map((warning) =>
        toDiagnostic(warning, 'warning', source),
      ),
      ...(otherError ? [toDiagnostic({ message: formatProblem(otherError) }, 'warning', source)] : []),
    ];
  }

  private checkOcl(): ReturnType<typeof checkSource> {
    const { source, workspace, request } = this;
    const listIgnoredRules = (registry: ConstraintRegistry): readonly string[] =>
      resolveRuleSettings(request.options, () => listRuleNames(registry)).disabledNames;
    if (isOclPath(source.name))
      return createDocumentAnalyzer(workspace, source.name, listIgnoredRules).analyze(source.text);
    const loadedSource = workspace.metamodel.packages.find(({ location }) => location?.source.name === source.name)
      ?.location?.source;
    const registry = collectConstraints(workspace);
    return checkSource(registry, loadedSource ?? source, listIgnoredRules(registry));
  }

  /**
   * Returns this document with each changed OCL file parsed again. Returns `undefined` if a full reload is needed,
   * because another kind of file has changed, or an OCL file's imports or package names have.
   */
  private tryUpdate(files: EditorFiles): LoadedDocument | undefined {
    const changedPaths = files.listChangedPaths(this.revisions);
    if (changedPaths.length === 0) return this;
    let { workspace } = this;
    const revisions = new Map(this.revisions);
    for (const path of changedPaths) {
      const names = workspace.oclDocuments.map(({ text }) => text.getLocation(0).source.name);
      const name = names.find((candidate) => normalizePath(candidate) === path);
      revisions.set(path, files.getRevision(path));
      const text = name && files.readText(path);
      if (name === undefined || text === undefined) return undefined;
      const previous = findOclDocument(workspace, name)!;
      const document = parseDocument({ name, text }, [], DIALECTS[workspace.dialect].syntaxOptions);
      if (formatDependencies(previous) !== formatDependencies(document)) return undefined;
      workspace = replaceOclDocument(workspace, name, document);
    }
    return new LoadedDocument(this.request, files.readText(this.source.name) ?? '', workspace, revisions);
  }
}

/**
 * Serializes the imports and package names of `document`, which determine the files that are loaded with it. Comparing
 * two results shows whether an edit changed them.
 */
function formatDependencies({ imports, contexts }: OclDocument): string {
  return JSON.stringify([imports, [...new Set(contexts.map((context) => context.package?.[0].text))]]);
}
