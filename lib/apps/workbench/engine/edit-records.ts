// Converts between an `Edit`, whose numeric object and class ids are valid only until the model is reloaded, and an
// `EditRecord`, which uses names and so can be replayed after a reload.
import { getQualifiedName, type Class } from '../../../../metamodel/elements.js';
import { getObjectName } from '../../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import type { Edit, EditRecord, ObjectKey } from '../project.js';
import { describeLink } from './links.js';

/** Returns `edit` with its object and class references converted. */
function mapReferences<FromObject, FromClass, ToObject, ToClass>(
  edit: Edit<FromObject, FromClass>,
  mapObject: (object: FromObject) => ToObject,
  mapClass: (type: FromClass) => ToClass,
): Edit<ToObject, ToClass> {
  switch (edit.kind) {
    case 'set':
    case 'discard':
    case 'destroy':
      return { ...edit, object: mapObject(edit.object) };
    case 'link':
    case 'unlink':
      return { ...edit, object: mapObject(edit.object), target: mapObject(edit.target) };
    case 'create': {
      const into = edit.into && { ...edit.into, object: mapObject(edit.into.object) };
      return { ...edit, classId: mapClass(edit.classId), into };
    }
    case 'createLink':
      return { ...edit, classId: mapClass(edit.classId), participants: edit.participants.map(mapObject) };
    case 'call': {
      const args = edit.args.map((input) => (typeof input === 'string' ? input : { object: mapObject(input.object) }));
      return { ...edit, object: mapObject(edit.object), args };
    }
  }
}

const getClassKey = (type: Class): string => `${type.package.uri ?? ''}#${getQualifiedName(type)}`;

/**
 * Returns the `name` for the `ObjectKey` of `object`. An object that represents an n-ary or qualified link has no name,
 * so the objects that it connects and its qualifier values are used.
 */
function getKeyName(state: State, object: ObjectId): string {
  const { implicit, association } = state.getClass(object);
  return implicit && association ? describeLink(state, association, object) : getObjectName(state, object);
}

/**
 * Converts `edit` of `model` to a record that can be replayed after a reload. If the edit creates an object,
 * `targetFile` is the name of that object's file.
 */
export function createEditRecord(model: Model, edit: Edit, targetFile: string | undefined): EditRecord {
  const { state } = getCore(model);
  const fileNames = new Set(targetFile === undefined ? [] : [targetFile]);
  const createKey = (id: ObjectId): ObjectKey => {
    fileNames.add(state.getDocument(id).name);
    return { id, classKey: getClassKey(state.getClass(id)), name: getKeyName(state, id), line: state.getLine(id) };
  };
  const recordedEdit = mapReferences(edit, createKey, (classId) => getClassKey(state.metamodel.classes[classId]));
  return { edit: recordedEdit, fileNames: [...fileNames] };
}

/**
 * Converts a recorded edit to an `Edit` with the object and class ids of `model`. Throws an `OclError` unless each
 * recorded object or class name matches exactly one in `model`.
 */
export function resolveEditRecord(model: Model, { edit }: EditRecord): Edit {
  const { state } = getCore(model);
  const resolveClass = (classKey: string): Class => {
    const type = state.metamodel.classes.find((candidate) => getClassKey(candidate) === classKey);
    if (type) return type;
    throw new OclError({ message: `The class ${classKey.slice(classKey.lastIndexOf('#') + 1)} is not in the model.` });
  };
  const resolveKey = ({ id, classKey, name, line }: ObjectKey): ObjectId => {
    const isMatch = (object: ObjectId): boolean =>
      state.getLine(object) === line &&
      getClassKey(state.getClass(object)) === classKey &&
      getKeyName(state, object) === name;
    if (state.has(id) && !state.getPageHeader(id).hidden && isMatch(id)) return id;
    const matches = state.getExtent(resolveClass(classKey)).filter(isMatch);
    if (matches.length === 1) return matches[0];
    throw new OclError({ message: `The edited object ${name} cannot be identified in the model.` });
  };
  return mapReferences(edit, resolveKey, (classKey) => resolveClass(classKey).id);
}
