import type { Association } from '../../../metamodel/elements.js';
import { buildLinksFrom } from '../../ocl/type-checker/association-extents.js';
import { buildVariableRead, getCollectionType } from '../../ocl/type-checker/builders.js';
import { computeOnce } from '../../ocl/type-checker/routines.js';
import { checkElementBody, quantifyBody, type ConstraintSource } from './clauses.js';
import type { ConstraintRegistry } from './constraint-registry.js';

/**
 * Adds an invariant whose context is a plain association (not an association class). Its links are not objects, so
 * `self` is a tuple of the objects that one link connects. The invariant is registered on the class at the first end,
 * as a `forAll` over the links of each instance.
 */
export function addAssociationInvariant(
  registry: ConstraintRegistry,
  association: Association,
  text: ConstraintSource,
): void {
  const context = association.ends[0].type;
  const self = { name: 'self', type: context };
  const getTypedBody = computeOnce(() => {
    const links = buildLinksFrom(buildVariableRead(self), association, text.body.createScope().context);
    const link = { name: 'self', type: getCollectionType(links).element };
    return quantifyBody(checkElementBody(text, link), link, links);
  });
  const name = registry.createRuleName(association, 'inv', text.name);
  registry.invariants.push({ name, context, self, getTypedBody, source: text.body.source, location: text.location });
}
