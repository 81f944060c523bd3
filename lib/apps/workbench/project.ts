// The data that the page sends to the worker that holds the model. It suffices to restore the model in a new worker.
import type { LoadOptions } from '../../model/load.js';

/** The content of the `model.json` served with the page: the files to open at startup. */
export interface Manifest {
  /** The `file:` URI against which the names of the files are resolved. */
  readonly folder?: string;
  readonly files: readonly { readonly name: string; readonly url: string; readonly referenced?: boolean }[];
  readonly options?: Pick<LoadOptions, 'dialect' | 'map' | 'ruleLevels'>;
}

export interface ProjectFile {
  /** The path, relative to the project's `folder`. */
  readonly name: string;
  readonly content: Blob;
  /** Whether the file is loaded only if another file refers to it. */
  readonly referenced?: boolean;
  /** Whether the directory of the file is unknown, so that references to it are resolved by file name. */
  readonly lacksDirectory?: boolean;
  /** The URL from which the content was fetched. A reload of the page fetches it again. */
  readonly url?: string;
}

export interface Project extends Omit<Manifest, 'files'> {
  readonly files: readonly ProjectFile[];
  /** The temporal property that the workbench shows at startup, in cOCL (OCL with CTL operators). */
  readonly property?: string;
}

/** Files to add to a project and to remove from it, in one transaction. */
export interface ProjectChange {
  readonly addedFiles?: readonly ProjectFile[];
  /**
   * The names of the directories that the user opened. An entry of `addedFiles` inside one of them is added only if it
   * is a model file.
   */
  readonly directories?: readonly string[];
  readonly removedName?: string;
}

/** Identifies one feature of one object. */
export interface SlotRef<ObjectRef = number> {
  readonly object: ObjectRef;
  readonly feature: string;
}

/** An argument of an operation call: an OCL expression, or an object. */
export type Argument<ObjectRef = number> = string | { readonly object: ObjectRef };

/**
 * A change to the model. The type parameters are how it identifies objects and classes; the default, `number`, means by
 * their ids in the loaded model.
 */
export type Edit<ObjectRef = number, ClassRef = number> =
  | (SlotRef<ObjectRef> & { readonly kind: 'set'; readonly text: string | null })
  | (SlotRef<ObjectRef> & { readonly kind: 'link' | 'unlink'; readonly target: ObjectRef })
  // Removes a dangling reference, or a value that failed to load. `text` is its text in the file.
  | (SlotRef<ObjectRef> & { readonly kind: 'discard'; readonly text: string })
  | { readonly kind: 'create'; readonly classId: ClassRef; readonly into?: SlotRef<ObjectRef> }
  | {
      readonly kind: 'createLink';
      /**
       * The class of the object that represents the link: an association class, or the class that oclkit synthesizes
       * for an n-ary or qualified association.
       */
      readonly classId: ClassRef;
      /** The objects that the new link connects, one for each association end. */
      readonly participants: readonly ObjectRef[];
      /** The text of each qualifier's input field. */
      readonly qualifiers: readonly (string | null)[];
    }
  | { readonly kind: 'destroy'; readonly object: ObjectRef }
  | {
      readonly kind: 'call';
      readonly object: ObjectRef;
      readonly operation: string;
      readonly args: readonly Argument<ObjectRef>[];
    };

/** Identifies an object by class, name and line, since its numeric id changes when files are added or removed. */
export interface ObjectKey {
  /** The object's id when this `ObjectKey` was created. A lookup of the key tries the object with this id first. */
  readonly id: number;
  readonly classKey: string;
  readonly name: string;
  readonly line?: number;
}

/**
 * An edit in the form in which it is stored and replayed after a reload. Instead of numeric ids, it refers to an object
 * by an `ObjectKey`, and to a class by the string `nsURI#qualifiedName`.
 */
export interface EditRecord {
  readonly edit: Edit<ObjectKey, string>;
  /** The names of the files that contain the objects which the edit refers to or creates. */
  readonly fileNames: readonly string[];
}

export interface ProjectState {
  readonly project: Project;
  /** The texts from the OCL editor that the loaded model uses instead of the files' contents, by document name. */
  readonly documents: ReadonlyMap<string, string>;
  /**
   * The texts in the OCL editor that the loaded model does not use yet, by document name. A text is here if the user
   * has just entered it, or if loading it would make one of the model `edits` fail.
   */
  readonly drafts: ReadonlyMap<string, string>;
  readonly edits: readonly EditRecord[];
}

export function createProjectState(project: Project): ProjectState {
  return { project, documents: new Map(), drafts: new Map(), edits: [] };
}

/** Returns the text that the editor shows for each edited OCL document, by name. */
export function getTypedTexts({ documents, drafts }: ProjectState): Map<string, string> {
  return new Map([...documents, ...drafts]);
}

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
