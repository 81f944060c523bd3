// Finds the comments of an OCLinEcore or Emfatic file that are not stored in the parsed Ecore model, and so are lost
// when the file is converted to another format.
import { EcoreView } from '../../../../metamodel/ecore/view.js';
import type { State } from '../../../../metamodel/state/state.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../../metamodel/support/source.js';

/**
 * This pattern and the next match the string literals and comments of Emfatic and OCLinEcore. Group 1 captures the
 * comments that are not stored as GenModel documentation.
 */
export const EMFATIC_COMMENTS = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|(\/\/[^\r\n]*|\/\*[^]*?\*\/)/g;
export const OCLINECORE_COMMENTS = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|\/\*[^]*?\*\/|(--[^\r\n]*)/g;

/**
 * Returns a warning at the first comment of `source` that would be lost by saving the metamodel `state` in another
 * format. A comment survives only as part of an EAnnotation's text, such as an OCL body.
 */
export function findUnsavedComment(source: Source, commentPattern: RegExp, state: State): Problem | undefined {
  const view = new EcoreView(state);
  const annotationLines = state
    .getObjects()
    .filter((object) => view.isInstanceOf(object, 'EStringToStringMapEntry'))
    .map((entry) => view.getString(entry, 'value'))
    .join('\n');
  for (const { 1: comment, index: offset } of source.text.matchAll(commentPattern)) {
    if (comment === undefined || annotationLines.includes(comment.trimEnd())) continue;
    const message = 'This comment and others like it are not written. To keep one, make it GenModel documentation.';
    return createProblem({ source, offset }, message);
  }
  return undefined;
}
