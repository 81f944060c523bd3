import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toRelativePath } from './config/config-path.js';

/**
 * Returns the URI of `file` for a report. Below the current directory it is relative, which is how code-scanning
 * services locate files in a repository.
 */
export function toReportUri(file: string): string {
  const path = relative('.', file);
  const segments = path.split(sep);
  return segments[0] === '..' || isAbsolute(path)
    ? pathToFileURL(file).href
    : segments.map(encodeURIComponent).join('/');
}

/** Returns the path of `file` from the root of the checkout in GitHub Actions, and else from the current directory. */
export function toWorkspacePath(file: string): string {
  return toRelativePath(process.env.GITHUB_WORKSPACE ?? '.', file);
}
