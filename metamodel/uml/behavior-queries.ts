// The derivations and query operations of activities, state machines and interactions.
import { formatCast, formatFirst } from './ocl-templates.js';

/**
 * OCL for UML's `redefinitionContext` of a region, state or transition: the containing state machine or, if that has a
 * context classifier and no generalization, that classifier.
 */
const MACHINE_CONTEXT = `let machine = containingStateMachine() in if machine = null then Set{}
    else if machine._'context' = null or machine.general->notEmpty() then Set{machine} else Set{machine._'context'} endif endif`;

export const BEHAVIOR_QUERIES = `
Behavior
  context = if owner = null or owner.oclIsKindOf(Class) and owner.oclAsType(Class).nestedClassifier->includes(self) then null
    else let host = behavioredClassifier(owner), outer = ${formatCast('host', 'Behavior')} in
    if outer <> null and outer._'context' <> null then outer._'context' else host endif endif
  redefinitionContext = ${formatCast('namespace', 'Classifier')}->including(self._'context')->excluding(null)
  behavioredClassifier(start: Element): BehavioredClassifier = if start = null then null
    else if start.oclIsKindOf(BehavioredClassifier) then start.oclAsType(BehavioredClassifier)
    else behavioredClassifier(start.owner) endif endif
  inputParameters(): OrderedSet(Parameter) = ownedParameter->select(p | p.isInput())
  outputParameters(): OrderedSet(Parameter) = ownedParameter->select(p | p.isOutput())
FunctionBehavior
  hasAllDataTypeAttributes(start: DataType): Boolean =
    start->closure(t | t.ownedAttribute.type->selectByKind(DataType))->including(start)
    ->forAll(t | t.ownedAttribute->forAll(a | a.type <> null and a.type.oclIsKindOf(DataType)))
ActivityContent
  containingActivity(): Activity = null
ActivityGroup
  inActivity = ${formatCast('owner', 'Activity')}
  containingActivity(): Activity = if superGroup = null then inActivity else superGroup.containingActivity() endif
ActivityEdge
  isConsistentWith(other: RedefinableElement): Boolean = other.oclIsKindOf(ActivityEdge)
ActivityNode
  activity = ${formatCast('owner', 'Activity')}
  enclosingActivity(): Activity = ${formatFirst('enclosingElements()->selectByKind(Activity)')}
  containingActivity(): Activity = if inStructuredNode = null then activity else inStructuredNode.containingActivity() endif
  isConsistentWith(other: RedefinableElement): Boolean = other.oclIsKindOf(ActivityNode)
Action
  context = let host = containingBehavior() in
    if host = null then null else if host._'context' = null then host else host._'context' endif endif
  allActions(): Set(Action) = Set{self}
  allOwnedNodes(): Set(ActivityNode) = input->asSet()->union(output->asSet())
  containingBehavior(): Behavior =
    if inStructuredNode = null then ${formatCast('owner', 'Behavior')} else inStructuredNode.containingBehavior() endif
StructuredActivityNode
  containingActivity(): Activity = if inStructuredNode = null then activity else inStructuredNode.containingActivity() endif
  allActions(): Set(Action) = node->selectByKind(Action).allActions()->asSet()->including(self)
  allOwnedNodes(): Set(ActivityNode) = input->asSet()->union(output->asSet())->union(node)
    ->union(node->selectByKind(Action).allOwnedNodes()->asSet())
  sourceNodes(): Set(ActivityNode) = node->union(node->selectByKind(Action).output->asSet())->union(input->asSet())
  targetNodes(): Set(ActivityNode) = node->union(node->selectByKind(Action).input->asSet())->union(output->asSet())
ConditionalNode
  allActions(): Set(Action) = Set{self}
LoopNode
  allActions(): Set(Action) = Set{self}
  sourceNodes(): Set(ActivityNode) =
    node->union(node->selectByKind(Action).output->asSet())->union(input->asSet())->union(loopVariable->asSet())
Variable
  isAccessibleBy(action: Action): Boolean =
    if scope = null then action.containingActivity() = activityScope else scope.allOwnedNodes()->includes(action) endif
LinkAction
  association(): Association = ${formatFirst('endData.end->excluding(null).association')}
ReadLinkAction
  openEnd(): OrderedSet(Property) = endData->select(d | d.value = null).end->asOrderedSet()
LinkEndData
  allPins(): Bag(InputPin) = qualifier.value->including(value)->excluding(null)
LinkEndCreationData
  allPins(): Bag(InputPin) = qualifier.value->including(value)->including(insertAt)->excluding(null)
LinkEndDestructionData
  allPins(): Bag(InputPin) = qualifier.value->including(value)->including(destroyAt)->excluding(null)
CallAction
  inputParameters(): OrderedSet(Parameter) = OrderedSet{}
  outputParameters(): OrderedSet(Parameter) = OrderedSet{}
CallBehaviorAction
  inputParameters(): OrderedSet(Parameter) = behavior.inputParameters()
  outputParameters(): OrderedSet(Parameter) = behavior.outputParameters()
CallOperationAction
  inputParameters(): OrderedSet(Parameter) = operation.inputParameters()
  outputParameters(): OrderedSet(Parameter) = operation.outputParameters()
StartObjectBehaviorAction
  behavior(): Behavior = if object.type = null or object.type.oclIsKindOf(Behavior) then ${formatCast('object.type', 'Behavior')}
    else ${formatFirst('object.type->selectByKind(BehavioredClassifier).classifierBehavior')} endif
  inputParameters(): OrderedSet(Parameter) = behavior().inputParameters()
  outputParameters(): OrderedSet(Parameter) = behavior().outputParameters()
StateMachine
  isConsistentWith(other: RedefinableElement): Boolean = true
  isRedefinitionContextValid(redefined: RedefinableElement): Boolean = redefined.oclIsKindOf(StateMachine)
    and self._'context' <> null and self._'context'.allParents()->includes(redefined.oclAsType(StateMachine)._'context')
  ancestor(inner: Vertex, outer: Vertex): Boolean = inner = outer or inner.enclosingElements()->includes(outer)
  LCA(a: Vertex, b: Vertex): Region =
    ${formatFirst('a.enclosingElements()->selectByKind(Region)->select(r | b.enclosingElements()->includes(r))')}
  LCAState(a: Vertex, b: Vertex): State =
    ${formatFirst('a.enclosingElements()->prepend(a)->selectByKind(State)->select(s | ancestor(b, s))')}
Element
  enclosingElements(): Sequence(Element) = if owner = null then Sequence{} else owner.enclosingElements()->prepend(owner) endif
Vertex
  incoming = Transition.allInstances()->select(t | t.target = self)
  outgoing = Transition.allInstances()->select(t | t.source = self)
  containingStateMachine(): StateMachine = ${formatFirst('enclosingElements()->selectByKind(StateMachine)')}
  isContainedInState(other: State): Boolean = container <> null and enclosingElements()->includes(other)
  isContainedInRegion(other: Region): Boolean = container <> null and enclosingElements()->includes(other)
Region
  redefinitionContext = ${MACHINE_CONTEXT}
  redefinitionContext(): Classifier = ${formatFirst('redefinitionContext')}
  containingStateMachine(): StateMachine = ${formatFirst('enclosingElements()->selectByKind(StateMachine)')}
  belongsToPSM(): Boolean = containingStateMachine()->selectByKind(ProtocolStateMachine)->notEmpty()
  isConsistentWith(other: RedefinableElement): Boolean = true
  isRedefinitionContextValid(redefined: RedefinableElement): Boolean = redefined.oclIsKindOf(Region)
    and owner.oclAsType(RedefinableElement).redefinedElement->includes(redefined.owner)
State
  isComposite = region->notEmpty()
  isOrthogonal = region->size() > 1
  isSimple = region->isEmpty() and submachine = null
  isSubmachineState = submachine <> null
  redefinitionContext = ${MACHINE_CONTEXT}
  redefinitionContext(): Classifier = ${formatFirst('redefinitionContext')}
  isConsistentWith(other: RedefinableElement): Boolean = true
  isRedefinitionContextValid(redefined: RedefinableElement): Boolean =
    redefined.oclIsKindOf(State) and container.redefinedElement->includes(redefined.owner)
Transition
  redefinitionContext = ${MACHINE_CONTEXT}
  redefinitionContext(): Classifier = ${formatFirst('redefinitionContext')}
  containingStateMachine(): StateMachine = ${formatFirst('enclosingElements()->selectByKind(StateMachine)')}
  isConsistentWith(other: RedefinableElement): Boolean = true
ProtocolTransition
  referred = trigger.event->selectByKind(CallEvent).operation->excluding(null)->asSet()
InteractionFragment
  allFragments(): Sequence(InteractionFragment) =
    self.oclContents()->asSequence()->selectByKind(InteractionFragment)->collect(f | f.allFragments())->prepend(self)
Lifeline
  events = coveredBy->selectByKind(OccurrenceSpecification)->sortedBy(o | interaction.allFragments()->indexOf(o))
Message
  messageKind = if sendEvent = null then if receiveEvent = null then MessageKind::unknown else MessageKind::found endif
    else if receiveEvent = null then MessageKind::lost else MessageKind::complete endif endif
  isDistinguishableFrom(other: NamedElement, scope: Namespace): Boolean = true
MessageEnd
  isSend(): Boolean = message <> null and message.sendEvent = self
  isReceive(): Boolean = message <> null and message.receiveEvent = self
  oppositeEnd(): Set(MessageEnd) =
    if message = null then Set{} else Set{message.sendEvent, message.receiveEvent}->excluding(self)->excluding(null) endif
  enclosingFragment(): Set(InteractionFragment) = if owner.oclIsKindOf(InteractionUse)
    or self.oclIsKindOf(Gate) and self.oclAsType(Gate).isOutsideCF()
    then owner.owner->selectByKind(InteractionFragment) else owner->selectByKind(InteractionFragment) endif
Gate
  isDistinguishableFrom(other: NamedElement, scope: Namespace): Boolean = true
  isActual(): Boolean = owner.oclIsKindOf(InteractionUse)
  isFormal(): Boolean = owner.oclIsKindOf(Interaction)
  isInsideCF(): Boolean =
    owner.oclIsKindOf(CombinedFragment) and oppositeEnd()->exists(e | e.enclosingElements()->includes(self.owner))
  isOutsideCF(): Boolean = owner.oclIsKindOf(CombinedFragment) and oppositeEnd()->notEmpty() and not isInsideCF()
  getName(): String = if name <> null or message = null or message.name = null then name
    else (if (isActual() or isOutsideCF()) = isSend() then 'out_' else 'in_' endif).concat(message.name) endif
  getOperand(): InteractionOperand = if isInsideCF()
    then ${formatFirst('oppositeEnd().enclosingElements()->selectByKind(InteractionOperand)->select(o | o.owner = self.owner)')}
    else null endif
  matches(other: Gate): Boolean = getName() = other.getName() and isSend() = other.isReceive() and isReceive() = other.isSend()
    and message.name = other.message.name and message.messageSort = other.message.messageSort
    and message.signature = other.message.signature
`;
