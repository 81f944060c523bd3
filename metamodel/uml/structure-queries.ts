// The derivations and query operations of UML's structural metaclasses. `table-notation.ts` describes the notation.
// Where Eclipse UML2 differs from the OMG specification, they follow UML2: an unlimited upper bound is -1.
import { formatCast, formatFirst } from './ocl-templates.js';

export const STRUCTURE_QUERIES = `
EModelElement
  getEAnnotation(uri: String): EAnnotation = ${formatFirst('eAnnotations->select(a | a.source = uri)')}
Element
  owner = ${formatCast('self.oclContainer()', 'Element')}
  ownedElement = self.oclContents()->selectByKind(Element)->asSet()
  allOwnedElements(): Set(Element) = self->closure(e | e.ownedElement)->excluding(self)
  mustBeOwned(): Boolean = true
  getModel(): Model = if owner = null then null else owner.getModel() endif
  getNearestPackage(): Package = if owner = null then null else owner.getNearestPackage() endif
  getKeywords(): Set(String) =
    eAnnotations->select(a | a.source = 'UML' or a.source = 'http://www.eclipse.org/uml2/2.0.0/UML').details.key->asSet()
  hasKeyword(keyword: String): Boolean = getKeywords()->includes(keyword)
  getRelationships(): Set(Relationship) = referencedRelationship
    ->union(Relationship.allInstances()->select(r | r.referencedElement->includes(self)))
    ->union(Association.allInstances()->select(a | a.endType->includes(self)))
  getSourceDirectedRelationships(): Set(DirectedRelationship) =
    DirectedRelationship.allInstances()->select(r | r.source->includes(self))
  getTargetDirectedRelationships(): Set(DirectedRelationship) =
    DirectedRelationship.allInstances()->select(r | r.target->includes(self))
NamedElement
  namespace = let scope = ${formatCast('owner', 'Namespace')} in
    if scope <> null and scope.ownedMember->includes(self) then scope else null endif
  qualifiedName = if name = null or name = '' then null
    else if allNamespaces()->isEmpty() then name
    else let prefix = allNamespaces()->first().qualifiedName in
    if prefix = null then null else prefix.concat(separator()).concat(name) endif endif endif
  clientDependency = Dependency.allInstances()->select(d | d.client->includes(self))
  separator(): String = '::'
  getLabel(): String = name
  getLabel(localize: Boolean): String = getLabel()
  allNamespaces(): OrderedSet(Namespace) =
    if owner <> null and owner.oclIsKindOf(TemplateParameter) and owner.owner.owner.oclIsKindOf(Namespace)
    then let scope = owner.owner.owner.oclAsType(Namespace) in scope.allNamespaces()->prepend(scope)
    else if namespace = null then OrderedSet{} else namespace.allNamespaces()->prepend(namespace) endif endif
  allOwningPackages(): Set(Package) = enclosingElements()->selectByKind(Package)->asSet()
  isDistinguishableFrom(other: NamedElement, scope: Namespace): Boolean = not hasNameConflict(other, scope)
  hasNameConflict(other: NamedElement, scope: Namespace): Boolean =
    scope.getNamesOfMember(self)->exists(n | scope.getNamesOfMember(other)->includes(n))
    and (metaclassNames->includesAll(other.metaclassNames) or other.metaclassNames->includesAll(metaclassNames))
Namespace
  importedMember = importMembers(elementImport.importedElement->excluding(null)->asSet()
    ->union(getImportedPackages()->collect(p | p.visibleMembers())->asSet()))
  getImportedElements(): Set(PackageableElement) = elementImport.importedElement->excluding(null)->asSet()
  getImportedPackages(): Set(Package) = packageImport.importedPackage->excluding(null)->asSet()
  getNamesOfMember(element: NamedElement): Set(String) =
    let imports = elementImport->select(i | i.importedElement = element) in
    (if element.namespace <> self and imports->notEmpty() then imports->collect(i | i.getName())->asSet()
    else Set{element.name} endif)->excluding(null)
  excludeCollisions(candidates: Set(PackageableElement)): Set(PackageableElement) =
    let names = candidates->collect(c | getNamesOfMember(c)) in
    candidates->reject(c | getNamesOfMember(c)->exists(n | names->count(n) > 1)
      and candidates->exists(other | other <> c and not c.isDistinguishableFrom(other, self)))
  importMembers(candidates: Set(PackageableElement)): Set(PackageableElement) = let names = ownedMember.name->asSet() in
    excludeCollisions(candidates)->reject(c | getNamesOfMember(c)->exists(n | names->includes(n))
      and ownedMember->exists(m | not c.isDistinguishableFrom(m, self)))
  membersAreDistinguishable(): Boolean = let names = member->collect(m | getNamesOfMember(m)) in
    names->isUnique(n | n) or
    let candidates = member->select(m | getNamesOfMember(m)->exists(n | names->count(n) > 1)) in
    candidates->forAll(a, b | a = b or a.isDistinguishableFrom(b, self))
ElementImport
  getName(): String = if alias <> null and alias <> '' then alias
    else if importedElement = null then null else importedElement.name endif endif
Package
  nestedPackage = packagedElement->selectByKind(Package)
  nestingPackage = ${formatCast('namespace', 'Package')}
  ownedStereotype = packagedElement->selectByKind(Stereotype)
  ownedType = packagedElement->selectByKind(Type)
  mustBeOwned(): Boolean = false
  getNearestPackage(): Package = self
  visibleMembers(): Set(PackageableElement) =
    self->closure(p | p.packageImport->select(i | i.visibility = VisibilityKind::public).importedPackage->excluding(null))
    ->including(self)
    ->collect(p | p.ownedMember->selectByKind(PackageableElement)->select(m | m.visibility = VisibilityKind::public)
      ->union(p.elementImport->select(i | i.visibility = VisibilityKind::public).importedElement->asSet()))
    ->excluding(null)->asSet()
  makesVisible(element: NamedElement): Boolean = ownedMember->includes(element) or visibleMembers()->includes(element)
Model
  getModel(): Model = self
Type
  package = ${formatCast('namespace', 'Package')}
  conformsTo(other: Type): Boolean = false
  getAssociations(): Set(Association) = Association.allInstances()->select(a | a.endType->includes(self))
ParameterableElement
  isTemplateParameter(): Boolean = templateParameter <> null
  isCompatibleWith(other: ParameterableElement): Boolean = metaclassNames->includesAll(other.metaclassNames)
TemplateableElement
  isTemplate(): Boolean = ownedTemplateSignature <> null
  parameterableElements(): Set(ParameterableElement) = allOwnedElements()->selectByKind(ParameterableElement)
RedefinableTemplateSignature
  classifier = ${formatCast('owner', 'Classifier')}
  inheritedParameter = extendedSignature.parameter->asSet()
  isConsistentWith(other: RedefinableElement): Boolean = other.oclIsKindOf(RedefinableTemplateSignature)
RedefinableElement
  isConsistentWith(other: RedefinableElement): Boolean = false
  isRedefinitionContextValid(redefined: RedefinableElement): Boolean =
    redefinitionContext->exists(c | c.allParents()->includesAll(redefined.redefinitionContext))
Classifier
  general = parents()
  inheritedMember = inherit(parents()->reject(p | p.allParents()->includes(self))
    ->collect(p | p.inheritableMembers(self))->asSet())
  redefinitionContext = ${formatCast('namespace', 'Classifier')}->asSet()
  parents(): Set(Classifier) = generalization.general->excluding(null)->asSet()
  allParents(): Set(Classifier) = parents()->union(parents()->closure(p | p.parents()))
  conformsTo(other: Type): Boolean = self = other or allParents()->includes(other)
  isTemplate(): Boolean = self->union(allParents())->exists(c | c.ownedTemplateSignature <> null)
  hasVisibilityOf(element: NamedElement): Boolean = element.visibility <> VisibilityKind::private
  inheritableMembers(heir: Classifier): Set(NamedElement) = member->select(m | heir.hasVisibilityOf(m))
  inherit(candidates: Set(NamedElement)): Set(NamedElement) =
    let redefined = ownedMember->selectByKind(RedefinableElement).redefinedElement->asSet() in
    candidates->reject(c | redefined->includes(c))
  maySpecializeType(other: Classifier): Boolean = metaclassNames->includesAll(other.metaclassNames)
  isSubstitutableFor(other: Classifier): Boolean = substitution.contract->includes(other)
  allFeatures(): Set(Feature) = member->selectByKind(Feature)
  allAttributes(): OrderedSet(Property) = attribute->asSequence()
    ->union(allParents()->asSequence()->collect(p | p.attribute))->select(a | member->includes(a))->asOrderedSet()
  allSlottableFeatures(): Set(StructuralFeature) = member->selectByKind(StructuralFeature)
    ->union(allParents().attribute->select(a | a.visibility = VisibilityKind::private)->asSet())
  getAllAttributes(): Set(Property) = member->selectByKind(Property)
  getAllOperations(): Set(Operation) = member->selectByKind(Operation)
  getOperations(): Set(Operation) = feature->selectByKind(Operation)
  directlyRealizedInterfaces(): Set(Interface) =
    clientDependency->selectByKind(Realization).supplier->selectByKind(Interface)->asSet()
  directlyUsedInterfaces(): Set(Interface) =
    clientDependency->selectByKind(Usage).supplier->selectByKind(Interface)->asSet()
  allRealizedInterfaces(): Set(Interface) = allParents()->including(self).directlyRealizedInterfaces()->asSet()
  allUsedInterfaces(): Set(Interface) = allParents()->including(self).directlyUsedInterfaces()->asSet()
  getUsedInterfaces(): Set(Interface) = directlyUsedInterfaces()
  getAllUsedInterfaces(): Set(Interface) = allUsedInterfaces()
BehavioredClassifier
  getImplementedInterfaces(): Set(Interface) = interfaceRealization.contract->excluding(null)->asSet()
  getAllImplementedInterfaces(): Set(Interface) =
    let direct = allParents()->including(self)->selectByKind(BehavioredClassifier).getImplementedInterfaces()->asSet() in
    direct->union(direct.allParents()->selectByKind(Interface)->asSet())
StructuredClassifier
  part = ownedAttribute->select(a | a.isComposite)->asSet()
  allRoles(): Set(ConnectableElement) = member->selectByKind(ConnectableElement)
EncapsulatedClassifier
  ownedPort = ownedAttribute->selectByKind(Port)->asSet()
Class
  superClass = parents()->selectByKind(Class)
  extension = Extension.allInstances()->select(e | e.metaclass = self)
Component
  provided = let owners = allParents()->including(self)->selectByKind(Component) in
    allRealizedInterfaces()->union(owners.realization.realizingClassifier.allRealizedInterfaces()->asSet())
    ->union(owners.ownedPort.provided->asSet())
  required = let owners = allParents()->including(self)->selectByKind(Component) in
    allUsedInterfaces()->union(owners.realization.realizingClassifier.allUsedInterfaces()->asSet())
    ->union(owners.ownedPort.required->asSet())
Port
  provided = if isConjugated then basicRequired() else basicProvided() endif
  required = if isConjugated then basicProvided() else basicRequired() endif
  basicProvided(): Set(Interface) = type->selectByKind(Interface)
    ->union(type->selectByKind(Classifier)->reject(c | c.oclIsKindOf(Interface)).allRealizedInterfaces()->asSet())
  basicRequired(): Set(Interface) = type->selectByKind(Classifier).allUsedInterfaces()->asSet()
Connector
  kind = if self.end->exists(e | e.role <> null and e.role.oclIsKindOf(Port) and e.partWithPort = null
      and not e.role.oclAsType(Port).isBehavior)
    then ConnectorKind::delegation else ConnectorKind::assembly endif
ConnectorEnd
  definingEnd = let connector = owner.oclAsType(Connector), index = connector.end->indexOf(self) in
    if connector.type = null or index > connector.type.memberEnd->size() then null
    else connector.type.memberEnd->at(index) endif
ConnectableElement
  end = ConnectorEnd.allInstances()->select(e | e.role = self)
Association
  endType = memberEnd.type->excluding(null)->asSet()
  isBinary(): Boolean = memberEnd->size() = 2
Property
  class = if namespace <> null and namespace.oclIsKindOf(Class) and owningAssociation = null
    then namespace.oclAsType(Class) else null endif
  default = if defaultValue = null then null else defaultValue.stringValue() endif
  isComposite = aggregation = AggregationKind::composite
  opposite = getOtherEnd()
  getOtherEnd(): Property = if association = null or not association.isBinary() then null
    else ${formatFirst('association.memberEnd->excluding(self)')} endif
  isSetDefault(): Boolean = defaultValue <> null
  isAttribute(): Boolean = namespace->selectByKind(Classifier)->exists(c | c.attribute->includes(self))
  isNavigable(): Boolean = owningAssociation = null or owningAssociation.navigableOwnedEnd->includes(self)
  subsettingContext(): Set(Type) = if association <> null
    then association.memberEnd->excluding(self).type->excluding(null)->asSet()
    else owner->selectByKind(Classifier) endif
  isCompatibleWith(other: ParameterableElement): Boolean = metaclassNames->includesAll(other.metaclassNames)
    and other->selectByKind(TypedElement)->forAll(t | t.type = null or type <> null and type.conformsTo(t.type))
  isConsistentWith(other: RedefinableElement): Boolean = other.oclIsKindOf(Property) and
    let redefining = other.oclAsType(Property) in includesMultiplicity(redefining)
    and (type = null or redefining.type <> null and redefining.type.conformsTo(type))
    and (isComposite implies redefining.isComposite)
MultiplicityElement
  lower = lowerBound()
  upper = upperBound()
  lowerBound(): Integer = if lowerValue = null or lowerValue.integerValue() = null then 1 else lowerValue.integerValue() endif
  upperBound(): Integer =
    if upperValue = null or upperValue.unlimitedValue() = null then 1 else upperValue.unlimitedValue() endif
  unlimitedUpperBound(): UnlimitedNatural = if upperBound() < 0 then * else upperBound().oclAsType(UnlimitedNatural) endif
  is(minimum: Integer, maximum: UnlimitedNatural): Boolean = lowerBound() = minimum and unlimitedUpperBound() = maximum
  isMultivalued(): Boolean = upperBound() = -1 or upperBound() > 1
  is(minimum: Integer, maximum: Integer): Boolean = lowerBound() = minimum and upperBound() = maximum
  includesMultiplicity(other: MultiplicityElement): Boolean = lowerBound() <= other.lowerBound()
    and (upperBound() = -1 or other.upperBound() <> -1 and other.upperBound() <= upperBound())
  compatibleWith(other: MultiplicityElement): Boolean = other.includesMultiplicity(self)
BehavioralFeature
  inputParameters(): OrderedSet(Parameter) = ownedParameter->select(p | p.isInput())
  outputParameters(): OrderedSet(Parameter) = ownedParameter->select(p | p.isOutput())
  isDistinguishableFrom(other: NamedElement, scope: Namespace): Boolean = not hasNameConflict(other, scope)
    or other.oclIsKindOf(BehavioralFeature) and ownedParameter.type <> other.oclAsType(BehavioralFeature).ownedParameter.type
Operation
  isOrdered = getReturnResult() <> null and getReturnResult().isOrdered
  isUnique = getReturnResult() = null or getReturnResult().isUnique
  lower = if getReturnResult() = null then 1 else getReturnResult().lower endif
  upper = if getReturnResult() = null then 1 else getReturnResult().upper endif
  type = if getReturnResult() = null then null else getReturnResult().type endif
  returnResult(): Set(Parameter) = ownedParameter->select(p | p.direction = ParameterDirectionKind::return)->asSet()
  getReturnResult(): Parameter = ${formatFirst('ownedParameter->select(p | p.direction = ParameterDirectionKind::return)')}
  isConsistentWith(other: RedefinableElement): Boolean = other.oclIsKindOf(Operation) and
    let parameters = other.oclAsType(Operation).ownedParameter in parameters->size() = ownedParameter->size() and
    Sequence{1..parameters->size()}->forAll(index | let a = ownedParameter->at(index), b = parameters->at(index) in
      a.direction = b.direction and a.isOrdered = b.isOrdered and a.isUnique = b.isUnique
      and (a.type = b.type or a.type <> null and b.type <> null and (a.type.conformsTo(b.type) or b.type.conformsTo(a.type)))
      and (a.isInput() implies b.includesMultiplicity(a)) and (a.isOutput() implies a.includesMultiplicity(b)))
Parameter
  operation = ${formatCast('owner', 'Operation')}
  default = if defaultValue = null then null else defaultValue.stringValue() endif
  isSetDefault(): Boolean = defaultValue <> null
  isInput(): Boolean = direction = ParameterDirectionKind::_'in' or direction = ParameterDirectionKind::inout
  isOutput(): Boolean = direction <> ParameterDirectionKind::_'in'
EnumerationLiteral
  classifier = enumeration->asSet()
UseCase
  allIncludedUseCases(): Set(UseCase) = let direct = include.addition->excluding(null)->asSet() in
    direct->union(direct->closure(u | u.include.addition->excluding(null)))
DeploymentTarget
  deployedElement = deployment.deployedArtifact->selectByKind(Artifact).manifestation.utilizedElement->excluding(null)->asSet()
Node
  getCommunicationPaths(): Set(CommunicationPath) = getAssociations()->selectByKind(CommunicationPath)
ValueSpecification
  isComputable(): Boolean = false
  isNull(): Boolean = false
  booleanValue(): Boolean = null
  integerValue(): Integer = null
  realValue(): Real = null
  stringValue(): String = null
  unlimitedValue(): Integer = null
  isCompatibleWith(other: ParameterableElement): Boolean = metaclassNames->includesAll(other.metaclassNames)
    and other->selectByKind(TypedElement)->forAll(t | t.type = null or type <> null and type.conformsTo(t.type))
LiteralSpecification
  isComputable(): Boolean = true
LiteralBoolean
  booleanValue(): Boolean = value
  stringValue(): String = value.toString()
LiteralInteger
  integerValue(): Integer = value
  stringValue(): String = value.toString()
LiteralNull
  isNull(): Boolean = true
LiteralReal
  realValue(): Real = value
  stringValue(): String = value.toString()
LiteralString
  stringValue(): String = value
  integerValue(): Integer = if value <> null and value.matches('-?[0-9]+') then value.toInteger() else null endif
  unlimitedValue(): Integer = if value = '*' then -1 else integerValue() endif
LiteralUnlimitedNatural
  unlimitedValue(): Integer = value
  stringValue(): String = if value = -1 then '*' else value.toString() endif
InstanceValue
  stringValue(): String = if instance = null then null
    else if instance.specification = null then instance.name else instance.specification.stringValue() endif endif
OpaqueExpression
  result = ${formatFirst('behavior.oclAsSet().ownedParameter->select(p | p.direction = ParameterDirectionKind::return)')}
  stringValue(): String = ${formatFirst("self._'body'")}
  isIntegral(): Boolean = false
  isNonNegative(): Boolean = false
  isPositive(): Boolean = false
  value(): Integer = 0
StringExpression
  stringValue(): String = (if subExpression->isEmpty() then operand else subExpression endif)
    ->iterate(item; text : String = '' | text.concat(item.stringValue()))
Duration
  stringValue(): String = if expr = null then null else expr.stringValue() endif
TimeExpression
  stringValue(): String = if expr = null then null else expr.stringValue() endif
`;
