// A small model with inheritance, opposites and most kinds of attribute, for the tests of the language.
import { load, type LoadOptions, type Model } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from './ecore-text.js';

const MANY = { upperBound: -1 };

export const STAFF_METAMODEL = buildEPackage(
  buildEClass('Firm', {}, buildEReference('staff', 'Person', { ...MANY, containment: true })),
  buildEClass(
    'Person',
    {},
    buildEAttribute('name', 'EString'),
    buildEAttribute('age', 'EInt'),
    buildEAttribute('height', 'EDouble'),
    buildEAttribute('wage', 'EBigDecimal'),
    buildEAttribute('born', 'EDate'),
    buildEAttribute('level', 'Level'),
    buildEAttribute('tags', 'EString', { ...MANY, ordered: false }),
    buildEReference('boss', 'Person'),
    buildEReference('friends', 'Person', MANY),
  ),
  buildEClass('Manager', { eSuperTypes: '#//Person' }, buildEAttribute('budget', 'EInt')),
  buildElement(
    'eClassifiers',
    { 'xsi:type': 'ecore:EEnum', name: 'Level' },
    buildElement('eLiterals', { name: 'junior' }),
    buildElement('eLiterals', { name: 'senior', value: 1 }),
  ),
);

export type Person = Record<string, string | number>;

export const STAFF: Person[] = [
  { 'xsi:type': 'm:Manager', name: 'Ada', age: 50, height: 2, wage: '0.1', budget: 9, level: 'senior', tags: 'b a' },
  { name: 'Bob', age: 30, height: 1.5, wage: '0.2', boss: '//@staff.0', friends: '//@staff.2', born: '1990-05-01' },
  { name: 'Cy', age: 20, wage: '12345678901234567890.3', boss: '//@staff.1', born: '2000-01-01' },
];

export function buildStaffXmi(people: Person[]): string {
  const staff = people.map((person) => buildElement('staff', person)).join('\n');
  return buildInstance('Firm', staff);
}

/** `rules` is Complete OCL, from line 1 of rules.ocl. */
export function loadStaff(rules = '', people = STAFF, options?: LoadOptions): Promise<Model> {
  const files = { 'm.ecore': STAFF_METAMODEL, 'rules.ocl': rules, 'firm.xmi': buildStaffXmi(people) };
  return load(
    Object.entries(files).map(([name, text]) => ({ name, text })),
    options,
  );
}

/** Creates `length` people, each of whom is the boss of the previous one. */
export function createBossChain(length: number): Person[] {
  const getBossAttribute = (index: number): Person => (index + 1 < length ? { boss: `//@staff.${index + 1}` } : {});
  return Array.from({ length }, (_, index) => ({ name: `p${index}`, age: index, ...getBossAttribute(index) }));
}
