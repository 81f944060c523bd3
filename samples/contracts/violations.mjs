/** Throws the error for a violation of the rule named `constraint`. */
export function throwViolation(constraint) {
  throw Object.assign(new Error(`${constraint} does not hold.`), { constraint });
}

/**
 * Wraps the generated functions in `constraints` so that they throw on a violation. `assertRule` checks an invariant or
 * precondition. `preparePostcondition` records the `@pre` values, and returns a function that checks the call's result.
 */
export function createAssertions(constraints) {
  return {
    assertRule: (name, ...operands) => constraints[name](...operands) || throwViolation(name),
    preparePostcondition(name, ...operands) {
      const holds = constraints[name](...operands);
      return (result) => holds(result) || throwViolation(name);
    },
  };
}
