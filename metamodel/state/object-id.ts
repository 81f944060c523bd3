// An object id is a page index in the high bits and a slot in the low bits. A page is a block of 1,024 objects of one
// class. This file must import nothing, because only then does the bundler inline its constants.

export type ObjectId = number;

export const PAGE_BITS = 10;
export const PAGE_SIZE: number = 1 << PAGE_BITS;
export const SLOT_MASK: number = PAGE_SIZE - 1;
export const NO_OBJECT = -1;

// Code outside this directory splits and builds object ids with `getPageIndex`, `getSlot` and `toObjectId`, which V8
// inlines. Callers then evaluate `column[pageIndex][slot]` themselves: in one shared read function, that access would
// see every kind of typed array, and V8 would make it megamorphic and slow.

/** Returns the index of the page that stores `object`. */
export function getPageIndex(object: ObjectId): number {
  return object >> PAGE_BITS;
}

/** Returns the position of `object` within its page. */
export function getSlot(object: ObjectId): number {
  return object & SLOT_MASK;
}

/** Returns the id of the object at `slot` of the page `pageIndex`. */
export function toObjectId(pageIndex: number, slot: number): ObjectId {
  return (pageIndex << PAGE_BITS) | slot;
}
