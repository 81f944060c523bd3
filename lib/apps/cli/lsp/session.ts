// The state of the language server: the open documents, and the diagnostics of all files.
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Connection, Diagnostic } from 'vscode-languageserver/node';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { formatProblem } from '../../../../metamodel/support/ocl-error.js';
import { BackgroundValidator } from './background-validator.js';
import { convertMessage, convertTextDiagnostic, groupMessagesByPath, limitDiagnostics } from './diagnostics.js';
import { DocumentPaths, normalizePath } from './document-paths.js';
import { EditorFiles, type EditorBuffer } from './editor-files.js';
import { isOclPath, LoadedDocument } from './loaded-document.js';
import { Projects, type LoadRequest, type ServerSettings } from './projects.js';

/** The pause in typing after which the other open documents are checked and the instances are validated. */
const REFRESH_DELAY_MS = 250;

interface OpenDocument {
  /** A copy of the editor's document, which later changes do not modify. */
  readonly snapshot: TextDocument;
  loaded?: LoadedDocument;
  /**
   * The syntax and type errors from the last type check of this document. `checked` is the version of the document that
   * was checked.
   */
  diagnostics?: readonly Diagnostic[];
  checked?: LoadedDocument;
}

export class Session {
  readonly paths = new DocumentPaths();
  readonly files: EditorFiles;
  readonly projects: Projects;
  /** The directories that the editor has open. Call `refresh` after changing them. */
  readonly roots: string[] = [];
  private readonly buffers = new Map<string, EditorBuffer>();
  private readonly documents = new Map<string, OpenDocument>();
  private readonly published = new Map<string, { key: string; diagnostics: readonly Diagnostic[] }>();
  private readonly validator: BackgroundValidator;
  private revision = 0;
  private refreshTimer: NodeJS.Timeout | undefined;

  /** `onDependencies` receives the paths of the files on which the diagnostics depend. */
  constructor(
    private readonly connection: Connection,
    settings: ServerSettings,
    private readonly onDependencies: (paths: ReadonlySet<string>) => void,
  ) {
    this.files = new EditorFiles(this.roots, this.buffers);
    this.projects = new Projects(settings, this.files);
    this.validator = new BackgroundValidator(this.files, () => this.publishDiagnostics());
  }

  updateDocument(document: TextDocument): void {
    const { uri, languageId, version } = document;
    const path = this.paths.assignPath(uri, languageId, this.roots[0] ?? normalizePath('.'));
    // Replace a byte order mark with a space, because the loader would drop it, and its offsets would then differ from
    // the editor's. If `<` follows, remove the mark instead, since XML allows no leading space.
    const text = document.getText().replace(/^\uFEFF(<?)/, (_, bracket: string) => bracket || ' ');
    const snapshot = TextDocument.create(uri, languageId, version, text);
    const previous = this.documents.get(path);
    const revision = ++this.revision;
    this.buffers.set(path, { text, revision });
    this.documents.set(path, { snapshot, loaded: previous?.loaded });
    if (!previous) this.clearSearchCaches();
    // Defer the check until the queued edits have been applied, so that only the latest revision is checked.
    void setImmediate().then(async () => {
      if (revision !== this.buffers.get(path)?.revision) return;
      if (!this.projects.findRole(path) && !this.listDependencies().has(path)) return;
      this.scheduleRefresh();
      await this.checkDocument(path);
    });
  }

  closeDocument(uri: string): void {
    const path = this.paths.findPath(uri)!;
    this.buffers.delete(path);
    this.documents.delete(path);
    this.publishDiagnostics();
    this.scheduleRefresh();
  }

  /** Discards the cached directory searches and rechecks the documents, after files were created, deleted or saved. */
  refresh(): void {
    this.clearSearchCaches();
    // Force a reload of each document that has diagnostics, because a new file may be the metamodel that it lacked.
    for (const document of this.documents.values()) if (document.diagnostics?.length) document.loaded = undefined;
    this.scheduleRefresh();
  }

  findSnapshot(path: string): TextDocument | undefined {
    return this.documents.get(path)?.snapshot;
  }

  getDiagnostics(path: string): readonly Diagnostic[] {
    return this.published.get(path)?.diagnostics ?? [];
  }

  /** Loads the document at `path`, if it is open and is an OCL document or a metamodel. */
  async loadDocument(path: string): Promise<LoadedDocument | undefined> {
    const document = this.documents.get(path);
    if (!document || !this.hasDefinitions(path)) return undefined;
    const request = this.projects.createDocumentRequest(path);
    return (document.loaded = await LoadedDocument.load(request, this.files, document.loaded));
  }

  listDependencies(): Set<string> {
    const loads = [...[...this.documents.values()].map(({ checked }) => checked), ...this.validator.listResults()];
    return new Set([
      ...this.listProjects().map(({ path }) => path),
      ...loads.flatMap((load) => [...(load?.revisions.keys() ?? [])]),
    ]);
  }

  private hasDefinitions(path: string): boolean {
    const role = this.projects.findRole(path);
    return role === 'metamodel' || role === 'mixed' || isOclPath(path);
  }

