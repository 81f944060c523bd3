// Reads the well-formedness rules of the OMG's UML.xmi as invariants of the built-in metaclasses.
import type { Class, Constraint, Package } from '../../../metamodel/elements.js';
import { getChildrenByName, type XmlElement } from '../../xml/tree.js';
import { readConstraints } from '../constraints.js';
import { findChild, getElementName, getMetaclassName, getOwnedRules, getReferences, getUmlRoots } from '../elements.js';
import { getLexicalValue } from '../value-specifications.js';

/**
 * Text substitutions applied to the OCL of the well-formedness rules in the OMG's UML.xmi. The built-in UML metamodel
 * behaves like Eclipse UML2, so some expressions would otherwise evaluate differently than the rules assume.
 */
const REWRITES: readonly [RegExp, string][] = [
  // The built-in `upperBound()` returns the Integer -1 for `*`, whereas the OMG's rules expect an UnlimitedNatural.
  [/\bupperBound\(\)/g, 'unlimitedUpperBound()'],
  // The source or target of an activity edge may be a pin, for which `containingActivity()` is null. Call
  // `enclosingActivity()` instead, which searches all owners for an Activity.
  [/\b(source|target)\.containingActivity\(\)/g, '$1.enclosingActivity()'],
  // The OMG's rule assumes that a non-null `name` gives a `qualifiedName`, but in Eclipse UML2 an empty name gives
  // none.
  [/\bname <> null(?= and allNamespaces)/g, 'qualifiedName <> null'],
  // In Eclipse UML2 an unset `visibility` is `public`, whereas the OMG's rule expects null.
  [/\bimplies visibility = null\b/g, 'implies visibility = VisibilityKind::public'],
];

function collectPackagedElements(parent: XmlElement): XmlElement[] {
  return getChildrenByName(parent, 'packagedElement').flatMap((child) => [child, ...collectPackagedElements(child)]);
}

function readRule(element: XmlElement): Constraint {
  const [{ body, ...constraint }] = readConstraints(element);
  if (!body) return constraint;
  const text = REWRITES.reduce(
    (rewritten, [pattern, replacement]) => rewritten.replace(pattern, replacement),
    body.text,
  );
  return { ...constraint, body: { ...body, text } };
}

/**
 * Makes each attribute of `metaclass` navigable backwards under the name of the opposite association end in the OMG's
 * UML.xmi. The OMG's rules navigate these association-owned ends, but Eclipse UML2 has no features for them.
 */
function addOppositeRoles(
  element: XmlElement,
  metaclass: Class,
  ownedEnds: ReadonlyMap<string, XmlElement | undefined>,
): void {
  for (const property of getChildrenByName(element, 'ownedAttribute')) {
    const feature = metaclass.features.find(({ name }) => name === getElementName(property));
    const end = ownedEnds.get(getReferences(property, 'association')[0]);
    if (!feature || !end) continue;
    const upperValue = findChild(end, 'upperValue');
    feature.oppositeRoleName = getElementName(end);
    feature.hasSingleOpposite = !upperValue || getLexicalValue(upperValue) === '1';
  }
}

export function addStandardRules(root: XmlElement, uml: Package): void {
  const elements = getUmlRoots(root).flatMap(collectPackagedElements);
  const ownedEnds = new Map(
    elements.map((element) => [element.attributes.get('xmi:id') ?? '', findChild(element, 'ownedEnd')]),
  );
  for (const element of elements.filter((candidate) => getMetaclassName(candidate) === 'Class')) {
    const metaclass = uml.classifiers.find(({ name }) => name === getElementName(element));
    if (metaclass?.kind !== 'class') continue;
    metaclass.invariants.push(...getOwnedRules(element).map(readRule));
    addOppositeRoles(element, metaclass, ownedEnds);
  }
}
