import { detectHeapExhaustion } from '#heap';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { throwOclError } from './errors.js';

/** The number of allocated elements between two checks of the heap. */
const HEAP_CHECK_INTERVAL = 2 ** 16;
/**
 * The heap bytes that must remain free per element of a growing collection, so that a larger copy of it or a hash table
 * of its elements can still be allocated.
 */
const RESERVED_BYTES_PER_ELEMENT = 48;

let elementsUntilHeapCheck = HEAP_CHECK_INTERVAL;

/**
 * Throws an `OclError` if `size` exceeds `LIMITS.collectionSize` or the heap is nearly full. `addedCount` is the number
 * of newly allocated elements.
 */
export function checkCollectionSize(size: number, addedCount = 1): void {
  if ((elementsUntilHeapCheck -= addedCount) < 0 || size > LIMITS.collectionSize) checkSizeAndHeap(size);
}

function checkSizeAndHeap(size: number): void {
  elementsUntilHeapCheck = HEAP_CHECK_INTERVAL;
  if (size > LIMITS.collectionSize) {
    throwOclError(`A collection has more than ${LIMITS.collectionSize.toLocaleString('en')} elements.`);
  }
  checkHeap('The evaluation', size * RESERVED_BYTES_PER_ELEMENT);
}

/** Throws an `OclError` that names `taskDescription` if the heap cannot hold `additionalBytes` more. */
export function checkHeap(taskDescription: string, additionalBytes: number): void {
  const heapBytes = detectHeapExhaustion(additionalBytes);
  if (heapBytes === undefined) return;
  const megabytes = Math.round(heapBytes / 2 ** 20);
  const advice = `NODE_OPTIONS=--max-old-space-size=${2 * megabytes} gives it more.`;
  throwOclError(`${taskDescription} needs more memory than Node's heap of ${megabytes} MB. ${advice}`);
}
