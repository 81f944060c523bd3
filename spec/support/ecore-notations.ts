// Helpers for the tests of OCLinEcore and Emfatic.
import { formatProblem } from '../../metamodel/support/ocl-error.js';
import { load, open } from '../../lib/index.js';

type Files = Record<string, string>;

function toInputs(files: Files): { name: string; text: string }[] {
  return Object.entries(files).map(([name, text]) => ({ name, text }));
}

/** Returns the load and compile errors of `files`, each as `file:line:column: message`. */
export async function collectErrorTexts(files: Files): Promise<string[]> {
  return (await open(toInputs(files))).validate().errors.map(formatProblem);
}

export async function evaluateOn(files: Files, expression: string): Promise<unknown> {
  return (await load(toInputs(files))).evaluate(expression).value;
}

/** An OCL expression for `name: Type lower..upper` and the set flags of every feature, sorted by name. */
export const FEATURE_SUMMARIES = `EStructuralFeature.allInstances()->sortedBy(name)->collect(f |
  f.name + ': ' + f.oclType().name + ' ' + f.eType.name + ' ' + f.lowerBound.toString() + '..' + f.upperBound.toString()
  + if f.ordered then '' else ' unordered' endif + if f.unique then '' else ' nonunique' endif
  + if f.changeable then '' else ' readonly' endif)`;
