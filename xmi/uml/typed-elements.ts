import type { Classifier, DataType, Multiplicity, TypedElement } from '../../metamodel/elements.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import { ANY } from '../../metamodel/types.js';
import type { XmlElement } from '../xml/tree.js';
import {
  findChild,
  getBooleanProperty,
  getElementName,
  getPropertyText,
  getReferences,
  isEclipseDocument,
  readNamedElement,
} from './elements.js';
import type { UmlImportContext } from './import-context.js';
import {
  findPrimitiveByName,
  getReferencedTypeName,
  isLibraryReference,
  UML_PRIMITIVE_TYPES,
} from './primitive-types.js';

export type ValueType = Classifier | typeof ANY;

const parametersInProgress = new WeakSet<XmlElement>();

/**
 * Reads a property or parameter. A missing or unknown type becomes an opaque type, whose values can only be compared.
 */
export function readTypedElement(context: UmlImportContext, element: XmlElement): TypedElement & { type: ValueType } {
  const type = resolveValueType(context, element, 'type') ?? getExternalType(context, 'Untyped');
  return { ...readNamedElement(element), ...readMultiplicity(context, element), type };
}

/**
 * Resolves the type that `property` of `element` references. A template parameter without a constraining classifier or
 * generalization resolves to OclAny, since any type may be substituted for it.
 */
export function resolveValueType(
  context: UmlImportContext,
  element: XmlElement,
  property: string,
): ValueType | undefined {
  const target = context.documents.resolveFirst(element, property);
  const isUnbounded = target && findTemplateParameter(target) && !findTemplateBound(context, target);
  const type = isUnbounded ? ANY : resolveType(context, element, property);
  return type?.name === ANY.name ? ANY : type;
}

function findTemplateParameter(element: XmlElement): XmlElement | undefined {
  const parameter = element.name === 'ownedParameteredElement' ? element.parent! : element;
  return parameter.parent?.name === 'ownedTemplateSignature' ? parameter : undefined;
}

/** Resolves the classifier that `property` of `element` references. */
export function resolveType(context: UmlImportContext, element: XmlElement, property: string): Classifier | undefined {
  const [reference] = getReferences(element, property);
  if (reference === undefined) return undefined;
  const target = context.documents.resolveReference(reference, element);
  if (target) {
    const type = context.classifiers.get(target) ?? findTemplateBound(context, target);
    return type ?? getExternalType(context, getElementName(target));
  }
  const name = findMagicDrawName(findChild(element, property)) ?? getReferencedTypeName(reference);
  if (!findPrimitiveByName(name) && !isLibraryReference(reference) && !context.externalTypes.has(name)) {
    context.problems.warnings.push(createProblem(element, `The type '${reference}' cannot be found.`));
  }
  return getExternalType(context, name);
}

/**
 * If `element` is a template parameter, returns its first bound: a constraining classifier, or else a generalization.
 */
function findTemplateBound(context: UmlImportContext, element: XmlElement): Classifier | undefined {
  const parameter = findTemplateParameter(element);
  if (!parameter) return undefined;
  const generalization = findChild(element, 'generalization');
  const [owner, property] =
    generalization && getReferences(parameter, 'constrainingClassifier').length === 0
      ? [generalization, 'general']
      : [parameter, 'constrainingClassifier'];
  // A template parameter's bound may be another template parameter. Stop if a faulty model makes that chain cyclic.
  if (parametersInProgress.has(parameter)) return undefined;
  parametersInProgress.add(parameter);
  const bound = resolveType(context, owner, property);
  parametersInProgress.delete(parameter);
  return bound;
}

/**
 * Returns the name of an href's target from the `referentPath` that MagicDraw records. The name cannot be taken from
 * the href, because MagicDraw's IDs contain no names.
 */
function findMagicDrawName(reference: XmlElement | undefined): string | undefined {
  const extension = reference && findChild(reference, 'xmi:Extension');
  return (extension && findChild(extension, 'referenceExtension'))?.attributes.get('referentPath')?.split('::').at(-1);
}

function getExternalType({ externalTypes }: UmlImportContext, name: string): DataType {
  const existing = UML_PRIMITIVE_TYPES.get(name) ?? externalTypes.get(name);
  const type = existing ?? { kind: 'datatype', name, primitive: findPrimitiveByName(name) ?? 'Opaque' };
  externalTypes.set(name, type);
  return type;
}

function readMultiplicity({ recoverableErrors }: UmlImportContext, element: XmlElement): Multiplicity {
  const readBound = (property: 'lower' | 'upper'): number => {
    const specification = findChild(element, `${property}Value`);
    const rawText =
      specification && (getPropertyText(specification, 'value') ?? getPropertyText(specification, 'body'));
    const text = (rawText ?? element.attributes.get(property))?.trim();
    // A bound without a value is 0, UML's default for a literal. The exception is an upper bound in a file not written
    // by Eclipse, where it means 1. A bound that is absent altogether is 1.
    if (!text) return specification && (property === 'lower' || isEclipseDocument(element)) ? 0 : 1;
    if (/^\d+$/.test(text)) return Number(text);
    if (!['*', '-1', 'n'].includes(text))
      recoverableErrors.push(createProblem(element, `The bound '${text}' is not a number or '*'.`));
    return property === 'lower' ? 0 : Infinity;
  };
  const [ordered, unique] = [getBooleanProperty(element, 'isOrdered'), getBooleanProperty(element, 'isUnique', true)];
  return { lower: readBound('lower'), upper: readBound('upper'), ordered, unique };
}
