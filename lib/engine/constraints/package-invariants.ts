// Invariants that Complete OCL declares directly in a package. They have no context object, and are checked once.
import { OCL_ELEMENT } from '../../../metamodel/conformance.js';
import { BOOLEAN } from '../../../metamodel/types.js';
import { checkAssignment, checkExpression } from '../../ocl/type-checker/expressions.js';
import { computeOnce } from '../../ocl/type-checker/routines.js';
import type { ConstraintSource } from './clauses.js';
import type { ConstraintBody, ConstraintRegistry } from './constraint-registry.js';

/**
 * Matches the text of a package-level invariant that reads the package itself, through `self` or a property such as
 * `ownedClasses`. Eclipse represents the package as an object of its Pivot metamodel; oclkit has no such object, so it
 * cannot check the invariant.
 */
const READS_PACKAGE = /\bself\b|(?<![.\w])(owned(Classes|Packages|Types?)|nestedPackages?|nsPrefix|URI)\b|^name\b/;

export function addPackageInvariant(registry: ConstraintRegistry, packageName: string, text: ConstraintSource): void {
  const context = { ...OCL_ELEMENT, name: packageName };
  const { body, location } = text;
  const name = registry.createRuleName(context, 'inv', text.name);
  if (READS_PACKAGE.test(body.source)) {
    registry.unchecked.push({ name, reason: "it reads its package as an object of Eclipse's metamodel", location });
    return;
  }
  const getTypedBody = computeOnce((): ConstraintBody => {
    const [syntax, scope] = [body.parse(), body.createScope()];
    return { condition: checkAssignment(checkExpression(syntax, scope), BOOLEAN, 'A constraint', syntax, scope) };
  });
  const self = { name: 'self', type: context };
  registry.invariants.push({ name, context, self, getTypedBody, source: body.source, location, isExistential: true });
}
