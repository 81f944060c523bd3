import type { Package } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { StateBuilder } from '../../../metamodel/state/builder.js';
import type { State } from '../../../metamodel/state/state.js';
import type { ProblemCollector } from '../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import type { Import, OclDocument } from '../../ocl/syntax/syntax-tree.js';
import type { Script } from '../use/script-syntax.js';
import type { EditorHooks, FileLocator } from './file-locator.js';
import type { Input } from './input-file.js';

export interface LoadOptions {
  /**
   * The OCL dialect. Defaults to `use` if the metamodel is a .use file, to `classic` for OCL in an EAnnotation whose
   * `source` URI ends in `/OCL/LPG`, and to `standard` otherwise.
   */
  readonly dialect?: 'standard' | 'use' | 'classic';
  /** Maps URIs or URI prefixes to the paths of files or directories. */
  readonly map?: Readonly<Record<string, string>>;
  /** A directory in which loaded instances are cached, so that later loads of the same files need not parse them. */
  readonly cache?: string;
  /**
   * Whether the elements of UML files (classes, properties and so on) are also loaded as instances of the UML
   * metamodel, the built-in package `uml`, so that OCL can query them. Defaults to true, unless the inputs include
   * instances and neither a profile nor the OMG's UML.xmi supplies constraints on UML elements.
   */
  readonly umlElements?: boolean;
  /** Called as instance documents are read. `bytesTotal` grows when a referenced document is discovered. */
  readonly onProgress?: (bytesRead: number, bytesTotal: number) => void;
  /** @internal */
  readonly editor?: EditorHooks;
}

/** The context shared by the readers of all formats while one state is loaded. */
export interface LoadContext {
  readonly builder: StateBuilder;
  readonly locator: FileLocator;
  readonly options: LoadOptions;
  readonly problems: ProblemCollector;
  readonly recoverableErrors: Problem[];
}

/** The contents of a set of loaded files, before any OCL is type-checked. */
export interface Workspace {
  readonly metamodel: Metamodel;
  readonly state: State;
  /** The state before any edits. Set only once the workspace has been edited. */
  readonly loadedState?: State;
  /** Whether written XMI names the files of its metamodels in `xsi:schemaLocation`, even if the input did not. */
  readonly writesSchemaLocation?: boolean;
  readonly oclDocuments: readonly OclDocument[];
  /** The packages that each import of an OCL document makes visible. */
  readonly importedPackages: ReadonlyMap<Import, readonly Package[]>;
  /**
   * For each top-level package of an OCLinEcore file, the packages that the file imports, keyed by alias: `lib` in
   * `import lib : 'library.ecore'`.
   */
  readonly packageAliases: ReadonlyMap<Package, ReadonlyMap<string, Package>>;
  /**
   * The built-in Ecore package. If a user-defined type and an Ecore type have the same name, the name normally resolves
   * to the user's type. It resolves to the Ecore type if `metamodelsAreData` is true, which means that the .ecore files
   * are themselves the model being queried.
   */
  readonly ecore?: Package;
  readonly metamodelsAreData: boolean;
  readonly dialect: 'standard' | 'use' | 'classic';
  /**
   * Whether `dialect` applies even to OCL in an EAnnotation whose `source` URI selects another dialect, as
   * `.../OCL/LPG` selects `classic`.
   */
  readonly isDialectForced: boolean;
  /** The errors and warnings of the load. After an error, some input is unread and the state may be incomplete. */
  readonly problems: ProblemCollector;
  /**
   * Errors in metamodels and OCL documents that leave the rest of the input usable, such as an unresolved import. They
   * are reported as errors when the model is validated, and as warnings when it is only queried.
   */
  readonly recoverableErrors: readonly Problem[];
  /** USE scripts. They are run on the state later, once OCL can be evaluated. */
  readonly scripts: readonly Script[];
  /** Henshin files, not yet parsed. */
  readonly henshinSources: readonly Source[];
  /**
   * Loads the Ecore input files again as a model, and returns a state whose objects are their EPackages, EClasses and
   * other elements.
   */
  loadMetamodelState(): State;
  /** Returns a workspace with the same metamodel and OCL, whose state and `problems` come only from `inputs`. */
  loadInstances(inputs: readonly Input[], options?: LoadOptions): Workspace;
}
