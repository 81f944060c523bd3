// Generates a set of constraints that is known to be satisfiable. A random set rarely is, so an instance (the witness)
// is generated first, and only constraints that hold on it are kept.
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { serialize } from '../../io/formats/serialize.js';
import { createEngine } from '../../model/engine.js';
import { createModel, type Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { parseDocument } from '../../ocl/syntax/document-grammar.js';
import { printExpression } from '../../ocl/syntax/printer/format.js';
import { find } from '../finder/find.js';
import type { UnnamedConstraint } from './constraints/constraint-generator.js';
import { formatConstraintDocument, type PlantedConflict } from './constraints/document.js';
import type { MetamodelView } from './constraints/metamodel-view.js';
import {
  createConstraintGenerator,
  finalizeConstraints,
  type ConstraintOptions,
  type GeneratedConstraints,
} from './generate-constraints.js';
import { generateInstance } from './generate-instance.js';
import { createSupplierWithFallback } from './solver/fallback-supplier.js';

/**
 * A pair of generated constraints that contradict each other, as confirmed by the bounded instance search of `find`.
 */
export interface CertifiedConflict extends PlantedConflict {
  /**
   * The object count bounds, by class, within which `find` proved that no instance with an object of the context class
   * satisfies both constraints.
   */
  readonly scope: Readonly<Record<string, string>>;
}

/** The result of `certifyConstraints`: generated constraints together with a witness instance. */
export interface CertifiedConstraints extends GeneratedConstraints {
  /** The confirmed pairs of contradictory constraints. */
  readonly conflicts: readonly CertifiedConflict[];
  /**
   * A valid instance with objects of every context class. It satisfies all generated constraints, except the second
   * constraint of each pair in `conflicts`.
   */
  readonly witness: { readonly name: string; readonly text: string };
}

/**
 * Generation fails after this many consecutive random constraints that are violated by the witness, the instance that
 * all kept constraints must satisfy.
 */
const MAX_CONSECUTIVE_REJECTIONS = 300;
const MAX_UNCONFIRMED_CONFLICTS = 30;
const MIN_BATCH_SIZE = 30;

/** Returns a copy of the model with `candidates` appended as invariants named `candidate0`, `candidate1` and so on. */
function createModelWithCandidates(
  model: Model,
  candidates: readonly UnnamedConstraint[],
  metamodelView: MetamodelView,
): Model {
  const { workspace } = getCore(model);
  const entries = candidates.map((candidate, index) => ({ ...candidate, name: `candidate${index}` }));
  const source = { name: 'candidates.ocl', text: formatConstraintDocument(entries, metamodelView) };
  const document = parseDocument(source, [], metamodelView.registry.dialect.syntaxOptions);
  const extendedWorkspace = { ...workspace, oclDocuments: [...workspace.oclDocuments, document] };
  return createModel(createEngine(extendedWorkspace), extendedWorkspace);
}

/**
 * Returns a valid instance of `model`. A random instance is tried first, because it exercises more constraints. If the
 * random instance violates an invariant of `model`, the solver-based `find` searches for a valid one.
 */
async function findWitness(model: Model, objectCount: number, seed: number): Promise<{ name: string; witness: Model }> {
  const instance = generateInstance(model, { objects: objectCount, seed });
  const randomModel = await model.withInstances([instance]);
  const name = instance.name.replace('generated', 'witness');
  if (randomModel.validate({ limit: 0 }).valid) return { name, witness: randomModel };
  const { instances, outcome, reason } = await find(model, { explain: false });
  const failureReason = outcome === 'none' ? "the model's own rules allow no instance" : reason;
  return { name, witness: instances[0] ?? throwOclError(`The finder gave no witness: ${failureReason}`) };
}

/**
 * Uses the model finder to confirm that the generated constraint `candidate` conflicts with its negation:
 * `candidate.negation` must be satisfiable alone, but not together with `candidate.body`. Returns the search's object
 * count bounds by class, or `undefined` if either fact is not confirmed.
 */
async function findConflictScope(
  model: Model,
  candidate: UnnamedConstraint,
  metamodelView: MetamodelView,
  maxObjectCount: number,
): Promise<CertifiedConflict['scope'] | undefined> {
  const { syntaxOptions } = metamodelView.registry.dialect;
  const options = {
    ignore: metamodelView.registry.invariants.map(({ name }) => name),
    require: [
      `${printExpression(metamodelView.findTypeReference(candidate.context)!.syntax, { syntaxOptions })}.allInstances()->notEmpty()`,
    ],
    scope: { '*': `0..${maxObjectCount}` },
    explain: false,
  };
  const negatedCandidate = { ...candidate, body: candidate.negation! };
  try {
    if ((await find(createModelWithCandidates(model, [negatedCandidate], metamodelView), options)).outcome !== 'found')
      return undefined;
    const { outcome, scope } = await find(
      createModelWithCandidates(model, [candidate, negatedCandidate], metamodelView),
      options,
    );
    return outcome === 'none' ? scope : undefined;
  } catch (error) {
    // `find` throws for OCL that it does not support. The two constraints are then not confirmed to be contradictory.
    if (error instanceof OclError) return undefined;
    throw error;
  }
}

/**
 * Generates constraints like `generateConstraints`, together with a witness: an instance that satisfies them. Each
 * contradictory pair that `options.conflicts` requests is confirmed by the bounded instance search of `find`.
 *
 * @param model - The model whose classes the constraints are written for.
 * @param options - The specification of the constraints, and the random seed.
 * @returns The constraints, the confirmed conflicts and the witness.
 * @throws OclError if `options` is malformed or cannot be met, or if no witness is found.
 */
export async function certifyConstraints(model: Model, options: ConstraintOptions = {}): Promise<CertifiedConstraints> {
  const generator = createConstraintGenerator(model, options);
  const { metamodelView, options: generatorOptions, random } = generator;
  const { name, witness } = await findWitness(model, 10 + 2 * metamodelView.classes.length, random.nextSeed());
  const contexts = generator.contexts.filter((type) => getCore(witness).state.getExtent(type).length > 0);
  if (contexts.length === 0) throwOclError('The witness has no object of the classes to write constraints for.');

  /** Yields an infinite sequence of random constraints that hold on the instance `witness`. */
  function* generateSatisfiedCandidates(withNegation: boolean, batchSize: number): Generator<UnnamedConstraint, never> {
    const nextCandidate = createSupplierWithFallback(generator, withNegation, contexts);
    for (let failureCount = 0; failureCount < MAX_CONSECUTIVE_REJECTIONS;) {
      const candidates = Array.from({ length: Math.max(MIN_BATCH_SIZE, batchSize) }, nextCandidate);
      const { constraints } = createModelWithCandidates(witness, candidates, metamodelView).validate({ limit: 0 });
      const satisfiedNames = new Set(
        constraints.flatMap(({ name, failed }) => (failed === 0 ? [name.split('::').at(-1)] : [])),
      );
      const satisfiedCandidates = candidates.filter((_, index) => satisfiedNames.has(`candidate${index}`));
      failureCount = satisfiedCandidates.length > 0 ? 0 : failureCount + candidates.length;
      yield* satisfiedCandidates;
    }
    return throwOclError(`None of ${MAX_CONSECUTIVE_REJECTIONS} constraints of this shape held on the witness.`);
  }

  const candidates: UnnamedConstraint[] = [];
  const scopes: CertifiedConflict['scope'][] = [];
  const maxObjectCount = Math.max(3, ...getCore(model).engine.registry.metamodel.features.map(({ lower }) => lower));
  const conflictCandidates = generateSatisfiedCandidates(true, generatorOptions.conflicts);
  for (let failureCount = 0; candidates.length < generatorOptions.conflicts;) {
    const candidate = conflictCandidates.next().value;
    const scope = await findConflictScope(model, candidate, metamodelView, maxObjectCount);
    failureCount = scope ? 0 : failureCount + 1;
    if (failureCount === MAX_UNCONFIRMED_CONFLICTS)
      throwOclError(`The finder confirmed none of ${failureCount} conflicts of this shape.`);
    if (!scope) continue;
    candidates.push(candidate);
    scopes.push(scope);
  }
  const regularCandidates = generateSatisfiedCandidates(false, Math.min(generatorOptions.count, 500));
  while (candidates.length < generatorOptions.count - generatorOptions.conflicts)
    candidates.push(regularCandidates.next().value);

  const result = finalizeConstraints(candidates, generator);
  return {
    ...result,
    conflicts: result.conflicts.map((conflict, index) => ({ ...conflict, scope: scopes[index] })),
    witness: { name, text: [...serialize(getCore(witness).workspace, name)].join('') },
  };
}
