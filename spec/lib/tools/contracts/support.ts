import { compileContracts, load, type Contracts } from '../../../../lib/index.js';

/** The test metamodel, in USE syntax for brevity. Its rules are checked in the standard OCL dialect. */
export const PEOPLE = `model People
enum Status { single, married, divorced }
class Person
attributes
  name : String
  age : Integer
  status : Status
  born : Real
  scores : Sequence(Integer)
operations
  grow(years : Integer) : Integer
  divorce()
  feed()
  adopt(pet : Pet)
  breed() : Pet
  learn(more : Sequence(Integer))
  best() : Integer
  scoreAt(position : Integer) : Integer
  double() : Integer
end
class Child < Person end
class Pet
attributes
  weight : Integer
end
association Marriage between Person[0..1] role wife Person[0..1] role husband end
association Keeping between Person[0..1] role keeper Pet[*] role pets end
`;

export const loadModel = (ocl: string, metamodel = { name: 'people.use', text: PEOPLE }) =>
  load([metamodel, { name: 'rules.ocl', text: ocl }], { dialect: 'standard' });

export async function compileRules(ocl: string, metamodel?: { name: string; text: string }): Promise<Contracts> {
  return compileContracts(await loadModel(ocl, metamodel));
}

/** Returns the violation that `action` throws, or `undefined` if it does not throw. */
export function catchViolation(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error.name === 'ContractViolation') return error.violation;
    throw error;
  }
}
