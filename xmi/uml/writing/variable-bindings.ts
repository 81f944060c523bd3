// The USE tool lets a constraint name its context variables, as in `context a, b : Person`, and UML does not. For
// export to UML, this module wraps the OCL in `let` and `forAll` expressions that bind those names.
import type { Element, End } from '../../../metamodel/elements.js';
import type { OclText } from '../../../metamodel/support/source.js';

/**
 * Rewrites the `body` of an invariant with the USE header `context a, b : C` so that it needs only `self`: `let a =
 * self in C.allInstances()->forAll(b | body)`.
 */
export function bindContextVariables(body: string, [first, ...others]: readonly string[], { name }: Element): string {
  if (first === undefined) return body;
  const quantifiedBody = others.length === 0 ? body : `${name}.allInstances()->forAll(${others.join(', ')} | ${body})`;
  return first === 'self' ? quantifiedBody : `let ${first} = self in ${quantifiedBody}`;
}

/**
 * Wraps `text`, the derivation of `end`, in `let`s that bind `end.variables`: the names by which a USE model refers to
 * the objects at the other ends. UML has no such names, so each is bound to `self` for a binary association, and
 * otherwise to that end's role name.
 */
export function bindEndVariables(end: End, { text }: OclText): string {
  const others = end.association.ends.filter((other) => other !== end);
  const roles = others.length === 1 ? ['self'] : others.map(({ name }) => name);
  const aliases = (end.variables ?? []).flatMap((name, index) => (name === roles[index] ? [] : [[name, roles[index]]]));
  if (aliases.length === 0) return text;
  // Bind all variables at once through an OCL tuple. With consecutive `let`s, as in `let a = b in let b = a`, the new
  // variable `a` would hide the association end `a` that the second `let` must read.
  const parts = aliases.map(([name, role]) => `${name} = ${role}`).join(', ');
  return `let _ends = Tuple{${parts}} in ${aliases.map(([name]) => `let ${name} = _ends.${name} in `).join('')}${text}`;
}