  private clearSearchCaches(): void {
    this.files.clearCaches();
    this.projects.clearCaches();
  }

  private listProjects(): NonNullable<ReturnType<Projects['findProject']>>[] {
    const directories = new Set([...[...this.documents.keys()].map(dirname), ...this.roots]);
    return [...new Set([...directories].flatMap((directory) => this.projects.findProject(directory) ?? []))];
  }

  private scheduleRefresh(): void {
    clearTimeout(this.refreshTimer);
    const timer = (this.refreshTimer = setTimeout(async () => {
      try {
        this.validator.updateRequests(this.listValidationRequests());
        for (const path of [...this.documents.keys()]) {
          await setImmediate();
          if (timer !== this.refreshTimer) return;
          await this.checkDocument(path);
        }
        this.publishDiagnostics();
      } catch (error) {
        this.connection.console.error(String((error as Error).stack ?? error));
      }
    }, REFRESH_DELAY_MS));
  }

  /**
   * Returns what to validate: a request for each project (a configuration file and the files that it lists), and one
   * for each open instance or metamodel file that no project covers.
   */
  private listValidationRequests(): LoadRequest[] {
    const projectRequests = this.listProjects().flatMap((project) => this.projects.createProjectRequest(project) ?? []);
    const coveredPaths = new Set(projectRequests.flatMap(({ files }) => files));
    const isValidated = (path: string): boolean => {
      const role = this.projects.findRole(path);
      const isProjectMetamodel =
        role === 'metamodel' && this.projects.findProject(dirname(path))?.rolesByPath.has(path);
      return role !== undefined && role !== 'rules' && !isProjectMetamodel && !coveredPaths.has(path);
    };
    const paths = [...this.documents.keys()].filter(isValidated);
    return [...paths.map((path) => this.projects.createDocumentRequest(path)), ...projectRequests];
  }

  private async checkDocument(path: string): Promise<void> {
    const document = this.documents.get(path);
    if (!document) return;
    try {
      const loaded = await this.loadDocument(path);
      if (loaded === document.checked) return;
      document.checked = loaded;
      document.diagnostics = loaded
        ?.collectDiagnostics()
        .map((entry) => convertTextDiagnostic(entry, document.snapshot));
    } catch (error) {
      this.connection.console.error(String((error as Error).stack ?? error));
      document.diagnostics = [convertMessage({ severity: 'error', message: `The check failed. ${String(error)}` })];
    }
    this.publishDiagnostics();
  }

  private collectDiagnostics(): Map<string, Diagnostic[]> {
    const diagnosticsByPath = new Map<string, Diagnostic[]>();
    const getList = (path: string): Diagnostic[] => getOrCompute(diagnosticsByPath, path, () => []);
    for (const [path, { diagnostics }] of this.documents)
      if (diagnostics) diagnosticsByPath.set(path, [...diagnostics]);
    for (const { path, errors } of this.listProjects()) {
      for (const error of errors) {
        const isInConfig = error.file !== undefined && normalizePath(error.file) === path;
        getList(path).push(
          convertMessage({ ...(isInConfig ? error : { message: formatProblem(error) }), severity: 'error' }),
        );
      }
    }
    for (const result of this.validator.listResults()) {
      const isCurrent = (path: string): boolean => result.revisions.get(path) === this.files.getRevision(path);
      for (const path of result.request.files) if (this.documents.has(path) && isCurrent(path)) getList(path);
      for (const [path, messages] of groupMessagesByPath(result)) {
        const document = this.documents.get(path);
        // Skip the validation messages for a file that was edited after `result` was computed: `document.diagnostics`
        // already has the errors of its current text.
        if (document?.diagnostics && result.revisions.has(path) && !isCurrent(path)) continue;
        for (const message of messages) getList(path).push(convertMessage(message, document?.snapshot));
      }
    }
    return diagnosticsByPath;
  }

  /** Sends the diagnostics that have changed. Those of an edited document are sent once its new text is checked. */
  private publishDiagnostics(): void {
    const diagnosticsByPath = this.collectDiagnostics();
    const results = this.validator.listResults();
    for (const path of new Set([...diagnosticsByPath.keys(), ...this.published.keys()])) {
      const document = this.documents.get(path);
      const revision = this.files.getRevision(path);
      const isOutdated = results.some(({ revisions }) => (revisions.get(path) ?? revision) !== revision);
      if (
        document &&
        !document.diagnostics &&
        (this.hasDefinitions(path) || (isOutdated && this.projects.findRole(path)))
      )
        continue;
      const diagnostics = limitDiagnostics(diagnosticsByPath.get(path) ?? []);
      const version = document?.snapshot.version;
      const key = JSON.stringify([version, diagnostics]);
      if (this.published.get(path)?.key === key) continue;
      if (diagnosticsByPath.has(path)) this.published.set(path, { key, diagnostics });
      else this.published.delete(path);
      void this.connection.sendDiagnostics({ uri: this.paths.getUri(path), version, diagnostics });
    }
    this.onDependencies(this.listDependencies());
  }
}
