// Adds the objects and links that a `.properties` file of USE's model validator lists to the state that the finder must
// complete.
import type { Association, Class } from '../../../../metamodel/elements.js';
import { insertLink } from '../../../../metamodel/state/draft-links.js';
import { Draft } from '../../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { isInstantiable } from '../scope/capacities.js';
import { throwPropertyError, type PropertiesFile } from './properties-file.js';

/**
 * Returns `state` plus the objects that `properties` lists as `Class = Set{a, b}`, and the links that it lists as
 * `Association = Set{(a, b)}`.
 */
export function addRequiredObjects(state: State, properties: PropertiesFile): State {
  const draft = new Draft(state);
  const objects = new Map(state.getObjects().map((object) => [state.getLabel(object), object]));
  const getOrCreateObject = (label: string, type: Class): ObjectId =>
    objects.get(label) ?? objects.set(label, draft.createObject(type, { label })).get(label)!;

  /**
   * Returns the `endType` object named `label`. As in USE's model validator, a label such as `person1` (a lower-case
   * class name and a number) creates the object if it does not exist.
   */
  const resolveObject = (label: string, endType: Class): ObjectId => {
    const type = endType.descendants.find(({ name }) => name.toLowerCase() === label.replace(/\d+$/, ''));
    const object = type ? getOrCreateObject(label, type) : objects.get(label);
    if (object !== undefined && draft.getClass(object).ancestors.has(endType)) return object;
    throw new OclError({ message: `There is no ${endType.name} named '${label}'.` });
  };

  const addLink = (association: Association, tuple: string): void => {
    const { ends, linkClass } = association;
    const labels = tuple.match(/[^\s(),]+/g) ?? [];
    const label = linkClass && !linkClass.implicit && labels.length > ends.length ? labels.shift() : undefined;
    if (labels.length !== ends.length)
      throw new OclError({ message: `A link of ${association.name} has ${ends.length} objects; received ${tuple}.` });
    const link = { objects: ends.map(({ type }, index) => resolveObject(labels[index], type)), qualifiers: [] };
    const linkObject = insertLink(draft, association, link, { label });
    if (label) objects.set(label, linkObject!);
  };

  for (const type of state.metamodel.classes.filter((candidate) => isInstantiable(candidate) && !candidate.association))
    for (const label of properties.findSet(type.name) ?? []) getOrCreateObject(label, type);
  for (const association of state.metamodel.associations) {
    // Mark the key `<association>_ac` as read, so that it is not reported as unused. Its value is not needed: the link
    // objects that it lists also occur in the tuples of the key `<association>`.
    properties.findSet(`${association.name}_ac`);
    for (const tuple of properties.findSet(association.name) ?? []) {
      try {
        addLink(association, tuple);
      } catch (error) {
        if (!(error instanceof OclError)) throw error;
        throwPropertyError(properties.findProperty(association.name)!, error.problems[0].message);
      }
    }
  }
  return draft.createSnapshot();
}
