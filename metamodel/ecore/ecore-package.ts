// The built-in Ecore metamodel. Features must be listed in EMF's order: when sibling elements have the same name, the
// order of their containment features determines which gets the URI fragment `name` and which `name.1`.
import { createPackage } from '../element-factories.js';
import type { Package } from '../elements.js';
import { ANY } from '../types.js';
import { addClasses, addJavaType, type ClassSpec, type FeatureSpec } from './class-specs.js';

export const ECORE_URI = 'http://www.eclipse.org/emf/2002/Ecore';

const DATA_TYPES = {
  EBigDecimal: 'java.math.BigDecimal',
  EBigInteger: 'java.math.BigInteger',
  EBoolean: 'boolean',
  EBooleanObject: 'java.lang.Boolean',
  EByte: 'byte',
  EByteArray: 'byte[]',
  EByteObject: 'java.lang.Byte',
  EChar: 'char',
  ECharacterObject: 'java.lang.Character',
  EDate: 'java.util.Date',
  EDiagnosticChain: 'org.eclipse.emf.common.util.DiagnosticChain',
  EDouble: 'double',
  EDoubleObject: 'java.lang.Double',
  EEList: 'org.eclipse.emf.common.util.EList',
  EEnumerator: 'org.eclipse.emf.common.util.Enumerator',
  EFeatureMap: 'org.eclipse.emf.ecore.util.FeatureMap',
  EFeatureMapEntry: 'org.eclipse.emf.ecore.util.FeatureMap$Entry',
  EFloat: 'float',
  EFloatObject: 'java.lang.Float',
  EInt: 'int',
  EIntegerObject: 'java.lang.Integer',
  EInvocationTargetException: 'java.lang.reflect.InvocationTargetException',
  EJavaClass: 'java.lang.Class',
  EJavaObject: 'java.lang.Object',
  ELong: 'long',
  ELongObject: 'java.lang.Long',
  EMap: 'java.util.Map',
  EResource: 'org.eclipse.emf.ecore.resource.Resource',
  EResourceSet: 'org.eclipse.emf.ecore.resource.ResourceSet',
  EShort: 'short',
  EShortObject: 'java.lang.Short',
  EString: 'java.lang.String',
  ETreeIterator: 'org.eclipse.emf.common.util.TreeIterator',
};

const abstract = { abstract: true };
const plain: FeatureSpec = {};
const transient: FeatureSpec = { transient: true };
const initiallyTrue: FeatureSpec = { defaultValue: true };
const specifyContainment = (opposite?: string): FeatureSpec => ({ containment: true, opposite });
const specifyDerived = (derivation: string): FeatureSpec => ({ derivation });
const specifyWithInherited = (featureName: string): FeatureSpec =>
  specifyDerived(`self.eAllSuperTypes->asSequence()->append(self)->collect(c | c.${featureName})->asOrderedSet()`);
const specifyKindFilter = (list: string, kind: string): FeatureSpec =>
  specifyDerived(`self.${list}->selectByKind(ecore::${kind})`);
const specifyTypeCast = (kind: string): FeatureSpec =>
  specifyDerived(
    `if self.eType <> null and self.eType.oclIsKindOf(ecore::${kind}) then self.eType.oclAsType(ecore::${kind}) else null endif`,
  );
const formatFindFirst = (list: string, condition: string): string =>
  `let found = self.${list}->select(each | ${condition}) in if found->isEmpty() then null else found->first() endif`;

/**
 * The derivation of `EStructuralFeature::defaultValue`. For a type that OCL cannot convert to, it yields the default
 * value literal as a string.
 */
const DEFAULT_VALUE = `
  let text = self.defaultValueLiteral, java = self.eType?.instanceClassName,
    name = java?.toLowerCase()?.replaceFirst('java.(lang|math).(big)?', '') in
  if self.many or self.eType = null or self.oclIsKindOf(ecore::EReference) then null
  elseif self.eType.oclIsKindOf(ecore::EEnum) then
    let literals = self.eType.oclAsType(ecore::EEnum).eLiterals->select(each | text = null or each.literal = text)
    in if literals->isEmpty() then null else literals->first() endif
  elseif text = null and java <> name then null
  elseif name = 'boolean' then text?.toLowerCase() = 'true'
  elseif Set{'byte', 'short', 'int', 'integer', 'long'}->includes(name) then
    if text = null then 0 else text.toInteger() endif
  elseif Set{'float', 'double', 'decimal'}->includes(name) then
    if text = null then 0.0 else text.toReal() endif
  else text endif`;

