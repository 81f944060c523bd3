import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { printExpression } from '../../ocl/syntax/printer/format.js';
import { ConstraintGenerator, type UnnamedConstraint } from './constraints/constraint-generator.js';
import {
  assignConstraintNames,
  formatConstraintDocument,
  formatQualifiedName,
  type GeneratedConstraint,
  type NamedConstraint,
  type PlantedConflict,
} from './constraints/document.js';
import { parseSpecification, type Specification } from './constraints/specification.js';
import { createRandom } from './random.js';
import { createSupplierWithFallback } from './solver/fallback-supplier.js';

/** The options of `generateConstraints` and `certifyConstraints`. */
export interface ConstraintOptions extends Specification {
  /** The random seed. Equal seeds produce identical text. Default: 1. */
  readonly seed?: number;
}

/** The result of `generateConstraints`. */
export interface GeneratedConstraints {
  /** The constraints as a Complete OCL document. */
  readonly text: string;
  /** The constraints, in the order in which they appear in `text`. */
  readonly constraints: readonly GeneratedConstraint[];
  /** The pairs of constraints that contradict each other by construction. */
  readonly conflicts: readonly PlantedConflict[];
}

/** @internal */
export function createConstraintGenerator(
  model: Model,
  { seed, ...specification }: ConstraintOptions,
): ConstraintGenerator {
  return new ConstraintGenerator(getCore(model).engine, parseSpecification(specification), createRandom(seed));
}

/**
 * Generates random well-typed invariants for the classes of a model.
 *
 * @param model - The model whose classes the constraints are written for.
 * @param options - The specification of the constraints, and the random seed.
 * @returns The Complete OCL text, the individual constraints and the deliberately contradictory pairs.
 * @throws OclError if `options` is malformed or cannot be met.
 */
export function generateConstraints(model: Model, options: ConstraintOptions = {}): GeneratedConstraints {
  const generator = createConstraintGenerator(model, options);
  const { count, conflicts } = generator.options;
  const generateCandidates = (length: number, withNegation: boolean): UnnamedConstraint[] =>
    length === 0 ? [] : Array.from({ length }, createSupplierWithFallback(generator, withNegation, generator.contexts));
  return finalizeConstraints(
    [...generateCandidates(conflicts, true), ...generateCandidates(count - 2 * conflicts, false)],
    generator,
  );
}

/** @internal */
export function finalizeConstraints(
  candidates: readonly UnnamedConstraint[],
  { metamodelView, random }: ConstraintGenerator,
): GeneratedConstraints {
  const [entries, pairs] = assignConstraintNames(candidates, metamodelView, random);
  const { syntaxOptions } = metamodelView.registry.dialect;
  const toGeneratedConstraint = (entry: NamedConstraint): GeneratedConstraint => ({
    name: formatQualifiedName(entry),
    context: entry.context.name,
    get expression() {
      return printExpression(entry.body, { syntaxOptions, width: Infinity });
    },
  });
  return {
    text: formatConstraintDocument(entries, metamodelView),
    constraints: entries.map(toGeneratedConstraint),
    conflicts: pairs.map(([a, b]) => ({
      context: a.context.name,
      constraints: [formatQualifiedName(a), formatQualifiedName(b)],
    })),
  };
}
