export interface Progress {
  readonly text: string;
  /** The completed fraction from 0 to 1, if the total is known. */
  readonly fraction?: number;
}
