import { parseInBackground } from '#background-parser';
import { host } from '#host';
import type { Package } from '../../../metamodel/elements.js';
import type { Document } from '../../../metamodel/state/state.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { eraseGenerics } from '../../../xmi/ecore/generics.js';
import type { LayoutCache } from '../../../xmi/instances/class-layout.js';
import { OpenDocument } from '../../../xmi/instances/document.js';
import { InstanceReader, type ReaderContext } from '../../../xmi/instances/instance-reader.js';
import { linkDocuments } from '../../../xmi/instances/linker.js';
import { streamXml } from '../../../xmi/xml/stream.js';
import { checkHeap } from '../../ocl/runtime/memory-limits.js';
import type { InputFile } from './input-file.js';
import type { MetamodelLoader } from './metamodel-loader.js';
import type { LoadContext } from './workspace.js';

const HEAP_CHECK_INTERVAL = 2 ** 21;
const MIN_FREE_HEAP = 8 * HEAP_CHECK_INTERVAL;

/**
 * Parses an instance file in a format other than XMI, such as JSON, and adds its objects to `document`. References
 * between objects are recorded in `document.references`, to be resolved later. Throws an `OclError` for a syntax error.
 */
export type InstanceParser = (chunks: Iterable<string>, context: ReaderContext, document: OpenDocument) => void;

interface ReadTask {
  readonly file: InputFile;
  readonly document: OpenDocument;
  readonly readerContext: ReaderContext;
  readonly reader: InstanceReader;
  /** The parser for the file's format, such as JSON, or `undefined` for XMI. */
  readonly parser: InstanceParser | undefined;
}

/** Streams instance documents, and the documents that they reference, into one state. */
export class InstanceLoader {
  private readonly documents = new Map<string, OpenDocument>();
  private readonly heapErrors: Problem[] = [];
  private bytesRead = 0;
  private bytesTotal = 0;

  constructor(
    private readonly metamodels: MetamodelLoader,
    private readonly layouts: LayoutCache,
    private readonly context: LoadContext,
    /** Returns the parser for a file that is not XMI. */
    private readonly findParser: (file: InputFile) => InstanceParser | undefined,
  ) {}

  loadFiles(files: readonly InputFile[]): void {
    for (const file of files) this.bytesTotal += file.size;
    for (const file of files) this.readDocument(this.createReadTask(file, 'named'));
    this.linkDocuments();
  }

  /** Like `loadFiles`, but parses large XMI files in a worker thread. */
  async loadFilesInParallel(files: readonly InputFile[]): Promise<void> {
    for (const file of files) this.bytesTotal += file.size;
    for (const file of files) {
      const task = this.createReadTask(file, 'named');
      try {
        if (task.parser || !(await parseInBackground(file, task.reader, (bytes) => this.recordProgress(bytes))))
          this.readDocument(task);
      } catch (error) {
        if (!(error instanceof OclError)) throw error;
        this.context.problems.errors.push(...error.problems);
        task.document.isPartial = true;
      }
    }
    this.linkDocuments();
  }

  private linkDocuments(): void {
    if (this.documents.size === 0) return;
    const { builder } = this.context;
    for (const document of this.documents.values())
      document.openLinkedDocuments(
        (reference, base) => this.openReferencedDocument(reference, base),
        host.lacksDirectories,
      );
    this.throwIfOutOfMemory();
    const documents = [...this.documents.values()];
    linkDocuments(builder, documents);
    eraseGenerics(builder, documents, (name) => this.metamodels.getBuiltInObject(name));
  }

  private openReferencedDocument(reference: string, base: string): OpenDocument | undefined {
    const file = this.context.locator.locateFile(reference, base);
    const loaded = (file && this.documents.get(file.uri)) ?? this.metamodels.openDocument(reference, base);
    if (loaded || !file) return loaded;
    this.bytesTotal += file.size;
    return this.readDocument(this.createReadTask(file, 'referenced'));
  }

  private createReadTask(file: InputFile, role: Document['role']): ReadTask {
    const { builder, problems } = this.context;
    const document = new OpenDocument(builder, { name: file.name, uri: file.uri, role }, problems, file.size);
    this.documents.set(file.uri, document);
    const findPackage = (namespace: string, location?: string): Package | string =>
      this.findPackage(namespace, location, file);
    const readerContext = { builder, layouts: this.layouts, findPackage };
    const reader = new InstanceReader(readerContext, document);
    return { file, document, readerContext, reader, parser: this.findParser(file) };
  }

  private readDocument({ file, document, readerContext, reader, parser }: ReadTask): OpenDocument {
    const chunks = file.readChunks((bytes) => this.recordProgress(bytes));
    const isComplete = collectErrors(this.context.problems.errors, () => {
      if (parser) parser(chunks, readerContext, document);
      else streamXml(file.name, chunks, reader);
      return true;
    });
    document.isPartial ||= !isComplete;
    return document;
  }

  private recordProgress(bytes: number): void {
    if ((this.bytesRead % HEAP_CHECK_INTERVAL) + bytes >= HEAP_CHECK_INTERVAL) this.checkFreeHeap();
    this.bytesRead += bytes;
    this.context.options.onProgress?.(this.bytesRead, this.bytesTotal);
  }

  private checkFreeHeap(): void {
    collectErrors(this.heapErrors, () => checkHeap('The model', MIN_FREE_HEAP));
    this.throwIfOutOfMemory();
  }

  /**
   * Aborts the whole load if a check has found too little free heap. Other errors only stop the reading of one file.
   */
  private throwIfOutOfMemory(): void {
    if (this.heapErrors.length > 0) throw new OclError(this.heapErrors[0]);
  }

  private findPackage(namespace: string, location: string | undefined, { uri }: InputFile): Package | string {
    const { metamodels } = this;
    const found =
      metamodels.findPackageByUri(namespace) ??
      (namespace === '' ? undefined : metamodels.resolvePackages(namespace, uri)[0]) ??
      // A metamodel derived from an XML Schema may have the schema's namespace plus `-XMI` as its nsURI, while XML
      // files use the plain namespace.
      metamodels.findPackageByUri(`${namespace}-XMI`) ??
      (location === undefined ? undefined : metamodels.resolvePackages(location, uri)[0]);
    return metamodels.findPackageByUri(namespace) ?? found ?? metamodels.describeMissingPackage(namespace);
  }
}
