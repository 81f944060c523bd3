import type { Link } from '../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers } from '../../../metamodel/associations.js';
import { getQualifiedName, type Association, type Class } from '../../../metamodel/elements.js';
import { findObjectsById } from '../../../metamodel/identity/object-names.js';
import { deleteLink, insertLink } from '../../../metamodel/state/draft-links.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import type { ModelObject } from '../results.js';
import type { DraftObject } from './draft-objects.js';
import type { Editor, InitialValues } from './editor.js';
import { toStoredElement } from './input-values.js';

/**
 * Identifies an object during `model.edit`: a `DraftObject` of this edit, a `ModelObject` from a query, or an xmi:id,
 * object name or URI fragment that was valid before the edit.
 */
export type ObjectRef = DraftObject | ModelObject | string;

/** Options of `ModelDraft.create`. */
export interface CreateOptions {
  /** The object's xmi:id or, in UML and USE, its name. The default name is the class name followed by a number. */
  readonly id?: string;
}

/** Options of `ModelDraft.link`. */
export interface LinkOptions extends CreateOptions {
  /**
   * For a link of a qualified association: the qualifier values, either keyed by qualifier name or as an array with the
   * qualifiers of the first association end first.
   */
  readonly qualifiers?: readonly unknown[] | Readonly<Record<string, unknown>>;
  /** If the link to create is an instance of an association class: its attribute values, by attribute name. */
  readonly values?: Readonly<Record<string, unknown>>;
}

/**
 * The mutable view of a model that `model.edit` passes to its callback. Each method throws an `OclError` for a change
 * that the metamodel does not allow.
 */
export class ModelDraft {
  readonly #editor: Editor;
  readonly #counts = new Map<Class, number>();

  /** @internal */
  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /**
   * Looks up an object.
   * @param object - The object, or its id, name or fragment.
   * @returns The draft object, whose properties are its features.
   */
  object(object: ObjectRef): DraftObject {
    return this.#editor.getProxy(this.#resolveObject(object));
  }

