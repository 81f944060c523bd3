import { isDerived } from '../../../metamodel/associations.js';
import type * as Model from '../../../metamodel/elements.js';
import { isMany } from '../../../metamodel/elements.js';
import { ANY, formatType } from '../../../metamodel/types.js';
import { isClassOwnedEnd } from '../elements.js';
import { UML_PRIMITIVE_TYPES } from '../primitive-types.js';
import {
  createNode,
  createTypedNode,
  formatBoolean,
  findSourceElement,
  throwUnrepresentable,
  XmiIdAllocator,
  type ModelElement,
  type XmlNode,
} from './nodes.js';
import { bindContextVariables, bindEndVariables } from './variable-bindings.js';

const PRIMITIVE_TYPES_URI = 'pathmap://UML_LIBRARIES/UMLPrimitiveTypes.library.uml';

type RuleOwner = Model.Classifier | Model.Association;

/**
 * A data type named `OclAny`, written as the type of an element whose original UML type was an unconstrained template
 * parameter. The UML importer maps that name back to OclAny.
 */
const ANY_DATA_TYPE: Model.DataType = { kind: 'datatype', name: ANY.name, primitive: 'Opaque' };

/** Converts metamodel packages to UML XMI nodes. Throws an `OclError` for anything that UML cannot represent. */
export class ModelWriter {
  readonly ids = new XmiIdAllocator();
  /** Data types that are referenced but not defined in any package. */
  readonly externalTypes = new Set<Model.DataType>();

  getElementId(element: ModelElement): string {
    if (!('kind' in element)) return this.ids.getId(element, element.association.name, element.name);
    if (element.kind === 'feature') return this.ids.getId(element, element.owner.name, element.name);
    if (element.kind === 'literal') return this.ids.getId(element, element.enumeration.name, element.name);
    // An association class is a single UML element, so the class and the association share an ID.
    return this.ids.getId(element.kind === 'class' ? (element.association ?? element) : element, element.name);
  }

  *generateContentNodes(owner: Model.Package): Generator<XmlNode | undefined> {
    yield createCommentNode(owner);
    for (const subpackage of owner.packages) yield this.createPackageNode(subpackage);
    for (const classifier of owner.classifiers)
      if (!('implicit' in classifier && classifier.implicit)) yield this.createClassifierNode(classifier);
    for (const association of owner.associations) {
      if (association.linkClass && !association.linkClass.implicit) continue;
      const attributes = { ...this.getIdentityAttributes(association), ...this.getAssociationAttributes(association) };
      yield createTypedNode('packagedElement', 'Association', attributes, [
        createCommentNode(association),
        ...(association.invariants ?? []).map((invariant) => this.createRuleNode(invariant, association)),
        ...association.ends.filter((end) => !isWrittenAsAttribute(end)).map((end) => this.createEndNode(end)),
      ]);
    }
  }

  createPackageNode(modelPackage: Model.Package): XmlNode {
    const attributes = {
      'xmi:id': this.ids.getId(modelPackage, 'package', modelPackage.name),
      name: modelPackage.name,
      URI: modelPackage.uri,
    };
    return createTypedNode('packagedElement', 'Package', attributes, this.generateContentNodes(modelPackage));
  }

  createClassifierNode(type: Model.Classifier): XmlNode {
    if (type.kind === 'class') return this.createClassNode(type);
    if (type.kind === 'enumeration') {
      const literals = type.literals.map((literal) =>
        createNode('ownedLiteral', this.getIdentityAttributes(literal), [createCommentNode(literal)]),
      );
      return createTypedNode('packagedElement', 'Enumeration', this.getIdentityAttributes(type), [
        createCommentNode(type),
        ...(type.invariants ?? []).map((invariant) => this.createRuleNode(invariant, type)),
        ...literals,
      ]);
    }
    const general =
      type.primitive === 'Opaque'
        ? undefined
        : createNode('generalization', {}, [createPrimitiveReference('general', type.primitive)]);
    return createTypedNode('packagedElement', 'PrimitiveType', this.getIdentityAttributes(type), [
      createCommentNode(type),
      ...(type.invariants ?? []).map((invariant) => this.createRuleNode(invariant, type)),
      general,
    ]);
  }

  private getIdentityAttributes(element: ModelElement): XmlNode['attributes'] {
    return { 'xmi:id': this.getElementId(element), name: element.name };
  }

