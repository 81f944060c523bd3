import { getLinkClassAssociations } from '../../../../metamodel/associations.js';
import { getQualifiedName, isMany, isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { ModelDraft, ObjectRef } from '../../../model/edit/model-draft.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { ModelObject } from '../../../model/results.js';
import type { Edit, SlotRef } from '../project.js';
import { buildField, parseField } from './fields.js';
import { insertLink } from './links.js';
import { callOperation, type CallOutcome } from './operation-calls.js';
import { discardUnloadedValue, removeRejectedValues } from './unloaded-values.js';

export interface EditedModel {
  readonly model: Model;
  readonly createdObject?: ObjectId;
  readonly callOutcome?: CallOutcome;
}

/**
 * Whether an object of `type` can be created on its own. Association classes are excluded because a link needs
 * participants.
 */
export function canCreateObject(model: Model, type: Class): boolean {
  const { workspace, state } = getCore(model);
  const hasDocument = !workspace.metamodelsAreData || state.data.metaObjects[type.id] === undefined;
  return hasDocument && !type.abstract && !type.package.builtIn && getLinkClassAssociations(type).length === 0;
}

function resolveObject(model: Model, object: ObjectId): ModelObject {
  const { state } = getCore(model);
  if (state.has(object)) return new ModelObject(state, object);
  throw new OclError({ message: 'An object that was edited is no longer in the model.' });
}

function resolveFeature(model: Model, { object, feature: name }: SlotRef): Feature {
  const { state, engine } = getCore(model);
  const type = state.getClass(object);
  const feature = engine.registry.members.getFeaturesByName(type).get(name);
  if (feature) return feature;
  throw new OclError({ message: `${type.name} has no feature '${name}'.` });
}

/** Returns `model` with `edit` applied. Throws an `OclError` if the metamodel does not allow the edit. */
export function createEditedModel(model: Model, edit: Edit): EditedModel {
  if (edit.kind === 'call') return callOperation(model, edit);
  if (edit.kind === 'discard')
    return { model: discardUnloadedValue(model, edit.object, resolveFeature(model, edit), edit.text) };
  const editedModel = model.edit((draft) => applyToDraft(model, draft, edit));
  const [before, after] = [getCore(model).state, getCore(editedModel).state];
  const overwrittenSlot = findOverwrittenSlot(model, edit);
  const type = 'classId' in edit ? before.metamodel.classes[edit.classId] : undefined;
  return {
    model: removeRejectedValues(
      editedModel,
      ({ object, featureId }) =>
        !after.has(object) ||
        (object === overwrittenSlot?.object && featureId === resolveFeature(model, overwrittenSlot).id),
    ),
    createdObject: type && after.getExtent(type).findLast((object) => !before.has(object)),
  };
}

/**
 * Returns the object and feature whose whole value `edit` replaces, if any. Adding to a many-valued reference does not
 * count.
 */
function findOverwrittenSlot(model: Model, edit: Edit): SlotRef | undefined {
  const slot = edit.kind === 'create' ? edit.into : edit.kind === 'set' || edit.kind === 'link' ? edit : undefined;
  const feature = slot && resolveFeature(model, slot);
  return feature && isReference(feature) && isMany(feature) ? undefined : slot;
}

function applyToDraft(model: Model, draft: ModelDraft, edit: Edit): void {
  const { state } = getCore(model);
  const addLink = (slot: SlotRef, target: ObjectRef): void => {
    const self = resolveObject(model, slot.object);
    if (isMany(resolveFeature(model, slot))) draft.add(self, slot.feature, target);
    else draft.object(self)[slot.feature] = target;
  };
  switch (edit.kind) {
    case 'set': {
      const [self, feature] = [resolveObject(model, edit.object), resolveFeature(model, edit)];
      const field = { ...buildField(state, feature, state.getValues(edit.object, feature)), text: edit.text };
      draft.object(self)[edit.feature] = parseField(model, feature, field, self);
      return;
    }
    case 'link':
      return addLink(edit, resolveObject(model, edit.target));
    case 'unlink':
      return void draft.remove(resolveObject(model, edit.object), edit.feature, resolveObject(model, edit.target));
    case 'create': {
      const created = draft.create(getQualifiedName(state.metamodel.classes[edit.classId]));
      return edit.into && addLink(edit.into, created);
    }
    case 'createLink': {
      const participants = edit.participants.map((object) => resolveObject(model, object));
      return insertLink(model, draft, state.metamodel.classes[edit.classId], participants, edit.qualifiers);
    }
    case 'destroy':
      return draft.destroy(resolveObject(model, edit.object));
  }
}
