import type { Class } from '../../../metamodel/elements.js';
import { ANY, BOOLEAN } from '../../../metamodel/types.js';
import { buildVariableRead } from '../../ocl/type-checker/builders.js';
import { createRoutine } from '../../ocl/type-checker/routines.js';
import { substituteVariable } from '../../ocl/type-checker/traversal.js';
import { createRoutineFromSource, type Signature } from './clauses.js';
import type { ConstraintRegistry, Rule } from './constraint-registry.js';

/**
 * Ecore can declare an invariant as a Boolean operation `name(diagnostics, context)`. Defines that operation and the
 * overload `name()` on `owner`, so that OCL can call them. Both evaluate `rule`; if `rule` is omitted, because the
 * invariant has no OCL, they have no body.
 */
export function defineInvariantOperation(registry: ConstraintRegistry, owner: Class, name: string, rule?: Rule): void {
  for (const parameterNames of [['diagnostics', 'context'], []]) {
    const parameters = parameterNames.map((parameterName) => ({ name: parameterName, type: ANY }));
    const signature: Signature = {
      kind: 'operation',
      name,
      owner,
      parameters,
      type: BOOLEAN,
      location: rule?.location,
    };
    registry.members.defineRoutine(
      rule
        ? createRoutine(signature, ({ self }) =>
            substituteVariable(rule.getTypedBody().condition, rule.self, buildVariableRead(self)),
          )
        : createRoutineFromSource(signature, undefined),
    );
  }
}
