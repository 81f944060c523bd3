// References are resolved after all documents have been read. Until then, each is stored in place of its target as a
// code: a negative integer from which the reference's text can be recovered.
import type { Feature } from '../../metamodel/elements.js';
import { IntList } from '../../metamodel/state/int-list.js';
import { NO_OBJECT, type ObjectId } from '../../metamodel/state/pages.js';
import { copyString } from '../xml/strings.js';
import { CounterIdTable, NO_KEY } from './counter-ids.js';
import { StringInterner, SubstringBatch } from './string-interner.js';

const [SLASH, DOT, AT, HASH, ZERO, NINE] = [...'/.@#09'].map((char) => char.charCodeAt(0));
const MAX_INDEX_DIGITS = 9;
const FIRST_CODE = NO_OBJECT - 1;

// An unresolved reference is encoded as the negative integer `FIRST_CODE - (number * 4 + flags)`. `HREF_FLAG` is set in
// `flags` if it was written as an `href`. If `COUNTER_FLAG` is set, `number` encodes a target id such as `task12` as
// its prefix `task` and counter 12. Otherwise `number` is the sequence number of the reference in its document.
const HREF_FLAG = 1;
const COUNTER_FLAG = 2;
const FLAG_BITS = 2;

export const NO_INDEX = -1;

/**
 * How a reference is written in XMI: as an `href` attribute, or in a list such as `books="b1 b2"`. The list is `local`
 * if it has only spaces as separators and no `#`, so all targets are in the same document. Any other list is `mixed`.
 */
type ReferenceForm = 'href' | 'local' | 'mixed';

export function isUnresolvedCode(cell: number): boolean {
  return cell <= FIRST_CODE;
}

/**
 * Whether an unresolved reference was written as an `href`, whose target may be missing without failing the load.
 * `code` is the negative integer that is stored in place of the target until the reference is resolved.
 */
export function isHrefCode(code: number): boolean {
  return ((FIRST_CODE - code) & HREF_FLAG) !== 0;
}

/**
 * Whether the unresolved reference that `code` encodes is stored as the prefix and counter of an id in the same
 * document, such as `task12`, instead of as an interned string.
 */
export function isCounterCode(code: number): boolean {
  return ((FIRST_CODE - code) & COUNTER_FLAG) !== 0;
}

function getCodeNumber(code: number): number {
  return (FIRST_CODE - code) >> FLAG_BITS;
}

/** Returns the offset of the `.` in a trailing `/@feature.12` segment, or -1. */
function findIndexSeparator(text: string, start: number, end: number): number {
  let dot = end - 1;
  while (dot > start && text.charCodeAt(dot) >= ZERO && text.charCodeAt(dot) <= NINE) dot--;
  if (text.charCodeAt(dot) !== DOT || dot === end - 1 || end - dot > MAX_INDEX_DIGITS) return -1;
  let slash = dot - 1;
  while (slash >= start && text.charCodeAt(slash) !== SLASH && text.charCodeAt(slash) !== HASH) slash--;
  return slash >= start && text.charCodeAt(slash) === SLASH && text.charCodeAt(slash + 1) === AT ? dot : -1;
}

function parseDigits(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) value = value * 10 + text.charCodeAt(index) - ZERO;
  return value;
}

/** The xmi:ids declared in one document, and the text of the document's references until they are resolved. */
export class ReferenceTable {
  readonly symbols: StringInterner = new StringInterner();
  /** For each id or path interned in `symbols`, at the same index: the object that it identifies, or `NO_OBJECT`. */
  readonly objects: IntList = new IntList();
  /** The features for which this document has references to resolve. */
  readonly features: Set<Feature> = new Set();
  /** The document part (before the `#`) of each cross-document reference. */
  readonly documents: Set<string> = new Set();
  /**
   * For each reference, the index of its id or path in `symbols.texts`. For a path such as `//@books.3`, only
   * `//@books` is interned, and the 3 is stored at the same position in `indexes`. That list is extended only for such
   * paths, so it may be shorter than `targets`.
   */
  private readonly targets = new IntList();
  private readonly indexes = new IntList();
  private readonly counterIds: CounterIdTable;
  private readonly newReferences = new SubstringBatch();
  private readonly newIds = new SubstringBatch();
  private readonly newIdOwners: ObjectId[] = [];
  private readonly newIdSymbols = new IntList();

