// The structure of UML 2.5 as Eclipse UML2 stores it. `table-notation.ts` describes the notation.

/** The literals of each enumeration. The first is the default. */
export const ENUMERATIONS: Readonly<Record<string, string>> = {
  AggregationKind: 'none shared composite',
  CallConcurrencyKind: 'sequential guarded concurrent',
  ConnectorKind: 'assembly delegation',
  ExpansionKind: 'parallel iterative stream',
  InteractionOperatorKind: 'seq alt opt break par strict loop critical neg assert ignore consider',
  MessageKind: 'complete lost found unknown',
  MessageSort: 'synchCall asynchCall asynchSignal createMessage deleteMessage reply',
  ObjectNodeOrderingKind: 'unordered ordered LIFO FIFO',
  ParameterDirectionKind: 'in inout out return',
  ParameterEffectKind: 'create read update delete',
  PseudostateKind: 'initial deepHistory shallowHistory join fork junction choice entryPoint exitPoint terminate',
  TransitionKind: 'internal local external',
  VisibilityKind: 'public private protected package',
};

/**
 * The table of UML metaclasses. It omits which features subset `owner`, `ownedElement` and `namespace`, because
 * containment determines those three. Its last three classes are the part of Ecore in which UML tools store keywords
 * and other annotations.
 */
