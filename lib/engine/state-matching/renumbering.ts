import { listAllObjects } from '../../../metamodel/state/diff.js';
import { getObjectUid } from '../../../metamodel/state/lineage.js';
import { LinkBuffer } from '../../../metamodel/state/list-builders.js';
import * as paging from '../../../metamodel/state/pages.js';
import {
  getPageIndex,
  getSlot,
  NO_OBJECT,
  PAGE_SIZE,
  SYSTEM,
  toObjectId,
  type Column,
  type ColumnFormat,
  type ObjectId,
} from '../../../metamodel/state/pages.js';
import { State, type PageHeader } from '../../../metamodel/state/state.js';
import type { Value } from '../../../metamodel/values.js';
import { getClassMatchKey, type Matching } from './matching.js';
import { mapStoredValue } from './stored-values.js';

/**
 * Gives each of the pre-state `objects` that has no match in the post-state an id that the post-state does not use, and
 * stores it in `preToPost`. Ids are allocated in fixed-size blocks (pages); returns the headers of the post-state's
 * pages followed by the new ones.
 */
function allocateUnmatchedIds({ before, after, preToPost }: Matching, objects: readonly ObjectId[]): PageHeader[] {
  const pages = after.data.pages.map((header) => ({ ...header }));
  const openPages: number[] = [];
  for (const object of objects) {
    if (preToPost[object] !== NO_OBJECT) continue;
    const classKey = getClassMatchKey(before, object);
    if (openPages[classKey] === undefined || pages[openPages[classKey]].size === PAGE_SIZE) {
      openPages[classKey] = pages.push({ ...before.getPageHeader(object), size: 0 }) - 1;
    }
    preToPost[object] = toObjectId(openPages[classKey], pages[openPages[classKey]].size++);
  }
  return pages;
}

/**
 * Returns a copy of the pre-state that uses the post-state's object ids and document indexes. Each object without a
 * match in the post-state gets a new id, which is recorded in `matching.preToPost`.
 */
export function renumberPreState(matching: Matching, documentIndexes: readonly number[]): State {
  const { before, after, preToPost } = matching;
  const { metamodel, data } = before;
  const objects = listAllObjects(before);
  const pages = allocateUnmatchedIds(matching, objects);
  const columns: (Column | undefined)[] = [];
  pages.forEach(({ classId }, page) => paging.addBlankPages(columns, page, metamodel.classes[classId].allFeatures));
  const linkBuffers: LinkBuffer[] = [];
  const mapObjectId = (object: ObjectId): ObjectId => (object < 0 ? object : preToPost[object]);
  const writeCell = (format: ColumnFormat, object: ObjectId, cell: unknown): void => {
    const [column, page] = [columns[format.index]!, getPageIndex(preToPost[object])];
    if (column[page][getSlot(preToPost[object])] === cell) return;
    if (column[page] === format.blank) column[page] = format.blank.slice();
    column[page][getSlot(preToPost[object])] = cell;
  };
  for (const object of objects) {
    for (const format of [SYSTEM.alive, SYSTEM.containingFeature, SYSTEM.line, SYSTEM.label, SYSTEM.extras]) {
      writeCell(format, object, before.getCell(format, object));
    }
    writeCell(SYSTEM.uid, object, getObjectUid(before, object));
    writeCell(SYSTEM.container, object, mapObjectId(before.getCell(SYSTEM.container, object) as ObjectId));
    writeCell(SYSTEM.document, object, documentIndexes[before.getCell(SYSTEM.document, object) as number]);
    for (const feature of before.getClass(object).allFeatures) {
      const format = paging.getColumnFormat(feature);
      if (feature.unsettable && before.isAssigned(object, feature))
        writeCell(paging.getAssignedFlagFormat(feature), object, 1);
      if (format.layout === 'objects') {
        const buffer = (linkBuffers[format.index] ??= new LinkBuffer());
        for (const target of before.getTargetCells(object, feature)) buffer.add(preToPost[object], mapObjectId(target));
        continue;
      }
      const cell = before.getCell(format, object);
      const convertValue = (value: Value): Value => mapStoredValue(value, feature.type, { mapObject: mapObjectId });
      if (feature.type?.kind === 'datatype') writeCell(format, object, cell);
      else writeCell(format, object, Array.isArray(cell) ? cell.map(convertValue) : convertValue(cell as Value));
    }
  }
  linkBuffers.forEach((buffer, index) => buffer.flushInto(columns[index]!));
  const documents = after.data.documents.map((document) => ({
    ...document,
    roots: [] as ObjectId[],
    extras: undefined as unknown,
  }));
  data.documents.forEach(
    (document, index) =>
      (documents[documentIndexes[index]] = {
        ...document,
        roots: document.roots.map(mapObjectId),
        extras: document.extras,
      }),
  );
  return new State(metamodel, {
    pages,
    columns,
    documents,
    dangling: data.dangling.map((entry) => ({ ...entry, object: mapObjectId(entry.object) })),
    overflowLinks: data.overflowLinks?.map((entry) => ({
      ...entry,
      object: mapObjectId(entry.object),
      target: mapObjectId(entry.target),
    })),
    metaObjects: selectMetaObjects(matching),
  });
}

/**
 * Returns a copy of the post-state's `metaObjects`, which maps a class id to the EClass object that describes the
 * class. An EClass object without a match in the pre-state is replaced by `undefined`.
 */
function selectMetaObjects({ after, postToPre }: Matching): (ObjectId | undefined)[] {
  return after.data.metaObjects.map((object) =>
    object === undefined || postToPre[object] === NO_OBJECT ? undefined : object,
  );
}
