import { resolveObject } from '../../model/arguments.js';
import { findNamedValue } from '../../model/evaluate.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import type { ModelObject } from '../../model/results.js';
import { createDocumentAnalyzer, createQueryAnalyzer } from './analyzers.js';
import { LanguageService } from './service.js';

/**
 * Creates a language service for the Complete OCL document `name`. Its text is analyzed in place of the document of
 * that name in `model`, or as an additional document if there is none.
 * @param model - Supplies the metamodel.
 * @param name - The document's name, which may be that of a document of `model`.
 * @returns The service.
 */
export function documentService(model: Model, name: string): LanguageService {
  return new LanguageService(createDocumentAnalyzer(getCore(model).workspace, name));
}

/**
 * Creates a language service for queries, as `model.evaluate` takes them.
 * @param model - Supplies the metamodel and named objects.
 * @param options - The value of `self`, and whether temporal operators are allowed.
 * @returns The service.
 */
export function queryService(
  model: Model,
  options: { self?: string | ModelObject; temporal?: boolean } = {},
): LanguageService {
  const { state, engine } = getCore(model);
  const self =
    options.self === undefined ? undefined : { name: 'self', type: state.getClass(resolveObject(state, options.self)) };
  const context = { self, temporal: options.temporal, globals: (name: string) => findNamedValue(state, name) };
  return new LanguageService(createQueryAnalyzer(engine.registry, context));
}