  /** `onId` is called for each xmi:id, with its object and with whether an earlier object has the same id. */
  constructor(
    fileSize: number,
    private readonly onId: (object: ObjectId, id: string, isDuplicate: boolean) => void,
  ) {
    this.counterIds = new CounterIdTable(fileSize);
  }

  addId(id: string, object: ObjectId): void {
    const key = this.counterIds.findKey(id, 0, id.length);
    if (key === NO_KEY) {
      this.newIdOwners[this.newIds.length] = object;
      if (this.newIds.add(id, 0, id.length)) this.flushBatches();
      return;
    }
    const isDuplicate = this.counterIds.getObject(key) !== NO_OBJECT;
    // Report any duplicates among the earlier, still queued ids first, so that the warnings are in document order.
    if (isDuplicate) this.flushBatches();
    this.counterIds.setObject(key, object);
    this.onId(object, copyString(id), isDuplicate);
  }

  /**
   * Registers the reference `text.slice(start, end)`, and returns a negative integer that stands for it until it is
   * resolved.
   */
  encodeReference(text: string, start: number, end: number, form: ReferenceForm): number {
    if (form !== 'local' && text.charCodeAt(start) === HASH) start++;
    const isLocalId = form === 'local' && text.charCodeAt(start) !== SLASH;
    const key = isLocalId && !this.counterIds.isEmpty() ? this.counterIds.findKey(text, start, end) : NO_KEY;
    if (key !== NO_KEY) return FIRST_CODE - ((key << FLAG_BITS) | COUNTER_FLAG);
    const dot = isLocalId ? -1 : findIndexSeparator(text, start, end);
    const referenceNumber = this.targets.length + this.newReferences.length;
    if (this.newReferences.add(text, start, dot < 0 ? end : dot)) this.flushBatches();
    if (dot >= 0) {
      while (this.indexes.length < referenceNumber) this.indexes.push(NO_INDEX);
      this.indexes.push(parseDigits(text, dot + 1, end));
    }
    return FIRST_CODE - ((referenceNumber << FLAG_BITS) | (form === 'href' ? HREF_FLAG : 0));
  }

  /**
   * Ids and references are queued, and interned in batches for speed. This method interns those still queued, and must
   * be called before any lookup.
   */
  flushBatches(): void {
    const { symbols, objects, newIdSymbols } = this;
    symbols.internAll(this.newIds, newIdSymbols);
    while (objects.length < symbols.texts.length) objects.push(NO_OBJECT);
    for (let index = 0; index < newIdSymbols.length; index++) {
      const symbol = newIdSymbols.items[index];
      this.onId(this.newIdOwners[index], symbols.texts[symbol], objects.items[symbol] !== NO_OBJECT);
      objects.items[symbol] = this.newIdOwners[index];
    }
    newIdSymbols.length = 0;
    symbols.internAll(this.newReferences, this.targets);
    while (objects.length < symbols.texts.length) {
      const text = symbols.texts[objects.push(NO_OBJECT)];
      const hash = text.indexOf('#');
      if (hash > 0) this.documents.add(text.slice(0, hash));
    }
  }

  findObjectById(id: string): ObjectId {
    const key = this.counterIds.findKey(id, 0, id.length);
    if (key !== NO_KEY) return this.counterIds.getObject(key);
    const symbol = this.symbols.findSymbol(id);
    return symbol < 0 ? NO_OBJECT : this.objects.items[symbol];
  }

  /**
   * Fast path for references to xmi:ids that consist of a prefix and a number, such as `task12`, which are stored in
   * `counterIds`. `code` is the integer that `encodeReference` returned for a reference. Returns the target object, or
   * `NO_OBJECT` if the reference names no id in `counterIds`.
   */
  findCounterTarget(code: number): ObjectId {
    return isCounterCode(code) ? this.counterIds.getObject(getCodeNumber(code)) : NO_OBJECT;
  }

  getSymbol(code: number): number {
    return this.targets.items[getCodeNumber(code)];
  }

  getListIndex(code: number): number {
    const referenceNumber = getCodeNumber(code);
    return referenceNumber < this.indexes.length ? this.indexes.items[referenceNumber] : NO_INDEX;
  }

  /** Returns the source text, without a leading `#`, of the reference for which `encodeReference` returned `code`. */
  getReferenceText(code: number): string {
    if (isCounterCode(code)) return this.counterIds.formatKey(getCodeNumber(code));
    const index = this.getListIndex(code);
    return this.symbols.texts[this.getSymbol(code)] + (index === NO_INDEX ? '' : `.${index}`);
  }
}