export const METACLASSES = `
Abstraction < Dependency
  mapping: OpaqueExpression containment
AcceptCallAction < AcceptEventAction
  returnInformation: OutputPin lower=1 containment subsets=output
AcceptEventAction < Action
  isUnmarshall: Boolean
  result: OrderedSet(OutputPin) containment subsets=output
  trigger: Set(Trigger) lower=1 containment
abstract Action < ExecutableNode
  /context: Classifier
  /input: OrderedSet(InputPin) union
  isLocallyReentrant: Boolean
  localPostcondition: Set(Constraint) containment
  localPrecondition: Set(Constraint) containment
  /output: OrderedSet(OutputPin) union
ActionExecutionSpecification < ExecutionSpecification
  action: Action lower=1
ActionInputPin < InputPin
  fromAction: Action lower=1 containment
Activity < Behavior
  ownedGroup: Set(ActivityGroup) containment subsets=group
  edge: Set(ActivityEdge) containment opposite=activity
  /node: Set(ActivityNode) union
  variable: Set(Variable) containment opposite=activityScope subsets=ownedMember
  /group: Set(ActivityGroup) union
  ownedNode: Set(ActivityNode) containment subsets=node
  isReadOnly: Boolean
  isSingleExecution: Boolean
  partition: Set(ActivityPartition) subsets=group,ownedGroup
  structuredNode: Set(StructuredActivityNode) containment subsets=group,node
abstract ActivityContent
abstract ActivityEdge < RedefinableElement
  activity: Activity opposite=edge
  guard: ValueSpecification containment
  inPartition: Set(ActivityPartition) opposite=edge subsets=inGroup
  interrupts: InterruptibleActivityRegion opposite=interruptingEdge
  inStructuredNode: StructuredActivityNode opposite=edge subsets=inGroup
  target: ActivityNode lower=1 opposite=incoming
  source: ActivityNode lower=1 opposite=outgoing
  redefinedEdge: Set(ActivityEdge) subsets=redefinedElement
  weight: ValueSpecification containment
  /inGroup: Set(ActivityGroup) union
ActivityFinalNode < FinalNode
abstract ActivityGroup < NamedElement ActivityContent
  /containedEdge: Set(ActivityEdge) union
  /containedNode: Set(ActivityNode) union
  /inActivity: Activity
  /subgroup: Set(ActivityGroup) union
  /superGroup: ActivityGroup union
abstract ActivityNode < RedefinableElement ActivityContent
  /activity: Activity
  /inGroup: Set(ActivityGroup) union
  inInterruptibleRegion: Set(InterruptibleActivityRegion) opposite=node subsets=inGroup
  inStructuredNode: StructuredActivityNode opposite=node subsets=inGroup
  incoming: Set(ActivityEdge) opposite=target
  outgoing: Set(ActivityEdge) opposite=source
  redefinedNode: Set(ActivityNode) subsets=redefinedElement
  inPartition: Set(ActivityPartition) opposite=node subsets=inGroup
ActivityParameterNode < ObjectNode
  parameter: Parameter lower=1
ActivityPartition < ActivityGroup
  isDimension: Boolean
  isExternal: Boolean
  node: Set(ActivityNode) opposite=inPartition subsets=containedNode
  represents: Element
  subpartition: Set(ActivityPartition) containment opposite=superPartition subsets=subgroup
  superPartition: ActivityPartition opposite=subpartition subsets=superGroup
  edge: Set(ActivityEdge) opposite=inPartition subsets=containedEdge
Actor < BehavioredClassifier
AddStructuralFeatureValueAction < WriteStructuralFeatureAction
  insertAt: InputPin containment subsets=input
  isReplaceAll: Boolean
AddVariableValueAction < WriteVariableAction
  insertAt: InputPin containment subsets=input
  isReplaceAll: Boolean
AnyReceiveEvent < MessageEvent
Artifact < Classifier DeployedArtifact
  fileName: String
  manifestation: Set(Manifestation) containment subsets=clientDependency
  nestedArtifact: Set(Artifact) containment subsets=ownedMember
  ownedAttribute: OrderedSet(Property) containment subsets=attribute,ownedMember
  ownedOperation: OrderedSet(Operation) containment subsets=feature,ownedMember
Association < Classifier Relationship
  /endType: Set(Type) subsets=relatedElement
  isDerived: Boolean
  memberEnd: OrderedSet(Property) lower=2 opposite=association subsets=member
  ownedEnd: OrderedSet(Property) containment opposite=owningAssociation subsets=memberEnd,feature,ownedMember
  navigableOwnedEnd: Set(Property) subsets=ownedEnd
AssociationClass < Class Association
abstract Behavior < Class
  specification: BehavioralFeature opposite=method
  /context: BehavioredClassifier subsets=redefinitionContext
  isReentrant: Boolean default=true
  ownedParameter: OrderedSet(Parameter) containment subsets=ownedMember
  ownedParameterSet: Set(ParameterSet) containment subsets=ownedMember
  postcondition: Set(Constraint) subsets=ownedRule
  precondition: Set(Constraint) subsets=ownedRule
  redefinedBehavior: Set(Behavior) subsets=redefinedClassifier
BehaviorExecutionSpecification < ExecutionSpecification
  behavior: Behavior
abstract BehavioralFeature < Namespace Feature
  concurrency: CallConcurrencyKind default=sequential
  isAbstract: Boolean
  method: Set(Behavior) opposite=specification
  ownedParameter: OrderedSet(Parameter) containment subsets=ownedMember
  ownedParameterSet: Set(ParameterSet) containment subsets=ownedMember
  raisedException: Set(Type)
abstract BehavioredClassifier < Classifier
  classifierBehavior: Behavior subsets=ownedBehavior
  interfaceRealization: Set(InterfaceRealization) containment opposite=implementingClassifier subsets=clientDependency
  ownedBehavior: Set(Behavior) containment subsets=ownedMember
BroadcastSignalAction < InvocationAction
  signal: Signal lower=1
abstract CallAction < InvocationAction
  isSynchronous: Boolean default=true
  result: OrderedSet(OutputPin) containment subsets=output
CallBehaviorAction < CallAction
  behavior: Behavior lower=1
CallEvent < MessageEvent
  operation: Operation lower=1
CallOperationAction < CallAction
  operation: Operation lower=1
  target: InputPin lower=1 containment subsets=input
CentralBufferNode < ObjectNode
ChangeEvent < Event
  changeExpression: ValueSpecification lower=1 containment
Class < EncapsulatedClassifier BehavioredClassifier
  ownedOperation: OrderedSet(Operation) containment opposite=class subsets=feature,ownedMember
  /extension: Set(Extension)
  isActive: Boolean
  nestedClassifier: OrderedSet(Classifier) containment subsets=ownedMember
  ownedReception: Set(Reception) containment subsets=feature,ownedMember
  /superClass: Set(Class)
abstract Classifier < Namespace RedefinableElement Type TemplateableElement
  /ownedTemplateSignature: RedefinableTemplateSignature redefines=ownedTemplateSignature
  /templateParameter: ClassifierTemplateParameter redefines=templateParameter
  /feature: Set(Feature) union subsets=member
  /attribute: OrderedSet(Property) union subsets=feature
  collaborationUse: Set(CollaborationUse) containment
  /general: Set(Classifier)
  generalization: Set(Generalization) containment opposite=specific
  powertypeExtent: Set(GeneralizationSet) opposite=powertype
  /inheritedMember: Set(NamedElement) subsets=member
  isAbstract: Boolean
  isFinalSpecialization: Boolean
  ownedUseCase: Set(UseCase) containment subsets=ownedMember
  useCase: Set(UseCase) opposite=subject
  redefinedClassifier: Set(Classifier) subsets=redefinedElement
  representation: CollaborationUse subsets=collaborationUse
  substitution: Set(Substitution) containment opposite=substitutingClassifier subsets=clientDependency
ClassifierTemplateParameter < TemplateParameter
  /parameteredElement: Classifier redefines=parameteredElement
  allowSubstitutable: Boolean default=true
  constrainingClassifier: Set(Classifier)
Clause < Element
  body: Set(ExecutableNode)
  bodyOutput: OrderedSet(OutputPin)
  decider: OutputPin lower=1
  predecessorClause: Set(Clause) opposite=successorClause
  successorClause: Set(Clause) opposite=predecessorClause
  test: Set(ExecutableNode) lower=1
ClearAssociationAction < Action
  association: Association lower=1
  object: InputPin lower=1 containment subsets=input
ClearStructuralFeatureAction < StructuralFeatureAction
  result: OutputPin containment subsets=output
ClearVariableAction < VariableAction
Collaboration < StructuredClassifier BehavioredClassifier
  collaborationRole: Set(ConnectableElement) subsets=role
CollaborationUse < NamedElement
  roleBinding: Set(Dependency) containment
  type: Collaboration lower=1
CombinedFragment < InteractionFragment
  cfragmentGate: Set(Gate) containment
  interactionOperator: InteractionOperatorKind default=seq
  operand: OrderedSet(InteractionOperand) lower=1 containment
Comment < Element
  annotatedElement: Set(Element)
  body: String
CommunicationPath < Association
Component < Class
  isIndirectlyInstantiated: Boolean default=true
  packagedElement: Set(PackageableElement) containment subsets=ownedMember
  /provided: Set(Interface)
  realization: Set(ComponentRealization) containment opposite=abstraction
  /required: Set(Interface)
ComponentRealization < Realization
  realizingClassifier: Set(Classifier) lower=1 subsets=client
  abstraction: Component opposite=realization subsets=supplier
ConditionalNode < StructuredActivityNode
  clause: Set(Clause) lower=1 containment
  isAssured: Boolean
  isDeterminate: Boolean
  result: OrderedSet(OutputPin) containment redefines=structuredNodeOutput
abstract ConnectableElement < TypedElement ParameterableElement
  /end: Set(ConnectorEnd)
ConnectableElementTemplateParameter < TemplateParameter
  /parameteredElement: ConnectableElement redefines=parameteredElement
ConnectionPointReference < Vertex
  entry: Set(Pseudostate)
  exit: Set(Pseudostate)
  state: State opposite=connection
Connector < Feature
  contract: Set(Behavior)
  end: OrderedSet(ConnectorEnd) lower=2 containment
  /kind: ConnectorKind
  redefinedConnector: Set(Connector) subsets=redefinedElement
  type: Association
ConnectorEnd < MultiplicityElement
  /definingEnd: Property
  partWithPort: Property
  role: ConnectableElement lower=1
ConsiderIgnoreFragment < CombinedFragment
  message: Set(NamedElement)
Constraint < PackageableElement
  constrainedElement: OrderedSet(Element)
  context: Namespace opposite=ownedRule
  specification: ValueSpecification lower=1 containment
Continuation < InteractionFragment
  setting: Boolean default=true
ControlFlow < ActivityEdge
abstract ControlNode < ActivityNode
CreateLinkAction < WriteLinkAction
  /endData: Set(LinkEndCreationData) redefines=endData
CreateLinkObjectAction < CreateLinkAction
  result: OutputPin lower=1 containment subsets=output
CreateObjectAction < Action
  classifier: Classifier lower=1
  result: OutputPin lower=1 containment subsets=output
DataStoreNode < CentralBufferNode
DataType < Classifier
  ownedAttribute: OrderedSet(Property) containment opposite=datatype subsets=attribute,ownedMember
  ownedOperation: OrderedSet(Operation) containment opposite=datatype subsets=feature,ownedMember
DecisionNode < ControlNode
  decisionInput: Behavior
  decisionInputFlow: ObjectFlow
Dependency < PackageableElement DirectedRelationship
  client: Set(NamedElement) lower=1 subsets=source
  supplier: Set(NamedElement) lower=1 subsets=target
abstract DeployedArtifact < NamedElement
Deployment < Dependency
  configuration: Set(DeploymentSpecification) containment opposite=deployment
  deployedArtifact: Set(DeployedArtifact) subsets=supplier
  location: DeploymentTarget lower=1 opposite=deployment subsets=client
DeploymentSpecification < Artifact
  deploymentLocation: String
  executionLocation: String
  deployment: Deployment opposite=configuration
abstract DeploymentTarget < NamedElement
  /deployedElement: Set(PackageableElement)
  deployment: Set(Deployment) containment opposite=location subsets=clientDependency
DestroyLinkAction < WriteLinkAction
  /endData: Set(LinkEndDestructionData) redefines=endData
DestroyObjectAction < Action
  isDestroyLinks: Boolean
  isDestroyOwnedObjects: Boolean
  target: InputPin lower=1 containment subsets=input
DestructionOccurrenceSpecification < MessageOccurrenceSpecification
Device < Node
abstract DirectedRelationship < Relationship
  /source: Set(Element) union subsets=relatedElement
  /target: Set(Element) union subsets=relatedElement
Duration < ValueSpecification
  expr: ValueSpecification containment
  observation: Set(Observation)
DurationConstraint < IntervalConstraint
  /specification: DurationInterval redefines=specification
  firstEvent: Set(Boolean)
DurationInterval < Interval
  /min: Duration redefines=min
  /max: Duration redefines=max
DurationObservation < Observation
  event: OrderedSet(NamedElement) lower=1 upper=2
  firstEvent: Set(Boolean)
abstract Element < EModelElement
  ownedComment: Set(Comment) containment
  /ownedElement: Set(Element)
  /owner: Element
ElementImport < DirectedRelationship
  alias: String
  importedElement: PackageableElement lower=1 subsets=target
  importingNamespace: Namespace lower=1 opposite=elementImport subsets=source
  visibility: VisibilityKind default=public
abstract EncapsulatedClassifier < StructuredClassifier
  /ownedPort: Set(Port) subsets=ownedAttribute
Enumeration < DataType
  ownedLiteral: OrderedSet(EnumerationLiteral) containment opposite=enumeration subsets=ownedMember
EnumerationLiteral < InstanceSpecification
  enumeration: Enumeration lower=1 opposite=ownedLiteral
abstract Event < PackageableElement
ExceptionHandler < Element
  exceptionInput: ObjectNode lower=1
  exceptionType: Set(Classifier) lower=1
  handlerBody: ExecutableNode lower=1
  protectedNode: ExecutableNode lower=1 opposite=handler
abstract ExecutableNode < ActivityNode
  handler: Set(ExceptionHandler) containment opposite=protectedNode
ExecutionEnvironment < Node
ExecutionOccurrenceSpecification < OccurrenceSpecification
  execution: ExecutionSpecification lower=1
abstract ExecutionSpecification < InteractionFragment
  finish: OccurrenceSpecification lower=1
  start: OccurrenceSpecification lower=1
ExpansionNode < ObjectNode
  regionAsInput: ExpansionRegion opposite=inputElement
  regionAsOutput: ExpansionRegion opposite=outputElement
ExpansionRegion < StructuredActivityNode
  mode: ExpansionKind default=iterative
  outputElement: Set(ExpansionNode) opposite=regionAsOutput
  inputElement: Set(ExpansionNode) lower=1 opposite=regionAsInput
Expression < ValueSpecification
  operand: OrderedSet(ValueSpecification) containment
  symbol: String
Extend < NamedElement DirectedRelationship
  condition: Constraint containment
  extendedCase: UseCase lower=1 subsets=target
  extensionLocation: OrderedSet(ExtensionPoint) lower=1
  extension: UseCase lower=1 opposite=extend subsets=source
Extension < Association
  /ownedEnd: ExtensionEnd redefines=ownedEnd
  /isRequired: Boolean
  /metaclass: Class
ExtensionEnd < Property
  /type: Stereotype redefines=type
ExtensionPoint < RedefinableElement
  useCase: UseCase lower=1 opposite=extensionPoint
abstract Feature < RedefinableElement
  /featuringClassifier: Set(Classifier) union
  isStatic: Boolean
abstract FinalNode < ControlNode
FinalState < State
FlowFinalNode < FinalNode
ForkNode < ControlNode
FunctionBehavior < OpaqueBehavior
Gate < MessageEnd
GeneralOrdering < NamedElement
  after: OccurrenceSpecification lower=1 opposite=toBefore
  before: OccurrenceSpecification lower=1 opposite=toAfter
Generalization < DirectedRelationship
  general: Classifier lower=1 subsets=target
  generalizationSet: Set(GeneralizationSet) opposite=generalization
  isSubstitutable: Boolean default=true
  specific: Classifier lower=1 opposite=generalization subsets=source
GeneralizationSet < PackageableElement
  isCovering: Boolean
  isDisjoint: Boolean
  powertype: Classifier opposite=powertypeExtent
  generalization: Set(Generalization) opposite=generalizationSet
Image < Element
  content: String
  format: String
  location: String
Include < NamedElement DirectedRelationship
  addition: UseCase lower=1 subsets=target
  includingCase: UseCase lower=1 opposite=include subsets=source
InformationFlow < PackageableElement DirectedRelationship
  conveyed: Set(Classifier) lower=1
  informationSource: Set(NamedElement) lower=1 subsets=source
  informationTarget: Set(NamedElement) lower=1 subsets=target
  realization: Set(Relationship)
  realizingActivityEdge: Set(ActivityEdge)
  realizingConnector: Set(Connector)
  realizingMessage: Set(Message)
InformationItem < Classifier
  represented: Set(Classifier)
InitialNode < ControlNode
InputPin < Pin
InstanceSpecification < DeploymentTarget PackageableElement DeployedArtifact
  classifier: Set(Classifier)
  slot: Set(Slot) containment opposite=owningInstance
  specification: ValueSpecification containment
InstanceValue < ValueSpecification
  instance: InstanceSpecification lower=1
Interaction < Behavior InteractionFragment
  lifeline: Set(Lifeline) containment opposite=interaction subsets=ownedMember
  fragment: OrderedSet(InteractionFragment) containment opposite=enclosingInteraction subsets=ownedMember
  action: Set(Action) containment
  formalGate: Set(Gate) containment subsets=ownedMember
  message: Set(Message) containment opposite=interaction subsets=ownedMember
InteractionConstraint < Constraint
  maxint: ValueSpecification containment
  minint: ValueSpecification containment
abstract InteractionFragment < NamedElement
  covered: Set(Lifeline) opposite=coveredBy
  enclosingOperand: InteractionOperand opposite=fragment
  enclosingInteraction: Interaction opposite=fragment
  generalOrdering: Set(GeneralOrdering) containment
InteractionOperand < Namespace InteractionFragment
  fragment: OrderedSet(InteractionFragment) containment opposite=enclosingOperand subsets=ownedMember
  guard: InteractionConstraint containment
InteractionUse < InteractionFragment
  actualGate: Set(Gate) containment
  argument: OrderedSet(ValueSpecification) containment
  refersTo: Interaction lower=1
  returnValue: ValueSpecification containment
  returnValueRecipient: Property
Interface < Classifier
  nestedClassifier: OrderedSet(Classifier) containment subsets=ownedMember
  ownedAttribute: OrderedSet(Property) containment opposite=interface subsets=attribute,ownedMember
  ownedReception: Set(Reception) containment subsets=feature,ownedMember
  protocol: ProtocolStateMachine containment subsets=ownedMember
  redefinedInterface: Set(Interface) subsets=redefinedClassifier
  ownedOperation: OrderedSet(Operation) containment opposite=interface subsets=feature,ownedMember
InterfaceRealization < Realization
  contract: Interface lower=1 subsets=supplier
  implementingClassifier: BehavioredClassifier lower=1 opposite=interfaceRealization subsets=client
InterruptibleActivityRegion < ActivityGroup
  interruptingEdge: Set(ActivityEdge) opposite=interrupts
  node: Set(ActivityNode) opposite=inInterruptibleRegion subsets=containedNode
Interval < ValueSpecification
  max: ValueSpecification lower=1
  min: ValueSpecification lower=1
IntervalConstraint < Constraint
  /specification: Interval redefines=specification
abstract InvocationAction < Action
  argument: OrderedSet(InputPin) containment subsets=input
  onPort: Port
JoinNode < ControlNode
  isCombineDuplicate: Boolean default=true
  joinSpec: ValueSpecification containment
Lifeline < NamedElement
  decomposedAs: PartDecomposition
  interaction: Interaction lower=1 opposite=lifeline
  represents: ConnectableElement
  selector: ValueSpecification containment
  coveredBy: Set(InteractionFragment) opposite=covered
abstract LinkAction < Action
  endData: Set(LinkEndData) lower=2 containment
  inputValue: Set(InputPin) lower=1 containment subsets=input
LinkEndCreationData < LinkEndData
  insertAt: InputPin
  isReplaceAll: Boolean
LinkEndData < Element
  end: Property lower=1
  qualifier: Set(QualifierValue) containment
  value: InputPin
LinkEndDestructionData < LinkEndData
  destroyAt: InputPin
  isDestroyDuplicates: Boolean
LiteralBoolean < LiteralSpecification
  value: Boolean
LiteralInteger < LiteralSpecification
  value: Integer
LiteralNull < LiteralSpecification
LiteralReal < LiteralSpecification
  value: Real
abstract LiteralSpecification < ValueSpecification
LiteralString < LiteralSpecification
  value: String
LiteralUnlimitedNatural < LiteralSpecification
  value: Integer
LoopNode < StructuredActivityNode
  bodyOutput: OrderedSet(OutputPin)
  bodyPart: Set(ExecutableNode)
  decider: OutputPin lower=1
  isTestedFirst: Boolean
  loopVariable: OrderedSet(OutputPin) containment
  loopVariableInput: OrderedSet(InputPin) containment redefines=structuredNodeInput
  result: OrderedSet(OutputPin) containment redefines=structuredNodeOutput
  setupPart: Set(ExecutableNode)
  test: Set(ExecutableNode) lower=1
Manifestation < Abstraction
  utilizedElement: PackageableElement lower=1 subsets=supplier
MergeNode < ControlNode
Message < NamedElement
  argument: OrderedSet(ValueSpecification) containment
  connector: Connector
  interaction: Interaction lower=1 opposite=message
  /messageKind: MessageKind
  messageSort: MessageSort default=synchCall
  receiveEvent: MessageEnd
  sendEvent: MessageEnd
  signature: NamedElement
abstract MessageEnd < NamedElement
  message: Message
abstract MessageEvent < Event
MessageOccurrenceSpecification < OccurrenceSpecification MessageEnd
Model < Package
  viewpoint: String
abstract MultiplicityElement < Element
  isOrdered: Boolean
  isUnique: Boolean default=true
  /lower: Integer
  lowerValue: ValueSpecification containment
  /upper: Integer
  upperValue: ValueSpecification containment
abstract NamedElement < Element
  /clientDependency: Set(Dependency)
  name: String
  nameExpression: StringExpression containment
  /namespace: Namespace
  /qualifiedName: String
  visibility: VisibilityKind
abstract Namespace < NamedElement
  ownedRule: Set(Constraint) containment opposite=context subsets=ownedMember
  elementImport: Set(ElementImport) containment opposite=importingNamespace
  packageImport: Set(PackageImport) containment opposite=importingNamespace
  /ownedMember: Set(NamedElement) union subsets=member
  /importedMember: Set(PackageableElement) subsets=member
  /member: Set(NamedElement) union
Node < Class DeploymentTarget
  nestedNode: Set(Node) containment subsets=ownedMember
ObjectFlow < ActivityEdge
  isMulticast: Boolean
  isMultireceive: Boolean
  selection: Behavior
  transformation: Behavior
abstract ObjectNode < ActivityNode TypedElement
  inState: Set(State)
  isControlType: Boolean
  ordering: ObjectNodeOrderingKind default=FIFO
  selection: Behavior
  upperBound: ValueSpecification containment
abstract Observation < PackageableElement
OccurrenceSpecification < InteractionFragment
  /covered: Lifeline redefines=covered
  toAfter: Set(GeneralOrdering) opposite=before
  toBefore: Set(GeneralOrdering) opposite=after
OpaqueAction < Action
  body: Sequence(String)
  inputValue: Set(InputPin) containment subsets=input
  language: OrderedSet(String)
  outputValue: Set(OutputPin) containment subsets=output
OpaqueBehavior < Behavior
  body: Sequence(String)
  language: OrderedSet(String)
OpaqueExpression < ValueSpecification
  behavior: Behavior
  body: Sequence(String)
  language: OrderedSet(String)
  /result: Parameter
Operation < BehavioralFeature ParameterableElement TemplateableElement
  bodyCondition: Constraint subsets=ownedRule
  class: Class opposite=ownedOperation subsets=featuringClassifier,redefinitionContext
  datatype: DataType opposite=ownedOperation subsets=featuringClassifier,redefinitionContext
  interface: Interface opposite=ownedOperation subsets=featuringClassifier,redefinitionContext
  /isOrdered: Boolean
  isQuery: Boolean
  /isUnique: Boolean
  /lower: Integer
  postcondition: Set(Constraint) subsets=ownedRule
  precondition: Set(Constraint) subsets=ownedRule
  redefinedOperation: Set(Operation) subsets=redefinedElement
  /type: Type
  /upper: Integer
OperationTemplateParameter < TemplateParameter
  /parameteredElement: Operation redefines=parameteredElement
OutputPin < Pin
Package < Namespace PackageableElement TemplateableElement
  URI: String
  /nestedPackage: Set(Package) subsets=packagedElement
  /nestingPackage: Package
  /ownedStereotype: Set(Stereotype) subsets=packagedElement
  /ownedType: Set(Type) subsets=packagedElement
  packageMerge: Set(PackageMerge) containment opposite=receivingPackage
  packagedElement: Set(PackageableElement) containment subsets=ownedMember
  profileApplication: Set(ProfileApplication) containment opposite=applyingPackage
PackageImport < DirectedRelationship
  importedPackage: Package lower=1 subsets=target
  importingNamespace: Namespace lower=1 opposite=packageImport subsets=source
  visibility: VisibilityKind default=public
PackageMerge < DirectedRelationship
  mergedPackage: Package lower=1 subsets=target
  receivingPackage: Package lower=1 opposite=packageMerge subsets=source
abstract PackageableElement < NamedElement ParameterableElement
Parameter < ConnectableElement MultiplicityElement
  /default: String
  defaultValue: ValueSpecification containment
  direction: ParameterDirectionKind default=in
  effect: ParameterEffectKind
  isException: Boolean
  isStream: Boolean
  /operation: Operation
  parameterSet: Set(ParameterSet) opposite=parameter
ParameterSet < NamedElement
  condition: Set(Constraint) containment
  parameter: Set(Parameter) lower=1 opposite=parameterSet
abstract ParameterableElement < Element
  owningTemplateParameter: TemplateParameter opposite=ownedParameteredElement subsets=templateParameter
  templateParameter: TemplateParameter opposite=parameteredElement
PartDecomposition < InteractionUse
abstract Pin < ObjectNode MultiplicityElement
  isControl: Boolean
Port < Property
  isBehavior: Boolean
  isConjugated: Boolean
  isService: Boolean default=true
  protocol: ProtocolStateMachine
  /provided: Set(Interface)
  redefinedPort: Set(Port) subsets=redefinedProperty
  /required: Set(Interface)
PrimitiveType < DataType
Profile < Package
  metaclassReference: Set(ElementImport) subsets=elementImport
  metamodelReference: Set(PackageImport) subsets=packageImport
ProfileApplication < DirectedRelationship
  appliedProfile: Profile lower=1 subsets=target
  isStrict: Boolean
  applyingPackage: Package lower=1 opposite=profileApplication subsets=source
Property < StructuralFeature ConnectableElement DeploymentTarget
  datatype: DataType opposite=ownedAttribute subsets=featuringClassifier,redefinitionContext
  interface: Interface opposite=ownedAttribute subsets=featuringClassifier,redefinitionContext
  /default: String
  aggregation: AggregationKind default=none
  associationEnd: Property opposite=qualifier
  qualifier: OrderedSet(Property) containment opposite=associationEnd
  /class: Class subsets=featuringClassifier,redefinitionContext
  defaultValue: ValueSpecification containment
  /isComposite: Boolean
  isDerived: Boolean
  isDerivedUnion: Boolean
  isID: Boolean
  /opposite: Property
  owningAssociation: Association opposite=ownedEnd subsets=featuringClassifier,association,redefinitionContext
  redefinedProperty: Set(Property) subsets=redefinedElement
  subsettedProperty: Set(Property)
  association: Association opposite=memberEnd
ProtocolConformance < DirectedRelationship
  generalMachine: ProtocolStateMachine lower=1 subsets=target
  specificMachine: ProtocolStateMachine lower=1 opposite=conformance subsets=source
ProtocolStateMachine < StateMachine
  conformance: Set(ProtocolConformance) containment opposite=specificMachine
ProtocolTransition < Transition
  postCondition: Constraint subsets=ownedRule
  preCondition: Constraint subsets=guard
  /referred: Set(Operation)
Pseudostate < Vertex
  state: State opposite=connectionPoint
  kind: PseudostateKind default=initial
  stateMachine: StateMachine opposite=connectionPoint
QualifierValue < Element
  qualifier: Property lower=1
  value: InputPin lower=1
RaiseExceptionAction < Action
  exception: InputPin lower=1 containment subsets=input
ReadExtentAction < Action
  classifier: Classifier lower=1
  result: OutputPin lower=1 containment subsets=output
ReadIsClassifiedObjectAction < Action
  classifier: Classifier lower=1
  isDirect: Boolean
  object: InputPin lower=1 containment subsets=input
  result: OutputPin lower=1 containment subsets=output
ReadLinkAction < LinkAction
  result: OutputPin lower=1 containment subsets=output
ReadLinkObjectEndAction < Action
  end: Property lower=1
  object: InputPin lower=1 containment subsets=input
  result: OutputPin lower=1 containment subsets=output
ReadLinkObjectEndQualifierAction < Action
  object: InputPin lower=1 containment subsets=input
  qualifier: Property lower=1
  result: OutputPin lower=1 containment subsets=output
ReadSelfAction < Action
  result: OutputPin lower=1 containment subsets=output
ReadStructuralFeatureAction < StructuralFeatureAction
  result: OutputPin lower=1 containment subsets=output
ReadVariableAction < VariableAction
  result: OutputPin lower=1 containment subsets=output
Realization < Abstraction
Reception < BehavioralFeature
  signal: Signal lower=1
ReclassifyObjectAction < Action
  isReplaceAll: Boolean
  newClassifier: Set(Classifier)
  object: InputPin lower=1 containment subsets=input
  oldClassifier: Set(Classifier)
abstract RedefinableElement < NamedElement
  isLeaf: Boolean
  /redefinedElement: Set(RedefinableElement) union
  /redefinitionContext: Set(Classifier) union
RedefinableTemplateSignature < RedefinableElement TemplateSignature
  extendedSignature: Set(RedefinableTemplateSignature) subsets=redefinedElement
  /inheritedParameter: Set(TemplateParameter) subsets=parameter
  /classifier: Classifier subsets=redefinitionContext
ReduceAction < Action
  collection: InputPin lower=1 containment subsets=input
  isOrdered: Boolean
  reducer: Behavior lower=1
  result: OutputPin lower=1 containment subsets=output
Region < Namespace RedefinableElement
  extendedRegion: Region subsets=redefinedElement
  state: State opposite=region
  stateMachine: StateMachine opposite=region
  transition: Set(Transition) containment opposite=container subsets=ownedMember
  subvertex: Set(Vertex) containment opposite=container subsets=ownedMember
abstract Relationship < Element
  /relatedElement: Set(Element) union
RemoveStructuralFeatureValueAction < WriteStructuralFeatureAction
  isRemoveDuplicates: Boolean
  removeAt: InputPin containment subsets=input
RemoveVariableValueAction < WriteVariableAction
  isRemoveDuplicates: Boolean
  removeAt: InputPin containment subsets=input
ReplyAction < Action
  replyToCall: Trigger lower=1
  replyValue: OrderedSet(InputPin) containment subsets=input
  returnInformation: InputPin lower=1 containment subsets=input
SendObjectAction < InvocationAction
  request: InputPin lower=1 containment redefines=argument
  target: InputPin lower=1 containment subsets=input
SendSignalAction < InvocationAction
  signal: Signal lower=1
  target: InputPin lower=1 containment subsets=input
SequenceNode < StructuredActivityNode
  executableNode: OrderedSet(ExecutableNode) containment redefines=node
Signal < Classifier
  ownedAttribute: OrderedSet(Property) containment subsets=attribute,ownedMember
SignalEvent < MessageEvent
  signal: Signal lower=1
Slot < Element
  definingFeature: StructuralFeature lower=1
  value: OrderedSet(ValueSpecification) containment
  owningInstance: InstanceSpecification lower=1 opposite=slot
StartClassifierBehaviorAction < Action
  object: InputPin lower=1 containment subsets=input
StartObjectBehaviorAction < CallAction
  object: InputPin lower=1 containment subsets=input
State < Namespace RedefinableElement Vertex
  connection: Set(ConnectionPointReference) containment opposite=state subsets=ownedMember
  connectionPoint: Set(Pseudostate) containment opposite=state subsets=ownedMember
  deferrableTrigger: Set(Trigger) containment
  doActivity: Behavior containment
  entry: Behavior containment
  exit: Behavior containment
  /isComposite: Boolean
  /isOrthogonal: Boolean
  /isSimple: Boolean
  /isSubmachineState: Boolean
  redefinedState: State subsets=redefinedElement
  stateInvariant: Constraint subsets=ownedRule
  submachine: StateMachine opposite=submachineState
  region: Set(Region) containment opposite=state subsets=ownedMember
StateInvariant < InteractionFragment
  /covered: Lifeline redefines=covered
  invariant: Constraint lower=1 containment
StateMachine < Behavior
  connectionPoint: Set(Pseudostate) containment opposite=stateMachine subsets=ownedMember
  submachineState: Set(State) opposite=submachine
  region: Set(Region) lower=1 containment opposite=stateMachine subsets=ownedMember
  extendedStateMachine: Set(StateMachine) subsets=redefinedClassifier redefines=redefinedBehavior
Stereotype < Class
  icon: Set(Image) containment
  /profile: Profile
StringExpression < Expression TemplateableElement
  owningExpression: StringExpression opposite=subExpression
  subExpression: OrderedSet(StringExpression) containment opposite=owningExpression
abstract StructuralFeature < Feature TypedElement MultiplicityElement
  isReadOnly: Boolean
abstract StructuralFeatureAction < Action
  object: InputPin lower=1 containment subsets=input
  structuralFeature: StructuralFeature lower=1
StructuredActivityNode < Action Namespace ActivityGroup
  edge: Set(ActivityEdge) containment opposite=inStructuredNode subsets=containedEdge
  mustIsolate: Boolean
  structuredNodeInput: Set(InputPin) containment subsets=input
  structuredNodeOutput: Set(OutputPin) containment subsets=output
  variable: Set(Variable) containment opposite=scope subsets=ownedMember
  node: Set(ActivityNode) containment opposite=inStructuredNode subsets=containedNode
abstract StructuredClassifier < Classifier
  ownedAttribute: OrderedSet(Property) containment subsets=attribute,ownedMember,role
  ownedConnector: Set(Connector) containment subsets=feature,ownedMember
  /part: Set(Property)
  /role: Set(ConnectableElement) union subsets=member
Substitution < Realization
  contract: Classifier lower=1 subsets=supplier
  substitutingClassifier: Classifier lower=1 opposite=substitution subsets=client
TemplateBinding < DirectedRelationship
  parameterSubstitution: Set(TemplateParameterSubstitution) containment opposite=templateBinding
  signature: TemplateSignature lower=1 subsets=target
  boundElement: TemplateableElement lower=1 opposite=templateBinding subsets=source
TemplateParameter < Element
  default: ParameterableElement
  ownedDefault: ParameterableElement containment subsets=default
  parameteredElement: ParameterableElement lower=1 opposite=templateParameter
  signature: TemplateSignature lower=1 opposite=ownedParameter
  ownedParameteredElement: ParameterableElement containment opposite=owningTemplateParameter subsets=parameteredElement
TemplateParameterSubstitution < Element
  actual: ParameterableElement lower=1
  formal: TemplateParameter lower=1
  ownedActual: ParameterableElement containment subsets=actual
  templateBinding: TemplateBinding lower=1 opposite=parameterSubstitution
TemplateSignature < Element
  parameter: OrderedSet(TemplateParameter) lower=1
  template: TemplateableElement lower=1 opposite=ownedTemplateSignature
  ownedParameter: OrderedSet(TemplateParameter) containment opposite=signature subsets=parameter
abstract TemplateableElement < Element
  templateBinding: Set(TemplateBinding) containment opposite=boundElement
  ownedTemplateSignature: TemplateSignature containment opposite=template
TestIdentityAction < Action
  first: InputPin lower=1 containment subsets=input
  result: OutputPin lower=1 containment subsets=output
  second: InputPin lower=1 containment subsets=input
TimeConstraint < IntervalConstraint
  /specification: TimeInterval redefines=specification
  firstEvent: Boolean default=true
TimeEvent < Event
  isRelative: Boolean
  when: TimeExpression lower=1 containment
TimeExpression < ValueSpecification
  expr: ValueSpecification containment
  observation: Set(Observation)
TimeInterval < Interval
  /min: TimeExpression redefines=min
  /max: TimeExpression redefines=max
TimeObservation < Observation
  event: NamedElement lower=1
  firstEvent: Boolean default=true
Transition < Namespace RedefinableElement
  effect: Behavior containment
  guard: Constraint subsets=ownedRule
  kind: TransitionKind default=external
  redefinedTransition: Transition subsets=redefinedElement
  source: Vertex lower=1
  target: Vertex lower=1
  trigger: Set(Trigger) containment
  container: Region lower=1 opposite=transition
Trigger < NamedElement
  event: Event lower=1
  port: Set(Port)
abstract Type < PackageableElement
  /package: Package
abstract TypedElement < NamedElement
  type: Type
UnmarshallAction < Action
  object: InputPin lower=1 containment subsets=input
  result: OrderedSet(OutputPin) lower=1 containment subsets=output
  unmarshallType: Classifier lower=1
Usage < Dependency
UseCase < BehavioredClassifier
  extend: Set(Extend) containment opposite=extension subsets=ownedMember
  extensionPoint: Set(ExtensionPoint) containment opposite=useCase subsets=ownedMember
  include: Set(Include) containment opposite=includingCase subsets=ownedMember
  subject: Set(Classifier) opposite=useCase
ValuePin < InputPin
  value: ValueSpecification lower=1 containment
abstract ValueSpecification < PackageableElement TypedElement
ValueSpecificationAction < Action
  result: OutputPin lower=1 containment subsets=output
  value: ValueSpecification lower=1 containment
Variable < ConnectableElement MultiplicityElement
  activityScope: Activity opposite=variable
  scope: StructuredActivityNode opposite=variable
abstract VariableAction < Action
  variable: Variable lower=1
abstract Vertex < NamedElement
  container: Region opposite=subvertex
  /incoming: Set(Transition)
  /outgoing: Set(Transition)
abstract WriteLinkAction < LinkAction
abstract WriteStructuralFeatureAction < StructuralFeatureAction
  result: OutputPin containment subsets=output
  value: InputPin containment subsets=input
abstract WriteVariableAction < VariableAction
  value: InputPin containment subsets=input
abstract EModelElement
  eAnnotations: OrderedSet(EAnnotation) containment
EAnnotation < EModelElement
  source: String
  details: OrderedSet(EStringToStringMapEntry) containment
EStringToStringMapEntry
  key: String
  value: String
`;
