/** The result of a benchmark, as `oclkit bench --format json` prints it. */
export interface BenchmarkReport {
  /** The case counts and total time of each part (one .yaml file of the benchmark). */
  readonly parts: readonly PartResult[];
  /** The result of each case. */
  readonly cases: readonly CaseResult[];
  /**
   * The cases that got slower, no longer pass or are missing. Present only if a previous report was given for
   * comparison.
   */
  readonly regressions?: readonly Regression[];
}

/** The case counts and total time of one part of a benchmark, which is one .yaml file. */
export interface PartResult {
  /** The name of the .yaml file, without the extension. */
  readonly name: string;
  /** The value of the `title` key in the .yaml file, if it has one. */
  readonly title?: string;
  /** The number of cases. */
  readonly cases: number;
  /** The number of cases with the expected result. */
  readonly passed: number;
  /** The number of cases with a wrong result. */
  readonly failed: number;
  /** The number of cases that could not run. */
  readonly errors: number;
  /** The number of timed cases without an expected result. */
  readonly unchecked: number;
  /** The time to run all cases of the .yaml file, in milliseconds. */
  readonly ms: number;
}

/** The outcome of one case. */
export interface CaseResult {
  /** The name of the .yaml file that defines the case, without the extension. */
  readonly part: string;
  /** The name of the case, unique within its .yaml file. */
  readonly name: string;
  /** `error` means that the case could not run. `unchecked` means that it was timed and has no expected result. */
  readonly outcome: 'passed' | 'failed' | 'error' | 'unchecked';
  /** The YAML file that defines the case. */
  readonly file: string;
  /** The line of the case in `file`. */
  readonly line: number;
  /** For a failure or an error: the case's OCL text, with each `$name` placeholder replaced by its value. */
  readonly source?: string;
  /** The expected result, as text. */
  readonly expected?: string;
  /** The result that the benchmark case actually produced, as text. */
  readonly actual?: string;
  /** The error that prevented the case from running. */
  readonly message?: string;
  /** The measured times. Absent if the case is not marked `timed` or its result was wrong. */
  readonly timing?: Timing;
}

/** The measured times of a case. */
export interface Timing {
  /**
   * The time to load the case's model files, in milliseconds. Cases with the same files share one load and report the
   * same time.
   */
  readonly loadMs: number;
  /** The time to compile the case's OCL, in milliseconds. */
  readonly compileMs: number;
  /** The median duration of the runs, in milliseconds. */
  readonly medianMs: number;
  /** The median absolute deviation of the run times, in milliseconds. */
  readonly spreadMs: number;
  /** The number of timed runs. */
  readonly runs: number;
}

/** A case that is worse than in the previous report. */
export interface Regression {
  /** The name of the .yaml file that defines the case, without the extension. */
  readonly part: string;
  /** The name of the case. */
  readonly name: string;
  /** How the case differs from the previous report. */
  readonly kind: 'no longer passes' | 'missing' | 'slower';
  /** For a slower case: the previous median, in milliseconds. */
  readonly earlierMs?: number;
  /** For a benchmark case that is slower than in the previous report: its current median run time, in milliseconds. */
  readonly medianMs?: number;
}
