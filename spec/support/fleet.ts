// A metamodel in which Java computes `Fleet::active`, `Truck::spare` and `Truck::canCarry`, and an instance of it.
import { open, type LoadOptions, type Model } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from './ecore-text.js';

const ECORE_TYPE = 'ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//';
export const JAVA_FLAGS = { derived: true, transient: true, volatile: true };

export const FLEET_FILES = {
  'fleet.ecore': buildEPackage(
    buildEClass(
      'Fleet',
      {},
      buildEReference('trucks', 'Truck', { containment: true, upperBound: -1 }),
      buildEReference('active', 'Truck', { ...JAVA_FLAGS, upperBound: -1 }),
    ),
    buildEClass(
      'Truck',
      {},
      buildElement(
        'eOperations',
        { name: 'canCarry', eType: `${ECORE_TYPE}EBoolean` },
        buildElement('eParameters', { name: 'tons', eType: `${ECORE_TYPE}EInt` }),
      ),
      buildEAttribute('name', 'EString', { iD: true }),
      buildEAttribute('cargo', 'EInt'),
      buildEReference('next', 'Truck'),
      buildEAttribute('spare', 'EInt', JAVA_FLAGS),
    ),
    buildEClass('Tanker', { eSuperTypes: '#//Truck' }),
  ),
  'fleet.xmi': buildInstance(
    'Fleet',
    '<trucks name="idle"/>',
    '<trucks name="busy" cargo="7"/>',
    '<trucks xsi:type="m:Tanker" name="full" cargo="12"/>',
  ),
};

export const toInputs = (files: Record<string, string>) =>
  Object.entries(files).map(([name, text]) => ({ name, text }));

export function openFleet(ocl: string, options?: LoadOptions): Promise<Model> {
  return open(toInputs({ ...FLEET_FILES, 'rules.ocl': ocl }), options);
}
