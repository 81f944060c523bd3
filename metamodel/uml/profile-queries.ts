// The derivations and query operations of profiles, stereotypes and stereotype applications.
import { formatCast, formatFirst } from './ocl-templates.js';

export const PROFILE_QUERIES = `
StereotypeApplication
  getStereotype(): Stereotype = definingStereotype
  getTaggedValue(tag: String): OclAny = invalid
  hasTaggedValue(tag: String): Boolean = false
Element
  getStereotypeApplications(): Set(StereotypeApplication) = stereotypeApplication
  getStereotypeApplication(stereotype: Stereotype): StereotypeApplication =
    ${formatFirst('stereotypeApplication->select(a | a.getStereotype() = stereotype)')}
  getAppliedStereotypes(): Set(Stereotype) = stereotypeApplication.getStereotype()->excluding(null)->asSet()
  getAppliedStereotype(path: String): Stereotype = ${formatFirst('getAppliedStereotypes()->select(s | s.qualifiedName = path)')}
  getAppliedSubstereotypes(parent: Stereotype): Set(Stereotype) =
    getAppliedStereotypes()->select(s | s.allParents()->includes(parent))
  getAppliedSubstereotype(parent: Stereotype, path: String): Stereotype =
    ${formatFirst('getAppliedSubstereotypes(parent)->select(s | s.qualifiedName = path)')}
  isStereotypeApplied(stereotype: Stereotype): Boolean = getAppliedStereotypes()->includes(stereotype)
  getValue(stereotype: Stereotype, tag: String): OclAny = getStereotypeApplication(stereotype).getTaggedValue(tag)
  hasValue(stereotype: Stereotype, tag: String): Boolean =
    isStereotypeApplied(stereotype) and getStereotypeApplication(stereotype).hasTaggedValue(tag)
  getApplicableStereotypes(): Set(Stereotype) = getNearestPackage()->collect(p | p.getAllAppliedProfiles())
    .allApplicableStereotypes()->select(s | not s.isAbstract
      and s.getAllExtendedMetaclasses()->exists(m | self.metaclassNames->includes(m.name)))->asSet()
  getApplicableStereotype(path: String): Stereotype =
    ${formatFirst('getApplicableStereotypes()->select(s | s.qualifiedName = path)')}
  isStereotypeApplicable(stereotype: Stereotype): Boolean = getApplicableStereotypes()->includes(stereotype)
  getRequiredStereotypes(): Set(Stereotype) = getApplicableStereotypes()->select(s | s.getAllAttributes().association
    ->excluding(null)->selectByKind(Extension)->exists(e | e.isRequired and self.metaclassNames->includes(e.metaclass.name)))
  getRequiredStereotype(path: String): Stereotype = ${formatFirst('getRequiredStereotypes()->select(s | s.qualifiedName = path)')}
  isStereotypeRequired(stereotype: Stereotype): Boolean = getRequiredStereotypes()->includes(stereotype)
Package
  containingProfile(): Profile = ${formatFirst('enclosingElements()->prepend(self)->selectByKind(Profile)')}
  allApplicableStereotypes(): Set(Stereotype) =
    ownedStereotype->union(nestedPackage->reject(p | p.oclIsKindOf(Profile)).allApplicableStereotypes()->asSet())
  getAllProfileApplications(): Set(ProfileApplication) = allOwningPackages()->including(self).profileApplication->asSet()
  getAppliedProfiles(): Set(Profile) = profileApplication.appliedProfile->excluding(null)->asSet()
  getAllAppliedProfiles(): Set(Profile) = getAllProfileApplications().appliedProfile->excluding(null)->asSet()
  getAppliedProfile(path: String): Profile = getAppliedProfile(path, false)
  getAppliedProfile(path: String, recurse: Boolean): Profile =
    ${formatFirst('(if recurse then getAllAppliedProfiles() else getAppliedProfiles() endif)->select(p | p.qualifiedName = path)')}
  getProfileApplication(applied: Profile): ProfileApplication = getProfileApplication(applied, false)
  getProfileApplication(applied: Profile, recurse: Boolean): ProfileApplication =
    ${formatFirst('(if recurse then getAllProfileApplications() else profileApplication endif)->select(a | a.appliedProfile = applied)')}
  isProfileApplied(applied: Profile): Boolean = getAppliedProfiles()->includes(applied)
  isModelLibrary(): Boolean = getAppliedStereotype('StandardProfile::ModelLibrary') <> null
Model
  isMetamodel(): Boolean = getAppliedStereotype('StandardProfile::Metamodel') <> null
Class
  isMetaclass(): Boolean = getAppliedStereotype('StandardProfile::Metaclass') <> null
    or getModel() <> null and getModel().URI = 'http://www.omg.org/spec/UML/20131001'
Profile
  getReferencedMetaclasses(): Set(Class) = metaclassReference.importedElement->selectByKind(Class)->asSet()
  getReferencedMetamodels(): Set(Model) = metamodelReference.importedPackage->selectByKind(Model)->asSet()
  getOwnedExtensions(requiredOnly: Boolean): Set(Extension) =
    allOwnedElements()->selectByKind(Extension)->select(e | requiredOnly implies e.isRequired)
Stereotype
  profile = containingProfile()
  containingProfile(): Profile = ${formatFirst('enclosingElements()->selectByKind(Profile)')}
  getKeyword(): String = name.substring(1, 1).toLowerCase()
    .concat(if name.size() > 1 then name.substring(2, name.size()) else '' endif)
  getExtendedMetaclasses(): Set(Class) =
    ownedAttribute.association->excluding(null)->selectByKind(Extension).metaclass->excluding(null)->asSet()
  getAllExtendedMetaclasses(): Set(Class) =
    allParents()->including(self)->selectByKind(Stereotype).getExtendedMetaclasses()->asSet()
Extension
  isRequired = ownedEnd <> null and ownedEnd.lowerBound() = 1
  metaclass = if metaclassEnd() = null then null else ${formatCast('metaclassEnd().type', 'Class')} endif
  metaclassEnd(): Property = ${formatFirst('memberEnd->excluding(ownedEnd)')}
  getStereotypeEnd(): Property = ownedEnd
  getStereotype(): Stereotype = if ownedEnd = null then null else ownedEnd.type endif
ExtensionEnd
  lowerBound(): Integer = if lowerValue = null or lowerValue.integerValue() = null then 0 else lowerValue.integerValue() endif
`;
