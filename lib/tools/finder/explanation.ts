// Computes unsatisfiable cores that explain why no instance exists within the bounds, or why a class can have no
// object.
import type { Class } from '../../../metamodel/elements.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { encodeRequest } from './encoding.js';
import type { Conflict } from './find-types.js';
import { ResourceLimitError } from './logic/circuit.js';
import { runWithSolver } from './logic/solver.js';
import type { FindRequest } from './request.js';
import { createPremise } from './space/premises.js';
import type { EncodingOptions } from './space/search-space.js';
import { findMinimalConflict } from './unsat-core.js';

const MAX_EXPLANATION_GATES = 600_000;

/**
 * If the input state has more objects than this, an unsatisfiable core is first sought in simplified SAT encodings
 * (`COARSENINGS`), such as one with the input links fixed. These are smaller but may give a non-minimal core. Otherwise
 * the full encoding is tried first.
 */
const MAX_DETAILED_OBJECTS = 40;

const FIXED_LINKS = createPremise(
  'fact',
  'links',
  'The links of the partial state, and the upper bounds of references.',
);

export interface Explanation {
  readonly conflicts: readonly (Conflict | undefined)[];
  /**
   * Why an unsatisfiable core could not be computed. Shown in place of each requested core that is `undefined` in
   * `conflicts`.
   */
  readonly failureReason: string;
}

type Coarsening = Pick<EncodingOptions, 'hasFixedLinks' | 'constrainsOnlyPartialState'>;

/**
 * Encoding options for computing an unsatisfiable core with a smaller circuit, at the cost of a core that may not be
 * minimal. `hasFixedLinks` makes the input links and reference upper bounds hard constraints.
 * `constrainsOnlyPartialState` asserts invariants and association multiplicities only on input objects.
 */
const COARSENINGS: readonly Coarsening[] = [
  { hasFixedLinks: true, constrainsOnlyPartialState: true },
  { hasFixedLinks: true },
];

/**
 * Returns, for each of `classes`, an unsatisfiable core: constraints that together prevent the class from having an
 * object. An `undefined` element of `classes` requests a core that makes the whole model unsatisfiable.
 */
export async function explainConflicts(
  request: FindRequest,
  options: EncodingOptions,
  classes: readonly (Class | undefined)[],
): Promise<Explanation> {
  const objectCount = options.state.getObjects().length;
  const coarsenings = objectCount > 0 ? COARSENINGS : [];
  const [first, ...fallbacks] = objectCount > MAX_DETAILED_OBJECTS ? [...coarsenings, {}] : [{}, ...coarsenings];
  let explanation = await explainWithEncoding(request, { ...options, ...first }, classes);
  for (const coarsening of fallbacks) {
    if (explanation.conflicts.some(Boolean) || performance.now() > options.deadline) break;
    explanation = await explainWithEncoding(request, { ...options, ...coarsening }, classes);
  }
  return explanation;
}

async function explainWithEncoding(
  request: FindRequest,
  searchOptions: EncodingOptions,
  classes: readonly (Class | undefined)[],
): Promise<Explanation> {
  const conflicts: (Conflict | undefined)[] = [];
  const options: EncodingOptions = {
    ...searchOptions,
    valueStrategy: 'symbolic',
    exactSolution: undefined,
    sparsity: undefined,
    classOrder: 'any',
    isExplaining: true,
    maxGates: MAX_EXPLANATION_GATES,
  };
  try {
    let encoding = encodeRequest(request, options, false);
    if (encoding.space.circuit.dependsOnOrder && !options.hasFreeOrder)
      encoding = encodeRequest(request, { ...options, hasFreeOrder: true }, false);
    const { space, softConstraints } = encoding;
    await runWithSolver(space.circuit, async (solver) => {
      for (const type of classes) {
        const assumptions = [...softConstraints.keys()].filter((selector) => softConstraints.get(selector) === type);
        const conflict = await findMinimalConflict(solver, space, assumptions);
        conflicts.push(
          conflict && options.hasFixedLinks
            ? { premises: [...conflict.premises, FIXED_LINKS], minimal: false }
            : conflict,
        );
      }
    });
    const failureReason =
      space.circuit.orderedClasses.size > 0
        ? 'It may depend on the order of objects of different classes in a Set.'
        : 'The solver reached its limit of conflicts.';
    return { conflicts, failureReason };
  } catch (error) {
    // To find the input values and links that conflict, this encoding makes them solver variables, whereas the search
    // for an instance treated them as constants. OCL that was constant-folded then must be translated now, and may be
    // unsupported. Report that error, or an exceeded limit, as `failureReason`.
    if (!(error instanceof OclError || error instanceof ResourceLimitError)) throw error;
    return { conflicts, failureReason: error instanceof OclError ? error.problems[0].message : error.message };
  }
}