const CLASSES: Record<string, ClassSpec> = {
  EObject: {},
  EModelElement: {
    details: abstract,
    features: { 'eAnnotations: EAnnotation*': specifyContainment('eModelElement') },
    operations: {
      'getEAnnotation(source: EString): EAnnotation': formatFindFirst('eAnnotations', 'each.source = source'),
    },
  },
  EAnnotation: {
    extends: 'EModelElement',
    features: {
      'source: EString': plain,
      'details: EStringToStringMapEntry*': specifyContainment(),
      'eModelElement: EModelElement': transient,
      'contents: EObject*': specifyContainment(),
      'references: EObject*': plain,
    },
  },
  EStringToStringMapEntry: {
    details: { mapEntry: true },
    features: { 'key: EString': plain, 'value: EString': plain },
  },
  ENamedElement: { extends: 'EModelElement', details: abstract, features: { 'name: EString': plain } },
  EFactory: { extends: 'EModelElement', features: { 'ePackage: EPackage': transient } },
  EPackage: {
    extends: 'ENamedElement',
    features: {
      'nsURI: EString': plain,
      'nsPrefix: EString': plain,
      'eFactoryInstance: EFactory': { transient: true, opposite: 'ePackage' },
      'eClassifiers: EClassifier*': specifyContainment('ePackage'),
      'eSubpackages: EPackage*': specifyContainment('eSuperPackage'),
      'eSuperPackage: EPackage': transient,
    },
    operations: { 'getEClassifier(name: EString): EClassifier': formatFindFirst('eClassifiers', 'each.name = name') },
  },
  EClassifier: {
    extends: 'ENamedElement',
    details: abstract,
    features: {
      'instanceClassName: EString': plain,
      'instanceTypeName: EString': { fallback: 'instanceClassName' },
      'ePackage: EPackage': transient,
      'eTypeParameters: ETypeParameter*': specifyContainment(),
    },
  },
  EClass: {
    extends: 'EClassifier',
    features: {
      'abstract: EBoolean': plain,
      'interface: EBoolean': plain,
      'eSuperTypes: EClass*': plain,
      'eOperations: EOperation*': specifyContainment('eContainingClass'),
      'eAllAttributes: EAttribute*': specifyKindFilter('eAllStructuralFeatures', 'EAttribute'),
      'eAllReferences: EReference*': specifyKindFilter('eAllStructuralFeatures', 'EReference'),
      'eReferences: EReference*': specifyKindFilter('eStructuralFeatures', 'EReference'),
      'eAttributes: EAttribute*': specifyKindFilter('eStructuralFeatures', 'EAttribute'),
      'eAllContainments: EReference*': specifyDerived('self.eAllReferences->select(r | r.containment)'),
      'eAllOperations: EOperation*': specifyWithInherited('eOperations'),
      'eAllStructuralFeatures: EStructuralFeature*': specifyWithInherited('eStructuralFeatures'),
      'eAllSuperTypes: EClass*': specifyDerived(
        'self.eSuperTypes->collect(c | c.eAllSuperTypes->asSequence()->append(c))->asOrderedSet()',
      ),
      'eIDAttribute: EAttribute': specifyDerived(formatFindFirst('eAllAttributes', 'each.iD')),
      'eStructuralFeatures: EStructuralFeature*': specifyContainment('eContainingClass'),
      'eGenericSuperTypes: EGenericType*': { containment: true, fallback: 'eSuperTypes' },
      'eAllGenericSuperTypes: EGenericType*': specifyWithInherited('eGenericSuperTypes'),
    },
    operations: {
      'isSuperTypeOf(someClass: EClass): EBoolean': 'someClass = self or someClass.eAllSuperTypes->includes(self)',
      'getFeatureCount(): EInt': 'self.eAllStructuralFeatures->size()',
      'getOperationCount(): EInt': 'self.eAllOperations->size()',
      'getEStructuralFeature(featureName: EString): EStructuralFeature': formatFindFirst(
        'eAllStructuralFeatures',
        'each.name = featureName',
      ),
    },
  },
  EDataType: { extends: 'EClassifier', features: { 'serializable: EBoolean': initiallyTrue } },
  EEnum: {
    extends: 'EDataType',
    features: { 'eLiterals: EEnumLiteral*': specifyContainment('eEnum') },
    operations: { 'getEEnumLiteral(name: EString): EEnumLiteral': formatFindFirst('eLiterals', 'each.name = name') },
  },
  EEnumLiteral: {
    extends: 'ENamedElement',
    features: { 'value: EInt': plain, 'literal: EString': { fallback: 'name' }, 'eEnum: EEnum': transient },
  },
  ETypedElement: {
    extends: 'ENamedElement',
    details: abstract,
    features: {
      'ordered: EBoolean': initiallyTrue,
      'unique: EBoolean': initiallyTrue,
      'lowerBound: EInt': plain,
      'upperBound: EInt': { defaultValue: 1 },
      'many: EBoolean': specifyDerived('self.upperBound > 1 or self.upperBound = -1'),
      'required: EBoolean': specifyDerived('self.lowerBound >= 1'),
      'eType: EClassifier': plain,
      'eGenericType: EGenericType': { containment: true, fallback: 'eType' },
    },
  },
  EStructuralFeature: {
    extends: 'ETypedElement',
    details: abstract,
    features: {
      'changeable: EBoolean': initiallyTrue,
      'volatile: EBoolean': plain,
      'transient: EBoolean': plain,
      'defaultValueLiteral: EString': plain,
      'defaultValue: EJavaObject': { derivation: DEFAULT_VALUE, type: ANY },
      'unsettable: EBoolean': plain,
      'derived: EBoolean': plain,
      'eContainingClass: EClass': transient,
    },
  },
  EAttribute: {
    extends: 'EStructuralFeature',
    features: { 'iD: EBoolean': plain, 'eAttributeType: EDataType': specifyTypeCast('EDataType') },
  },
  EReference: {
    extends: 'EStructuralFeature',
    features: {
      'containment: EBoolean': plain,
      'container: EBoolean': specifyDerived('self.eOpposite <> null and self.eOpposite.containment'),
      'resolveProxies: EBoolean': initiallyTrue,
      'eOpposite: EReference': plain,
      'eReferenceType: EClass': specifyTypeCast('EClass'),
      'eKeys: EAttribute*': plain,
    },
  },
  EOperation: {
    extends: 'ETypedElement',
    features: {
      'eContainingClass: EClass': transient,
      'eTypeParameters: ETypeParameter*': specifyContainment(),
      'eParameters: EParameter*': specifyContainment('eOperation'),
      'eExceptions: EClassifier*': plain,
      'eGenericExceptions: EGenericType*': { containment: true, fallback: 'eExceptions' },
    },
  },
  EParameter: { extends: 'ETypedElement', features: { 'eOperation: EOperation': transient } },
  EGenericType: {
    features: {
      'eUpperBound: EGenericType': specifyContainment(),
      'eTypeArguments: EGenericType*': specifyContainment(),
      'eRawType: EClassifier': transient,
      'eLowerBound: EGenericType': specifyContainment(),
      'eTypeParameter: ETypeParameter': plain,
      'eClassifier: EClassifier': plain,
    },
  },
  ETypeParameter: { extends: 'ENamedElement', features: { 'eBounds: EGenericType*': specifyContainment() } },
};

/** Creates a new copy of the Ecore package. Each `Metamodel` needs its own, because it assigns ids to the elements. */
export function createEcorePackage(): Package {
  const ecore = createPackage({ name: 'ecore', uri: ECORE_URI, prefix: 'ecore', builtIn: true });
  for (const [name, javaClass] of Object.entries(DATA_TYPES)) addJavaType(ecore, name, javaClass);
  addClasses(ecore, CLASSES, ecore);
  return ecore;
}
