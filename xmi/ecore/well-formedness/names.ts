// The rules for names, namespaces and Java type names.
import { XML_NAMESPACE_URI } from '../../../metamodel/ecore/xml-type-package.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import {
  describeElement,
  findDuplicates,
  getName,
  type CheckContext,
  type ElementCheck,
  type Impact,
} from './check-context.js';

// These two patterns are inside functions, because V8 needs a millisecond to build their Unicode character classes,
// which every command would otherwise spend at startup.
const isJavaIdentifier = (name: string): boolean =>
  /^[\p{L}\p{Nl}\p{Pc}\p{Sc}][\p{L}\p{Nl}\p{Pc}\p{Sc}\p{Nd}\p{Mn}\p{Mc}\p{Cf}]*$/u.test(name);
const isNcName = (name: string): boolean => /^[\p{L}_][\p{L}\p{N}\p{M}_.\u00b7-]*$/u.test(name);

const WELL_FORMED_URI = /^[^\0- "<>\\^`{|}]+$/;

/**
 * Returns `name` in lower case without underscores, or `undefined` if nothing remains. Names with the same result would
 * collide as Java constants in the code that EMF generates.
 */
export function normalizeName(name: string): string | undefined {
  return name.replaceAll('_', '').toLowerCase() || undefined;
}

/** Checks that the elements in the containment `feature` of `owner` have distinct names. */
function checkMemberNames(
  owner: ObjectId,
  { source, report, includesCodeRules }: CheckContext,
  [feature, plural, impact]: readonly [feature: string, plural: string, impact: Impact],
): void {
  const members = source.getTargets(owner, feature);
  if (members.length === 0) return;
  const formatMembers = (): string =>
    `${plural} of ${source.isInstanceOf(owner, 'EPackage') ? 'the package ' : ''}${describeElement(source, owner)}`;
  for (const member of members)
    if (getName(source, member) === '') report(impact, member, `One of the ${formatMembers()} has no name.`);
  if (feature === 'eOperations') return;
  for (const [member] of findDuplicates(members, (element) => getName(source, element) || undefined))
    report(impact, member, `Two ${formatMembers()} are called '${getName(source, member)}'.`);
  if (!includesCodeRules || (feature !== 'eClassifiers' && feature !== 'eLiterals')) return;
  for (const pair of findDuplicates(members, (element) => normalizeName(getName(source, element)))) {
    const [name, firstName] = pair.map((member) => getName(source, member));
    if (name !== firstName)
      report(
        'code',
        pair[0],
        `The ${formatMembers()} '${firstName}' and '${name}' differ only in case or underscores.`,
      );
  }
}

const NAMED_MEMBERS = [
  ['eClassifiers', 'classifiers', 'instances'],
  ['eSubpackages', 'subpackages', 'instances'],
  ['eLiterals', 'literals', 'instances'],
  ['eStructuralFeatures', 'features', 'instances'],
  ['eOperations', 'operations', 'metamodel'],
  ['eParameters', 'parameters', 'metamodel'],
  ['eTypeParameters', 'type parameters', 'metamodel'],
] as const;

export const checkNamedElement: ElementCheck = (element, context) => {
  const { source, report, includesCodeRules } = context;
  const name = getName(source, element);
  if (includesCodeRules && name !== '' && (!isJavaIdentifier(name) || name.includes('$')))
    report('code', element, `The name '${name}' is not a Java identifier.`);
  if (source.isInstanceOf(element, 'EStructuralFeature')) return;
  for (const members of NAMED_MEMBERS) checkMemberNames(element, context, members);
};

export const checkPackage: ElementCheck = (ePackage, { source, report }) => {
  const [uri, prefix] = [source.getString(ePackage, 'nsURI'), source.getString(ePackage, 'nsPrefix')];
  const subject = `The package ${describeElement(source, ePackage)}`;
  if (!uri) report('code', ePackage, `${subject} has no nsURI.`);
  else if (!WELL_FORMED_URI.test(uri)) report('code', ePackage, `${subject} has the malformed nsURI '${uri}'.`);
  if (prefix === undefined) report('code', ePackage, `${subject} has no nsPrefix.`);
  else if (prefix !== '' && (!isNcName(prefix) || (/^xml/i.test(prefix) && uri !== XML_NAMESPACE_URI)))
    report('code', ePackage, `${subject} has the nsPrefix '${prefix}', which XML does not allow.`);
  if (source.state.getContainer(ePackage) !== null) return;
  if (getName(source, ePackage) === '') report('code', ePackage, 'The root package has no name.');
  const tree = new Set([ePackage]);
  for (const parent of tree) for (const child of source.getTargets(parent, 'eSubpackages')) tree.add(child);
  for (const pair of findDuplicates([...tree], (member) => source.getString(member, 'nsURI') || undefined)) {
    const [name, firstName] = pair.map((member) => describeElement(source, member));
    const sharedUri = source.getString(pair[0], 'nsURI');
    report('metamodel', pair[0], `The packages ${firstName} and ${name} have the same nsURI '${sharedUri}'.`);
  }
};

export const checkEnumeration: ElementCheck = (eEnum, { source, report }) => {
  const getText = (literal: ObjectId): string => source.getString(literal, 'literal') ?? getName(source, literal);
  for (const pair of findDuplicates(source.getTargets(eEnum, 'eLiterals'), getText)) {
    if (getName(source, pair[0]) === getName(source, pair[1])) continue;
    const [name, firstName] = pair.map((literal) => describeElement(source, literal));
    report('metamodel', pair[0], `${firstName} and ${name} have the same literal '${getText(pair[0])}'.`);
  }
};

export const checkAnnotation: ElementCheck = (annotation, { source, report }) => {
  const uri = source.getString(annotation, 'source');
  if (uri !== undefined && !WELL_FORMED_URI.test(uri))
    report('code', annotation, `The annotation source '${uri}' is not a well-formed URI.`);
};

/** Whether `typeName` is a Java type as EMF formats it, such as `java.util.Map<K, ? extends V>[]`. */
function isJavaTypeName(typeName: string): boolean {
  // Replace each name with `T`, then repeatedly reduce `T[]` and `T<...>` to `T`. A valid type ends as a single `T`.
  let reduced = typeName.replace(/\? (extends|super) /g, '?:').replace(/[\p{L}_$][\p{L}\p{N}_$]*/gu, 'T');
  reduced = reduced.replaceAll('.T', '');
  for (let previous; reduced !== previous;) {
    previous = reduced;
    reduced = reduced.replaceAll('T[]', 'T').replace(/T<(\?|(\?:)?T)(, (\?|(\?:)?T))*>/g, 'T');
  }
  return reduced === 'T';
}

export const checkInstanceTypeName: ElementCheck = (classifier, { source, report, includesCodeRules }) => {
  if (!includesCodeRules) return;
  const typeName =
    source.getString(classifier, 'instanceTypeName') ?? source.getString(classifier, 'instanceClassName');
  const subject = describeElement(source, classifier);
  if (typeName === undefined) {
    if (source.state.getClass(classifier).name === 'EDataType')
      report('code', classifier, `The data type ${subject} has no instanceClassName.`);
  } else if (!isJavaTypeName(typeName)) {
    report('code', classifier, `${subject} has the malformed instance type name '${typeName}'.`);
  } else if (typeName.includes('<') && source.getTargets(classifier, 'eTypeParameters').length > 0) {
    report('code', classifier, `${subject} has type parameters, so its instance type name cannot have type arguments.`);
  }
};
