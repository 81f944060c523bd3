/** Browser stub: there are no files on disk for a worker thread to parse. */
export function parseInBackground(): Promise<boolean> {
  return Promise.resolve(false);
}
