import { LIMITS } from '../../../../metamodel/support/limits.js';
import type { Limit, Progress } from '../result.js';

/**
 * Thrown to abort an exploration that has reached its state, memory or time limit. The results found until then remain
 * valid.
 */
export class LimitReachedError extends Error {
  constructor(readonly limit: Limit) {
    super(`The limit on ${limit} is reached.`);
  }
}

/** The limits and progress reporting of an exploration. */
export interface BudgetOptions {
  /** The maximum number of states to store. */
  readonly maxStates?: number;
  /** The time limit in milliseconds. */
  readonly timeout?: number;
  /** Called about ten times per second with the current counters. */
  readonly onProgress?: (progress: Progress) => void;
}

const BYTES_PER_TRANSITION = 8;
const CLOCK_CHECK_INTERVAL = 256;
const PROGRESS_INTERVAL_MS = 100;

/**
 * Enforces the limits on state count, memory and time for one exploration. If the exploration builds several state
 * spaces, the limits apply to their total.
 */
export class Budget {
  stateCount = 0;
  expandedCount = 0;
  transitionCount = 0;
  private byteCount = 0;
  private stepCount = 0;
  private readonly startTime = performance.now();
  private nextProgressMs = PROGRESS_INTERVAL_MS;

  constructor(private readonly options: BudgetOptions) {}

  get elapsedMs(): number {
    return performance.now() - this.startTime;
  }

  /**
   * Accounts for a new state of `byteCount` bytes, or throws a `LimitReachedError`. The first state is always allowed.
   */
  reserveState(byteCount: number): void {
    if (this.stateCount >= Math.max(1, this.options.maxStates ?? LIMITS.states)) throw new LimitReachedError('states');
    if (this.byteCount + BYTES_PER_TRANSITION * this.transitionCount > LIMITS.stateBytes)
      throw new LimitReachedError('memory');
    this.stateCount++;
    this.byteCount += byteCount;
  }

  /** Called in inner loops to enforce the timeout. Reads the clock only on every `CLOCK_CHECK_INTERVAL`-th call. */
  countStep(): void {
    if (++this.stepCount % CLOCK_CHECK_INTERVAL === 0) this.checkClock();
  }

  checkClock(): void {
    const { elapsedMs, stateCount, expandedCount, transitionCount } = this;
    if (elapsedMs > (this.options.timeout ?? Infinity)) throw new LimitReachedError('time');
    if (elapsedMs < this.nextProgressMs) return;
    this.nextProgressMs = elapsedMs + PROGRESS_INTERVAL_MS;
    this.options.onProgress?.({
      states: stateCount,
      expanded: expandedCount,
      transitions: transitionCount,
      ms: elapsedMs,
    });
  }
}
