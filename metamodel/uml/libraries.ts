// The contents of the libraries and profiles that Eclipse UML2 provides under `pathmap://` URIs.

export const PRIMITIVE_TYPE_LIBRARIES: Readonly<Record<string, string>> = {
  UML: 'Boolean Integer Real String UnlimitedNatural',
  Java: 'boolean byte char double float int long short',
  Ecore: `EBigDecimal EBigInteger EBoolean EBooleanObject EByte EByteArray EByteObject EChar ECharacterObject EDate
    EDiagnosticChain EDouble EDoubleObject EEList EEnumerator EFeatureMap EFeatureMapEntry EFloat EFloatObject EInt
    EIntegerObject EJavaClass EJavaObject ELong ELongObject EMap EResource EResourceSet EShort EShortObject EString
    ETreeIterator EInvocationTargetException`,
  XML: `AnySimpleType AnyURI Base64Binary Boolean BooleanObject Byte ByteObject Date DateTime Decimal Double DoubleObject
    Duration ENTITIES ENTITIESBase ENTITY NCName Name Token NormalizedString String Float FloatObject GDay GMonth
    GMonthDay GYear GYearMonth HexBinary ID IDREF IDREFS IDREFSBase Int Integer IntObject Language Long LongObject
    NegativeInteger NonPositiveInteger NMTOKEN NMTOKENS NMTOKENSBase NonNegativeInteger NOTATION PositiveInteger QName
    Short ShortObject Time UnsignedByte UnsignedByteObject UnsignedInt UnsignedIntObject UnsignedLong UnsignedShort
    UnsignedShortObject`,
};

export interface BuiltInProfile {
  readonly name: string;
  readonly uri: string;
  readonly enumerations: Readonly<Record<string, string>>;
  /**
   * The profile's stereotypes, in the text notation that table-notation.ts describes, with two more kinds of member
   * line: `extends Metaclass ...` and `inv name = ocl`.
   */
  readonly stereotypes: string;
}

const formatUsageRule = (client: string, supplier: string): string =>
  `base_Usage = null or base_Usage.client->reject(c | c.oclIsKindOf(uml::${client}))
    ->union(base_Usage.supplier->reject(s | s.oclIsKindOf(uml::${supplier})))->isEmpty()`;

const formatExclusion = (base: string, stereotype: string): string =>
  `not base_${base}.getStereotypeApplications()->exists(a | a.oclIsKindOf(StandardProfile::${stereotype}))`;

export const STANDARD_PROFILE: BuiltInProfile = {
  name: 'StandardProfile',
  uri: 'http://www.omg.org/spec/UML/20131001/StandardProfile',
  enumerations: {},
  stereotypes: `
Auxiliary
  extends Class
BuildComponent
  extends Component
Call
  extends Usage
  inv client_and_supplier_are_operations = ${formatUsageRule('Operation', 'Operation')}
Create
  extends BehavioralFeature Usage
  inv client_and_supplier_are_classifiers = ${formatUsageRule('Classifier', 'Classifier')}
Derive
  extends Abstraction
  computation: ValueSpecification
Destroy
  extends BehavioralFeature
Document < File
Entity
  extends Component
Executable < File
abstract File
  extends Artifact
Focus
  extends Class
Framework
  extends Package
Implement
  extends Component
  inv implements_specification = base_Component.clientDependency->exists(d | d.supplier->exists(s |
    s.getStereotypeApplications()->exists(a | a.oclIsKindOf(StandardProfile::Specification))))
ImplementationClass
  extends Class
  inv cannot_be_realization = ${formatExclusion('Class', 'Realization')}
Instantiate
  extends Usage
  inv client_and_supplier_are_classifiers = ${formatUsageRule('Classifier', 'Classifier')}
Library < File
Metaclass
  extends Class
Metamodel
  extends Model
ModelLibrary
  extends Package
Process
  extends Component
Realization
  extends Classifier
  inv cannot_be_implementationClass = ${formatExclusion('Classifier', 'ImplementationClass')}
Refine
  extends Abstraction
Responsibility
  extends Usage
Script < File
Send
  extends Usage
  inv client_operation_sends_supplier_signal = ${formatUsageRule('Operation', 'Signal')}
Service
  extends Component
Source < File
Specification
  extends Classifier
  inv cannot_be_type = ${formatExclusion('Classifier', 'Type')}
Subsystem
  extends Component
SystemModel
  extends Model
Trace
  extends Abstraction
Type
  extends Class
  inv cannot_be_specification = ${formatExclusion('Class', 'Specification')}
Utility
  extends Class
  inv is_utility = not base_Class.feature->exists(f | not f.isStatic)
`,
};

export const ECORE_PROFILE: BuiltInProfile = {
  name: 'Ecore',
  uri: 'http://www.eclipse.org/uml2/schemas/Ecore/5',
  enumerations: {
    ContentKind: 'Unspecified Empty Simple Mixed ElementOnly',
    FeatureKind: 'Unspecified Simple Attribute Element AttributeWildcard ElementWildcard Group',
    VisibilityKind: 'Unspecified None ReadOnly ReadWrite ReadOnlyUnsettable ReadWriteUnsettable',
  },
  stereotypes: `
EPackage
  extends Package
  packageName: String
  nsPrefix: String
  nsURI: String
  basePackage: String
  prefix: String
  annotations: Set(String)
abstract ENamedElement
  xmlName: String
  annotations: Set(String)
abstract EClassifier < ENamedElement
  instanceClassName: String
Extend
  extends Generalization
EClass < EClassifier
  extends Class Interface DataType Association
  className: String
  xmlContentKind: ContentKind
EDataType < EClassifier
  extends PrimitiveType
  dataTypeName: String
EEnum < ENamedElement
  extends Enumeration
  enumName: String
EEnumLiteral < ENamedElement
  extends EnumerationLiteral
  enumLiteralName: String
  literal: String
EOperation
  extends Operation
  operationName: String
  annotations: Set(String)
  visibility: VisibilityKind
EParameter
  extends Parameter
  parameterName: String
  annotations: Set(String)
abstract EStructuralFeature < ENamedElement
  isTransient: Boolean
  isVolatile: Boolean
  isUnsettable: Boolean
  xmlNamespace: String
  xmlFeatureKind: FeatureKind
  visibility: VisibilityKind
EAttribute < EStructuralFeature
  extends Property
  attributeName: String
  isID: Boolean
EReference < EStructuralFeature
  extends Property
  referenceName: String
  isResolveProxies: Boolean default=true
  keys: Set(Property)
ETypeParameter < ENamedElement
  extends TemplateParameter
  bounds: Set(Classifier)
EGenericType
  extends Class Interface DataType
  upperBound: Classifier
  lowerBound: Classifier
`,
};
