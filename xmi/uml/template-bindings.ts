// Substitutes the actual parameters of template bindings: a bound class redefines each attribute of its template whose
// type is a formal parameter.
import { createFeature } from '../../metamodel/element-factories.js';
import type { Class, Feature } from '../../metamodel/elements.js';
import { linearizeSupertypes } from '../../metamodel/metamodel.js';
import { ANY } from '../../metamodel/types.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import { findChild } from './elements.js';
import type { UmlImportContext } from './import-context.js';
import { resolveValueType } from './typed-elements.js';

export function substituteTemplateParameters(context: UmlImportContext, classes: readonly [XmlElement, Class][]): void {
  const { documents } = context;
  const pending = new Map(
    classes.filter(([element]) => findChild(element, 'templateBinding')).map(([element, type]) => [type, element]),
  );
  /**
   * For each attribute that a template binding creates, the XML element of the type substituted for the template
   * parameter. For `Stack<U>` binding `List<T -> U>`, that is `U`: a template parameter itself, which a binding of
   * `Stack` substitutes in turn.
   */
  const actualElements = new Map<Feature, XmlElement | undefined>();

  function findTypeElement(feature: Feature): XmlElement | undefined {
    const property = feature.location as XmlElement;
    if (actualElements.has(feature)) return actualElements.get(feature);
    return context.features.get(property) === feature ? documents.resolveFirst(property, 'type') : undefined;
  }

  function applySubstitution(substitution: XmlElement, type: Class, inherited: readonly Feature[]): void {
    const formal = documents.resolveFirst(substitution, 'formal');
    const actual = resolveValueType(context, substitution, 'actual');
    if (!formal || !actual) return;
    const parametered =
      documents.resolveFirst(formal, 'parameteredElement') ?? findChild(formal, 'ownedParameteredElement');
    for (const feature of inherited) {
      const typeElement = findTypeElement(feature);
      if (!typeElement || (typeElement !== formal && typeElement !== parametered)) continue;
      const isSubtype = actual.kind === 'class' && linearizeSupertypes(actual).includes(feature.type as Class);
      if (!isSubtype && feature.type !== ANY) continue;
      const { name, location, lower, upper, ordered, unique, unsettable, omissible } = feature;
      const redefining = createFeature(type, {
        name,
        location,
        lower,
        upper,
        ordered,
        unique,
        unsettable,
        omissible,
        type: actual,
      });
      (feature.redefinedBy ??= []).push(redefining);
      actualElements.set(redefining, documents.resolveFirst(substitution, 'actual'));
    }
  }

  function bindClass(type: Class): void {
    const element = pending.get(type);
    if (!element) return;
    pending.delete(type);
    const supertypes = linearizeSupertypes(type).filter((supertype) => supertype !== type);
    supertypes.forEach(bindClass);
    const inherited = supertypes
      .flatMap(({ features }) => features)
      .filter(
        ({ name, derived, isStatic }) => !derived && !isStatic && !type.features.some((own) => own.name === name),
      );
    for (const binding of getChildrenByName(element, 'templateBinding'))
      for (const substitution of getChildrenByName(binding, 'parameterSubstitution'))
        applySubstitution(substitution, type, inherited);
  }

  [...pending.keys()].forEach(bindClass);
}
