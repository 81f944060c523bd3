import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import type { EventBatch } from '../../../../xmi/xml/event-batch.js';

export interface ParseJob {
  readonly name: string;
  readonly uri: string;
  /**
   * The number of the worker's messages that the main thread has handled, in shared memory. The worker pauses when it
   * is too far ahead of this count.
   */
  readonly handledCount: Int32Array;
}

export interface ParserMessage {
  readonly batch: EventBatch;
  readonly bytes: number;
  /** Set only on the worker's last message: the errors that stopped the XML parser, or an empty array on success. */
  readonly problems?: readonly Problem[];
}
