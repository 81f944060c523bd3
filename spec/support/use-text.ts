// Loads USE models and SOIL scripts from strings.
import { load, open, type LoadOptions, type Model, type Problem } from '../../lib/index.js';

const createInputs = (definitions: string, script: string) => [
  { name: 'm.use', text: `model M\n${definitions}` },
  { name: 's.soil', text: script },
];

/** Loads a USE model and a script. `definitions` starts on line 2 of m.use. */
export function loadUseModel(definitions: string, script = '', options?: LoadOptions): Promise<Model> {
  return load(createInputs(definitions, script), options);
}

/** Like `loadUseModel`, but collects errors in the model instead of throwing. */
export function openUseModel(definitions: string, script = ''): Promise<Model> {
  return open(createInputs(definitions, script));
}

/** Maps each key of `queries` to the OCL literal of its value. */
export function evaluateQueries(model: Model, queries: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.keys(queries).map((query) => [query, model.evaluate(query).text]));
}

export function formatProblems(problems: readonly Problem[]): string[] {
  return problems.map(({ line, message }) => `${line}: ${message}`);
}

export function formatStructuralViolations(model: Model): string[] {
  return model.validate().structural.map(({ kind, object, message }) => `${kind} ${object}: ${message}`);
}
