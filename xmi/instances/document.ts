import type { Feature } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import { IntList } from '../../metamodel/state/int-list.js';
import { getColumnFormat, getPageIndex, getSlot, SYSTEM, type ObjectId } from '../../metamodel/state/pages.js';
import type { Document, State } from '../../metamodel/state/state.js';
import { createProblem, type ProblemCollector } from '../../metamodel/support/diagnostics.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';
import { quoteTruncated } from '../../metamodel/support/text-formatting.js';
import { getAttributeLocation } from '../xml/locations.js';
import type { XmlElement } from '../xml/tree.js';
import type { DocumentExtras, RejectedValue } from './extras.js';
import { QualifiedNameTable } from './qualified-names.js';
import { ReferenceTable } from './reference-table.js';

const MAX_PROBLEMS = 100;

/** The working data for one model file while it is being loaded: its objects, unresolved references and errors. */
export class OpenDocument {
  readonly index: number;
  readonly name: string;
  readonly uri: string;
  readonly role: Document['role'];
  readonly roots: ObjectId[];
  readonly extras: DocumentExtras = {
    attributes: [],
    elements: [],
    prologue: [],
    epilogue: [],
    originalUris: new Map(),
    usesXmlNames: false,
    usesQualifiedNames: false,
    valueNamespaces: new Map(),
    qualifiedNames: new Map(),
    packageNamespaces: new Map(),
  };
  readonly qualifiedNames: QualifiedNameTable = new QualifiedNameTable(this.extras);
  /** The document's objects, in document order. */
  readonly objects: IntList = new IntList();
  /** For each entry of `objects`, the column in the source file at which the object starts. */
  readonly startColumns: IntList = new IntList();
  readonly references: ReferenceTable;
  /** The document for each URI by which this document refers to another file, or `undefined` if it was not loaded. */
  readonly linkedDocuments: Map<string, OpenDocument | undefined> = new Map();
  /** The XML element of each object, if the document was parsed into a tree. */
  readonly elements: Map<ObjectId, XmlElement> = new Map();
  /**
   * True if some objects could not be read. Unresolved local references are then not reported, to avoid cascading
   * errors.
   */
  isPartial = false;
  private readonly counts = { errors: 0, warnings: 0 };

  constructor(
    private readonly builder: StateBuilder,
    { name, uri, role }: Pick<Document, 'name' | 'uri' | 'role'>,
    private readonly problems: ProblemCollector,
    fileSize = 0,
  ) {
    this.references = new ReferenceTable(fileSize, this.setLabel.bind(this));
    this.index = builder.addDocument({ name, uri, role, naming: 'fragment', extras: this.extras });
    this.name = name;
    this.uri = uri;
    this.role = role;
    this.roots = builder.documents[this.index].roots;
  }

  /**
   * Calls `openDocument` for each file that this document refers to, and records the result in `linkedDocuments`. Also
   * records the original text of each absolute URI (and of each relative one if `preservesRelativeUris` is true), so
   * that saving writes it back unchanged.
   */
  openLinkedDocuments(
    openDocument: (reference: string, base: string) => OpenDocument | undefined,
    preservesRelativeUris = false,
  ): void {
    this.references.flushBatches();
    for (const reference of this.references.documents) {
      const document = openDocument(reference, this.uri);
      this.linkedDocuments.set(reference, document);
      if (document && (preservesRelativeUris || URL.canParse(reference)))
        this.extras.originalUris.set(document.uri, reference);
    }
    // Follow only the `<import>` elements that name a file with this document's extension, such as `.bpmn`. Other
    // imports are XML Schemas or WSDL files, which contain no model objects.
    const extension = this.uri.slice(this.uri.lastIndexOf('.'));
    for (const location of this.qualifiedNames.listUsedImports())
      if (location.endsWith(extension)) this.linkedDocuments.set(location, openDocument(location, this.uri));
  }

  /**
   * Reports an error or a warning, unless the document already has `MAX_PROBLEMS` of that `kind`. `buildProblem` is
   * called only below that limit, because one mistake may recur millions of times in a file.
   */
  reportProblem(buildProblem: () => Problem, kind: keyof ProblemCollector = 'errors'): void {
    const count = ++this.counts[kind];
    if (count <= MAX_PROBLEMS) this.problems[kind].push(buildProblem());
    if (count !== MAX_PROBLEMS + 1) return;
    this.problems[kind].push({
      file: this.name,
      message: `Only the first ${MAX_PROBLEMS} ${kind} of this file are listed.`,
    });
  }

  /**
   * Records an attribute value or a reference that could not be loaded, unless the document already has `MAX_PROBLEMS`
   * errors. Returns `value.message` for the caller to report.
   */
  recordRejectedValue(value: RejectedValue): string {
    if (this.counts.errors < MAX_PROBLEMS) (this.extras.rejectedValues ??= []).push(value);
    return value.message;
  }

  createObjectProblem(object: ObjectId, attribute: string, message: string): Problem {
    const element = this.elements.get(object);
    if (element) return createProblem(getAttributeLocation(element, attribute), message);
    const column = this.startColumns.items[this.objects.items.indexOf(object)];
    return { message, file: this.name, line: this.builder.getCell(SYSTEM.line, object) as number, column };
  }

  private setLabel(object: ObjectId, id: string, isDuplicate: boolean): void {
    this.builder.setCell(SYSTEM.label, object, id);
    if (isDuplicate) this.warnDuplicateId(object, id);
  }

  private warnDuplicateId(object: ObjectId, id: string): void {
    const message = `The xmi:id ${quoteTruncated(id)} is used again. References resolve to the last object with this id.`;
    this.reportProblem(() => this.createObjectProblem(object, 'xmi:id', message), 'warnings');
  }
}

/**
 * Receives the stored values of one feature of `object`: the entries of the array `page` from `start` (inclusive) to
 * `end` (exclusive). The callback may overwrite them.
 */
export type CellVisitor = (object: ObjectId, page: Int32Array, start: number, end: number) => void;

interface ColumnVisit {
  readonly column: readonly Int32Array[];
  readonly many: boolean;
  readonly visitor: CellVisitor;
}

/**
 * Passes the stored values of each feature of each object in the document to the callback that `getVisitor` returns for
 * the feature. Skips features without a callback, and empty lists of references.
 */
export function visitCells(
  state: State,
  { objects }: OpenDocument,
  getVisitor: (feature: Feature) => CellVisitor | undefined,
): void {
  const visitsByClass: (ColumnVisit[] | undefined)[] = [];
  const createVisits = (features: readonly Feature[]): ColumnVisit[] =>
    features.flatMap((feature) => {
      const visitor = getVisitor(feature);
      const format = getColumnFormat(feature);
      return visitor
        ? { column: state.getColumn(format) as Int32Array[], many: format.layout === 'objects', visitor }
        : [];
    });
  let pageIndex = -1;
  let visits: ColumnVisit[] = [];
  for (let index = 0; index < objects.length; index++) {
    const object = objects.items[index];
    if (getPageIndex(object) !== pageIndex) {
      const type = state.getClass(object);
      pageIndex = getPageIndex(object);
      visits = visitsByClass[type.id] ??= createVisits(type.allFeatures);
    }
    const slot = getSlot(object);
    for (let visitIndex = 0; visitIndex < visits.length; visitIndex++) {
      const { column, many, visitor } = visits[visitIndex];
      const page = column[pageIndex];
      if (!many) visitor(object, page, slot, slot + 1);
      else if (page[slot] < page[slot + 1]) visitor(object, page, page[slot], page[slot + 1]);
    }
  }
}
