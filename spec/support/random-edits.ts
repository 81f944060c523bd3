// Two models that use every kind of feature and association, and random edits of them.
import fc from 'fast-check';
import { load, OclError, type Model, type ModelDraft } from '../../lib/index.js';
import { getOverflowLinks } from '../../metamodel/association-links.js';
import { getObjectName } from '../../metamodel/identity/object-names.js';
import { computeCellKey } from '../../metamodel/state/diff.js';
import {
  buildEAttribute,
  buildEClass,
  buildEDataType,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from './ecore-text.js';
import { getCore } from '../../lib/model/model-core.js';

const many = { upperBound: -1 };
const derived = { derived: true, transient: true, volatile: true };

export const FIRM_METAMODEL = {
  name: 'firm.ecore',
  text: buildEPackage(
    buildEClass(
      'Unit',
      {},
      buildEAttribute('name', 'EString', { lowerBound: 1 }),
      buildEReference('units', 'Unit', { ...many, containment: true, eOpposite: '#//Unit/parent' }),
      buildEReference('parent', 'Unit', { eOpposite: '#//Unit/units' }),
      buildEReference('staff', 'Person', { ...many, containment: true, eKeys: '#//Person/name' }),
      buildEReference('head', 'Person', { eOpposite: '#//Person/leads' }),
      buildEReference('office', 'Office', { containment: true }),
    ),
    buildEClass(
      'Person',
      {},
      buildEAttribute('name', 'EString'),
      buildEAttribute('age', 'Age'),
      buildEAttribute('grade', 'Grade'),
      buildEAttribute('bonus', 'EInt', { unsettable: true }),
      buildEAttribute('skills', 'EString', { upperBound: 3, unique: false }),
      buildEReference('leads', 'Unit', { eOpposite: '#//Unit/head' }),
      buildEReference('boss', 'Person', { eOpposite: '#//Person/reports' }),
      buildEReference('reports', 'Person', { upperBound: 3, eOpposite: '#//Person/boss' }),
      buildEReference('likes', 'Person', { ...many, eOpposite: '#//Person/likedBy' }),
      buildEReference('likedBy', 'Person', { ...many, eOpposite: '#//Person/likes' }),
      buildEReference('visits', 'Office', many),
      buildEReference(
        'seniors',
        'Person',
        { ...derived, upperBound: 1000, lowerBound: 1 },
        buildOclAnnotation({ derivation: 'likes->select(age > 1)' }),
      ),
    ),
    buildEClass('Manager', { eSuperTypes: '#//Person' }),
    buildEClass('Office', {}, buildEAttribute('code', 'EString', { iD: true }), buildEAttribute('size', 'EDouble')),
    buildEDataType('Age', 'int', { maxInclusive: 3 }),
    buildElement(
      'eClassifiers',
      { 'xsi:type': 'ecore:EEnum', name: 'Grade' },
      ...['low', 'high'].map((name, value) => buildElement('eLiterals', { name, value })),
    ),
  ),
};

const FIRM_RULES = `
  context Person
  def: rank : Integer = Set{self}->closure(boss)->size()
  def: peers : Set(Person) = Person.allInstances()->select(p | p.boss = self.boss)
  def: score : Integer = likes.age->sum() + age
  def: paths(n : Integer) : Integer = if n = 0 then age else likes->collect(p | p.paths(n - 1))->sum() endif
  inv young: age < 3
  inv bossIsOlder: boss.age >= age
  inv uniqueName: Person.allInstances()->forAll(p | p <> self implies p.name <> self.name)
  inv fewPeers: peers->size() < 4
  inv shallow: rank < 3 and peers->forAll(rank < 4)
  inv uniqueScore: Person.allInstances()->one(p | p.score = self.score)
  inv fewFans: Person.allInstances()->select(p | p.likes->includes(self))->size() < 2
  inv aboveAverage: let all = Person.allInstances().age in age * all->size() >= all->sum()
  inv fewHigh: let all = Person.allInstances() in all->select(grade = Grade::high)->select(p | p.age = self.age)->size() < 3
  inv namesakes: oclContainer().oclAsType(Unit).staff->select(p | p.age = self.age)->size() < 7
  inv fewPaths: paths(3) < 3
  inv skilled: Tuple{status = skills->notEmpty(), message = 'Unskilled ' + name, severity = age - 1}.status
  inv short: self.toString().size() < 22
  context Unit
  inv small: oclContents()->size() < 3
  inv managed: Manager.allInstances()->size() > units->size()
  context Office
  inv visited: Person.allInstances().visits->includes(self)`;

/** Loads a firm with enough people for the optimizer to use indexes. */
export function loadFirm(): Promise<Model> {
  const buildPerson = (index: number) =>
    buildElement('staff', {
      name: `p${index}`,
      age: index % 4,
      likes: `//@staff.${(index * 7) % 30}`,
      likedBy: `//@staff.${(index * 13) % 30}`,
    });
  const buildUnit = (index: number) =>
    buildElement(
      'units',
      { name: `u${index}` },
      buildElement('staff', { name: `q${index}` }),
      buildElement('office', { code: `o${index}` }),
    );
  const text = buildInstance(
    'Unit',
    ...[0, 1, 2].map(buildUnit),
    ...Array.from({ length: 30 }, (_, index) => buildPerson(index)),
  );
  return load([FIRM_METAMODEL, { name: 'firm.ocl', text: FIRM_RULES }, { name: 'firm.xmi', text }]);
}

export const SCHOOL_METAMODEL = {
  name: 'school.use',
  text: `model School
  class Person attributes name : String age : Integer init = 2 end
  class Course attributes name : String end
  class Room end
  association Tutors between Person [0..1] role tutor Person [0..2] role pupils ordered end
  association Attends between Person [*] role students Course [*] role courses end
  association Leads between Person [*] role leaders subsets students Course [*] role led subsets courses end
  composition Parts between Course [0..1] role whole Course [*] role parts end
  association Exam between Person [1..2] role examinee Course [*] role subject Room [*] role room end
  association Seats between Room [*] role hall qualifier (seat : Integer) Person [0..1] role sitter end
  association Elders between Course [*] role elderOf Person [0..1] role elders derived = self.students->any(age > 2) end
  associationclass Job between Person [*] role teachers Course [0..2] role taught attributes pay : Integer end
  constraints
  context Person inv paid: job.pay->sum() < 3
  context Person inv seated: hall->size() < 2
  context Course inv examined: examinee->includesAll(students)
  context Room inv front: sitter[1].age <> 2`,
};

export function loadSchool(): Promise<Model> {
  const text = `!create ann, bo, cy, di : Person\n!create art, law : Course\n!create r1 : Room
    !insert (ann, art) into Attends\n!insert (ann, bo) into Tutors\n!insert (bo, law, r1) into Exam\n!insert (cy, law) into Job\n`;
  return load([SCHOOL_METAMODEL, { name: 'school.soil', text }]);
}

/** Generates an edit: a list of steps, each a list of numbers that select the action and its operands. */
export const editArbitrary = fc.array(fc.array(fc.noBias(fc.nat(9999)), { minLength: 7, maxLength: 7 }), {
  minLength: 1,
  maxLength: 5,
});

export const editSequenceArbitrary = fc.array(editArbitrary, { minLength: 1, maxLength: 12, size: 'max' });

/**
 * Applies `steps` as one edit. A step that throws an `OclError`, such as one that would create a containment cycle, is
 * skipped.
 */
export function applyEdit(model: Model, steps: number[][]): Model {
  return model.edit((draft) => {
    for (const step of steps) {
      try {
        applyStep(model, draft, [...step]);
      } catch (error) {
        if (!(error instanceof OclError)) throw error;
      }
    }
  });
}

function applyStep(model: Model, draft: ModelDraft, choices: number[]): void {
  const pickOption = <T>(options: readonly T[]): T => {
    if (options.length === 0) throw new OclError();
    return options[choices.pop()! % options.length];
  };
  const { classes, associations } = getCore(model).state.metamodel;
  const userClasses = classes.filter((type) => !type.package.builtIn && !type.implicit);
  const actions = ['create', 'destroy', 'set', 'set', 'set', 'add', 'add', 'remove', 'unset'];
  const action = pickOption(
    associations.length > 0 ? [...actions, 'link', 'link', 'link', 'link', 'unlink', 'unlink'] : actions,
  );
  if (action === 'create') return void draft.create(pickOption(userClasses).name);
  if (action === 'destroy') return draft.destroy(pickOption(draft.all(pickOption(userClasses).name).slice(1)));
  if (action === 'link' || action === 'unlink') {
    const { name, ends } = pickOption(associations);
    const qualifiers = ends.flatMap((end) => end.qualifiers.map(() => pickOption([1, 2])));
    return void draft[action](
      name,
      ends.map((end) => pickOption(draft.all(end.type.name))),
      { qualifiers },
    );
  }
  const feature = pickOption(userClasses.flatMap((type) => type.features).filter(({ implicit }) => !implicit));
  const object = pickOption(draft.all(feature.owner.name));
  const type = feature.type!;
  const pickValue = () => {
    if (type.kind === 'class') return pickOption(draft.all(type.name));
    if (type.kind === 'enumeration') return pickOption(type.literals).name;
    return type.kind === 'datatype' && type.primitive === 'String'
      ? pickOption(['p1', 'o1', 'x', 'a "<&\n b'])
      : pickOption([0, 1, 2, 3, 4]);
  };
  if (action === 'unset') delete object[feature.name];
  else if (feature.upper === 1) object[feature.name] = pickValue();
  else if (action === 'set') object[feature.name] = [...object[feature.name], pickValue()].reverse();
  else if (action === 'add') draft.add(object, feature.name, pickValue(), pickOption([0, 1, 99]));
  else draft.remove(object, feature.name, pickOption([...object[feature.name]]));
}

/**
 * Returns every feature value of every object as sorted lines, without using the diff. An unnamed object is identified
 * by its class, because its number may differ between states.
 */
export function dumpState(model: Model): string[] {
  const { state } = getCore(model);
  const getStableName = (object: number) => getObjectName(state, object).replace(/@\d+$/, '');
  const lines = state.getObjects().flatMap((object) =>
    state.getClass(object).allFeatures.map((feature) => {
      const formatValue = (value: unknown) =>
        feature.type?.kind === 'class' ? getStableName(value as number) : computeCellKey(value);
      const overflowLinks = getOverflowLinks(state, feature).flatMap((link) =>
        link.object === object ? [link.target] : [],
      );
      const values = [...state.getValues(object, feature), ...overflowLinks].map(formatValue);
      const isUnset = feature.unsettable && !feature.omissible && !state.isAssigned(object, feature);
      return `${getStableName(object)}.${feature.name} = ${isUnset ? 'unset' : feature.ordered ? values : values.sort()}`;
    }),
  );
  return lines.sort();
}

export const FAST_CHECK_OPTIONS = {
  seed: 5,
  numRuns: Number(process.env.RUNS ?? 20),
  includeErrorInReport: true,
  endOnFailure: true,
};