  /**
   * Lists the instances of a class and its subclasses.
   * @param className - The simple or qualified class name.
   * @returns The draft objects.
   */
  all(className: string): DraftObject[] {
    return this.#editor.session
      .getExtent(this.#getClass(className))
      .items.map((id) => this.#editor.getProxy(id as ObjectId));
  }

  /**
   * Creates an object. It is a root of the first document until it is added to a containment feature.
   * @param className - The simple or qualified class name.
   * @param values - Initial feature values, by feature name.
   * @returns The new draft object.
   */
  create(className: string, values?: Readonly<Record<string, unknown>>, { id }: CreateOptions = {}): DraftObject {
    const type = this.#getClass(className);
    if (getLinkClassAssociations(type).length > 0)
      throwOclError(`The objects of ${type.name} are links, so make them with link().`);
    const inputValues = this.#editor.convertInitialValues(type, values);
    return this.#initializeObject(
      this.#editor.draft.createObject(type, { label: this.#assertUnusedId(id) }),
      id,
      inputValues,
    );
  }

  /**
   * Destroys an object, its contents, and all links to any of them.
   * @param object - The object to destroy.
   */
  destroy(object: ObjectRef): void {
    const [{ draft }, id] = [this.#editor, this.#resolveObject(object)];
    if (draft.isHidden(id)) throwOclError('The metamodel cannot be edited.');
    draft.destroyObject(id);
    this.#editor.version++;
  }

  /**
   * Adds a value to a many-valued feature.
   * @param object - The owner of the feature.
   * @param feature - The feature name.
   * @param value - The value to add.
   * @param index - The position. The default is the end.
   */
  add(object: ObjectRef, feature: string, value: unknown, index?: number): void {
    if (index !== undefined && !(Number.isInteger(index) && index >= 0)) throwOclError(`${index} is no index.`);
    const id = this.#resolveObject(object);
    this.#editor.append(id, this.#editor.getFeature(id, feature), value, index);
  }

  /**
   * Removes a value from a feature.
   * @param object - The owner of the feature.
   * @param feature - The feature name.
   * @param value - The value to remove.
   * @returns Whether the value was present.
   */
  remove(object: ObjectRef, feature: string, value: unknown): boolean {
    const id = this.#resolveObject(object);
    return this.#editor.remove(id, this.#editor.getFeature(id, feature), value);
  }

  /**
   * Inserts a link of a UML association.
   * @param association - The association name.
   * @param objects - One object for each end.
   * @param options - Qualifier values, and the id and attributes of a link object.
   * @returns The link object of an association class, else `undefined`.
   */
  link(association: string, objects: readonly ObjectRef[], options: LinkOptions = {}): DraftObject | undefined {
    const [found, type] = this.#getAssociation(association);
    const link = this.#toLink(found, objects, options);
    const isObject = type !== undefined && !type.implicit;
    if (!isObject && (options.values || options.id))
      throwOclError(`${found.name} is no association class, so its links have no id or values.`);
    const inputValues = isObject ? this.#editor.convertInitialValues(type, options.values) : undefined;
    const object = insertLink(this.#editor.draft, found, link, { type, label: this.#assertUnusedId(options.id) });
    this.#editor.version++;
    return inputValues && this.#initializeObject(object!, options.id, inputValues);
  }

  /**
   * Deletes a link of a UML association.
   * @param association - The association name.
   * @param objects - One object for each end.
   * @param options - Qualifier values.
   * @returns Whether the link existed.
   */
  unlink(association: string, objects: readonly ObjectRef[], options: Pick<LinkOptions, 'qualifiers'> = {}): boolean {
    const [found] = this.#getAssociation(association);
    this.#editor.version++;
    return deleteLink(this.#editor.draft, found, this.#toLink(found, objects, options));
  }

  #resolveObject(object: ObjectRef): ObjectId {
    return this.#editor.findObjectId(object) ?? throwOclError('This is no object of the model, nor the name of one.');
  }

  #assertUnusedId(id: string | undefined): string | undefined {
    if (id === undefined) return undefined;
    if (typeof id !== 'string' || id === '') throwOclError('An id must be a text that is not empty.');
    return this.#isTaken(id) ? throwOclError(`There is an object '${id}' already.`) : id;
  }

  #isTaken(id: string): boolean {
    const { objectsByNewId, draft, base } = this.#editor;
    return [objectsByNewId.get(id) ?? [], findObjectsById(base.state, id)].flat().some((object) => draft.has(object));
  }

  /** Generates an unused name as USE does: `Person1`, `Person2` and so on. */
  #generateName(object: ObjectId): string {
    const type = this.#editor.getObjectClass(object);
    const { pages } = this.#editor.base.state.data;
    let count =
      this.#counts.get(type) ?? pages.reduce((sum, { classId, size }) => sum + (classId === type.id ? size : 0), 0);
    while (this.#isTaken(type.name + ++count));
    this.#counts.set(type, count);
    return type.name + count;
  }

  #initializeObject(object: ObjectId, id: string | undefined, values: InitialValues): DraftObject {
    const { draft, objectsByNewId } = this.#editor;
    if (id === undefined && draft.hasPlainName(object))
      draft.pages.setCell(SYSTEM.label, object, (id = this.#generateName(object)));
    if (id !== undefined) objectsByNewId.set(id, object);
    this.#editor.initialize(object, values);
    return this.#editor.getProxy(object);
  }

  #getClass(name: string): Class {
    const { metamodel } = this.#editor.draft;
    const classes = metamodel
      .findClassifiers(name.split('::').at(-1)!)
      .filter((candidate) => candidate.kind === 'class');
    const named = classes.filter((type) => `::${getQualifiedName(type)}`.endsWith(`::${name}`));
    const userClasses = named.filter((type) => !type.package.builtIn);
    const found = userClasses.length > 0 ? userClasses : named;
    if (found.length > 1) throwOclError(`'${name}' could mean ${found.map(getQualifiedName).join(' or ')}.`);
    return (
      found[0] ?? throwOclError(`There is no class '${name}'.${formatSuggestion(name, metamodel.getClassifierNames())}`)
    );
  }

  /** Finds an association by its name, or by the name of a subclass of its association class. */
  #getAssociation(name: string): [Association, Class | undefined] {
    const { metamodel } = this.#editor.draft;
    const found = metamodel.associations.find((candidate) => candidate.name === name);
    if (found) return [found, found.linkClass];
    const type = metamodel.findClassifiers(name).find((candidate) => candidate.kind === 'class');
    const [inherited] = type ? getLinkClassAssociations(type) : [];
    const hint = formatSuggestion(
      name,
      metamodel.associations.map((candidate) => candidate.name),
    );
    return inherited ? [inherited, type] : throwOclError(`There is no association '${name}'.${hint}`);
  }

  #toLink(association: Association, objects: readonly ObjectRef[], { qualifiers = [] }: LinkOptions): Link {
    const { name, ends } = association;
    const keys = getQualifiers(association);
    const inputValues = Array.isArray(qualifiers)
      ? qualifiers
      : keys.map((key) => (qualifiers as DraftObject)[key.name]);
    const assertCount = (parts: readonly { name: string }[], count: number, noun: string): void => {
      if (count !== parts.length)
        throwOclError(
          `A link of ${name} needs ${parts.length} ${noun} (${parts.map((part) => part.name).join(', ')}), not ${count}.`,
        );
    };
    assertCount(ends, objects.length, 'objects');
    assertCount(keys, Object.keys(qualifiers).length, 'qualifier values');
    return {
      objects: ends.map(
        (end, index) =>
          toStoredElement(this.object(objects[index]), (end.participant ?? end.feature)!, this.#editor) as ObjectId,
      ),
      qualifiers: keys.map((key, index) => toStoredElement(inputValues[index], key, this.#editor)),
    };
  }
}