  private createClassNode(type: Model.Class): XmlNode {
    const { association } = type;
    const attributes = {
      ...this.getIdentityAttributes(type),
      isAbstract: formatBoolean(type.abstract),
      ...(association && this.getAssociationAttributes(association)),
    };
    return createTypedNode('packagedElement', association ? 'AssociationClass' : 'Class', attributes, [
      createCommentNode(type),
      ...type.invariants.map((invariant) => this.createRuleNode(invariant, type)),
      ...type.supertypes.map((supertype) => createNode('generalization', { general: this.getElementId(supertype) })),
      ...type.features
        .filter((feature) => !feature.end && !feature.implicit)
        .map((feature) => this.createAttributeNode(feature)),
      ...type.features.flatMap(({ end }) => (end && isWrittenAsAttribute(end) ? this.createEndNode(end) : [])),
      ...type.operations.map((operation) => this.createOperationNode(operation)),
      ...(association?.ends ?? []).map((end) => this.createEndNode(end)),
    ]);
  }

  private getAssociationAttributes(association: Model.Association): XmlNode['attributes'] {
    const formatIdList = (ends: Model.End[]): string | undefined =>
      ends.map((end) => this.getElementId(end)).join(' ') || undefined;
    return {
      isDerived: formatBoolean(isDerived(association)),
      memberEnd: formatIdList(association.ends),
      navigableOwnedEnd: formatIdList(association.ends.filter((end) => !isWrittenAsAttribute(end))),
    };
  }

  private createAttributeNode(feature: Model.Feature): XmlNode {
    const expression = feature.derivation ?? feature.initial;
    // If `feature` redefines an inherited attribute of type OclAny, omit that attribute from `redefinedProperty`. The
    // UML importer infers such a redefinition because both attributes have the same name, and an explicit
    // `redefinedProperty` could make it import `feature` as an association end.
    const redefined = feature.owner.allFeatures.filter(
      ({ type, redefinedBy }) => type !== ANY && redefinedBy?.includes(feature),
    );
    const attributes = {
      ...this.getIdentityAttributes(feature),
      isDerived: formatBoolean(feature.derived),
      isStatic: formatBoolean(feature.isStatic === true),
      redefinedProperty: redefined.map((target) => this.getElementId(target)).join(' ') || undefined,
    };
    return this.createTypedElementNode('ownedAttribute', feature, attributes, [
      expression && createOpaqueExpression('defaultValue', expression.text),
    ]);
  }

  private createEndNode(end: Model.End): XmlNode {
    const { association, derivation } = end;
    if (end.ranges) throwUnrepresentable(end.location, `the multiplicity of '${end.name}', which has several ranges`);
    const formatIdList = (ends: Model.End[]): string | undefined =>
      ends.map((target) => this.getElementId(target)).join(' ') || undefined;
    const attributes = {
      'xmi:id': this.getElementId(end),
      name: end.unnamed ? undefined : end.name,
      association: this.getElementId(association),
      aggregation: end.composite ? 'composite' : end.shared ? 'shared' : undefined,
      isDerived: formatBoolean(isDerived(association)),
      isDerivedUnion: formatBoolean(end.union),
      subsettedProperty: formatIdList(end.subsets),
      redefinedProperty: formatIdList(end.redefines),
    };
    return this.createTypedElementNode(isWrittenAsAttribute(end) ? 'ownedAttribute' : 'ownedEnd', end, attributes, [
      derivation && createOpaqueExpression('defaultValue', bindEndVariables(end, derivation)),
      ...end.qualifiers.map((qualifier) =>
        this.createTypedElementNode('qualifier', qualifier, this.getIdentityAttributes(qualifier)),
      ),
    ]);
  }

