import type { Expr } from '../../ocl/type-checker/typed-tree.js';
import type { Condition, ConstraintBody, Rule } from '../constraints/constraint-registry.js';
import type { FunctionDefinition } from '../evaluation/program.js';

const definitionsByBody = new WeakMap<Expr, FunctionDefinition>();

/**
 * Returns the condition, message or severity of `rule` as a function of `self` and, for a pre- or postcondition, of the
 * parameters and the result.
 */
export function getRuleFunction(
  rule: Rule | Condition,
  part: keyof ConstraintBody = 'condition',
): FunctionDefinition | undefined {
  const body = rule.getTypedBody()[part];
  if (body && !definitionsByBody.has(body)) {
    const extraParameters = 'parameters' in rule ? [...rule.parameters, ...(rule.result ? [rule.result] : [])] : [];
    definitionsByBody.set(body, {
      name: rule.name,
      parameters: [rule.self, ...extraParameters],
      body,
      repetition: 'per object',
    });
  }
  return body && definitionsByBody.get(body);
}
