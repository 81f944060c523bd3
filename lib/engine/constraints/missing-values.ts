// Handles the members that EMF leaves to hand-written Java code: derived, transient features without OCL, and
// operations without a body. oclkit cannot compute them, so an evaluation that needs one throws a `MissingValueError`.
import { getDeclaredType } from '../../../metamodel/conformance.js';
import type { Class, Feature } from '../../../metamodel/elements.js';
import { isComputedInJava } from '../../../metamodel/java-features.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatType } from '../../../metamodel/types.js';
import { deriveRequiredSubset } from '../../ocl/type-checker/derived-unions.js';
import type { MemberTable } from '../../ocl/type-checker/members.js';
import { createRoutine, formatRoutineName } from '../../ocl/type-checker/routines.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';
import { isHostRoutine } from './host-routine.js';

/** Thrown by an evaluation that needs the value of a member without an implementation. */
export class MissingValueError extends OclError {
  /** The name of the member without an implementation: `Class::feature` or `Class::operation()`. */
  readonly member: string;
  /** The text that a report gives as the reason why a rule was not checked: "it needs Class::feature, which ...". */
  readonly reason: string;

  constructor(routine: Routine) {
    const { owner, name, kind, parameters, type, location } = routine;
    const member = formatRoutineName(routine);
    const parameterList = parameters.map((parameter) => `${parameter.name} : ${formatType(parameter.type)}`).join(', ');
    const [signature, keyword, cause] =
      kind === 'property'
        ? ['', 'derive', 'is derived and transient, and has no OCL']
        : [`(${parameterList})`, 'body', 'has no body in OCL'];
    const clause = `context ${formatType(owner)}::${name}${signature} : ${formatType(type)} ${keyword}: ...`;
    const description = `${cause}. Supply it in Complete OCL (${clause}) or in a plugin.`;
    super(createProblem(location, `${member} ${description}`));
    this.member = member;
    this.reason = `it needs ${member}, which ${description}`;
  }
}

/** Returns the result of `evaluate`, or the `MissingValueError` that it throws. */
export function catchMissingValue<T>(evaluate: () => T): T | MissingValueError {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof MissingValueError) return error;
    throw error;
  }
}

/**
 * Returns whether `feature` cannot be computed for the direct instances of `type`: it is derived, but neither OCL nor a
 * plugin implements it.
 */
export function isValueMissing(members: MemberTable, feature: Feature, type: Class): boolean {
  const routine = members.findDerivation(feature, type);
  return routine !== undefined && !!routine.isAbstract && !isHostRoutine(routine);
}

/**
 * Gives each derived, transient feature without a derivation one that throws `MissingValueError`; in EMF, hand-written
 * Java code computes these features. Must be called after all other derivations have been added to `members`.
 */
export function declareMissingDerivations({ features }: Metamodel, members: MemberTable): void {
  for (const feature of features.filter(isComputedInJava)) {
    const { name, location, documentation, owner } = feature;
    if (members.findRoutines(owner, name, 'property').some((routine) => routine.owner === owner)) continue;
    const signature = { kind: 'property', name, location, documentation, owner, isAbstract: true } as const;
    const missing = createRoutine({ ...signature, type: getDeclaredType(feature) }, (routine) => {
      throw new MissingValueError(routine);
    });
    members.defineRoutine(deriveRequiredSubset(feature, missing));
  }
}