  private createOperationNode(operation: Model.Operation): XmlNode {
    const { name, owner, body, preconditions, postconditions } = operation;
    const bodyConditions = body ? [{ body }] : [];
    const formatIdList = (rules: Model.Constraint[]): string | undefined =>
      rules.map((rule) => this.getRuleId(rule, owner)).join(' ') || undefined;
    const attributes = {
      'xmi:id': this.ids.getId(operation, owner.name, name),
      name,
      isStatic: formatBoolean(operation.isStatic === true),
      isQuery: formatBoolean(body !== undefined),
      bodyCondition: formatIdList(bodyConditions),
      precondition: formatIdList(preconditions),
      postcondition: formatIdList(postconditions),
    };
    return createNode('ownedOperation', attributes, [
      createCommentNode(operation),
      ...[...bodyConditions, ...preconditions, ...postconditions].map((rule) => this.createRuleNode(rule, owner)),
      ...operation.parameters.map((parameter) =>
        this.createTypedElementNode('ownedParameter', parameter, { name: parameter.name }),
      ),
      operation.type &&
        this.createTypedElementNode(
          'ownedParameter',
          { ...operation, documentation: undefined },
          { direction: 'return' },
        ),
    ]);
  }

  private getRuleId(rule: Model.Constraint, owner: RuleOwner): string {
    return this.ids.getId(rule, owner.name, rule.name ?? 'rule');
  }

  private createRuleNode(rule: Model.Constraint, owner: RuleOwner): XmlNode {
    const { name, body, location } = rule;
    if (rule.isExistential) throwUnrepresentable(location, `the existential invariant '${name ?? ''}'`);
    if (!body && rule.language)
      throwUnrepresentable(location, `the constraint '${name ?? ''}', which is written in ${rule.language}`);
    const text = body && bindContextVariables(body.text, rule.variables ?? [], owner);
    const specification = rule.tentative
      ? createTypedNode('specification', 'LiteralString', { value: text })
      : text === undefined
        ? undefined
        : createOpaqueExpression('specification', text);
    return createNode('ownedRule', { 'xmi:id': this.getRuleId(rule, owner), name }, [specification]);
  }

  private createTypedElementNode(
    role: string,
    element: Model.TypedElement,
    attributes: XmlNode['attributes'],
    extraChildren: (XmlNode | undefined)[] = [],
  ): XmlNode {
    const { name, location, lower, upper } = element;
    const type = element.type === ANY && findSourceElement(element) ? ANY_DATA_TYPE : element.type;
    if (!type) throwUnrepresentable(location, `'${name}', whose type is unknown`);
    if (type.kind !== 'class' && type.kind !== 'enumeration' && type.kind !== 'datatype') {
      throwUnrepresentable(location, `'${name}', because it has no type like ${formatType(type)}`);
    }
    const isPrimitive = UML_PRIMITIVE_TYPES.get(type.name) === type;
    if (type.kind === 'datatype' && !isPrimitive && !type.package) this.externalTypes.add(type);
    const isManyValued = isMany(element);
    const collection = {
      isOrdered: formatBoolean(element.ordered && (isManyValued || 'association' in element)),
      isUnique: formatBoolean(element.unique, true),
    };
    return createNode(role, { ...attributes, type: isPrimitive ? undefined : this.getElementId(type), ...collection }, [
      createCommentNode(element),
      isPrimitive ? createPrimitiveReference('type', type.name) : undefined,
      lower === 1 ? undefined : createTypedNode('lowerValue', 'LiteralInteger', { value: String(lower) }),
      upper === 1
        ? undefined
        : createTypedNode('upperValue', 'LiteralUnlimitedNatural', { value: upper === Infinity ? '*' : String(upper) }),
      ...extraChildren,
    ]);
  }
}

/**
 * Whether `end` must be written as an `ownedAttribute` of a class rather than an `ownedEnd`: it was imported as one,
 * and its association is binary, with no qualifier or association class. Ownership must be preserved because it decides
 * which of two ends with the same name an OCL navigation selects.
 */
function isWrittenAsAttribute(end: Model.End): boolean {
  return end.feature !== undefined && isClassOwnedEnd(end);
}

function createPrimitiveReference(role: string, name: string): XmlNode {
  return createTypedNode(role, 'PrimitiveType', { href: `${PRIMITIVE_TYPES_URI}#${name}` });
}

function createCommentNode({ documentation }: Model.Element): XmlNode | undefined {
  return documentation === undefined
    ? undefined
    : createNode('ownedComment', {}, [createNode('body', {}, documentation)]);
}

function createOpaqueExpression(role: string, ocl: string): XmlNode {
  return createTypedNode(role, 'OpaqueExpression', {}, [
    createNode('language', {}, 'OCL'),
    createNode('body', {}, ocl),
  ]);
}
