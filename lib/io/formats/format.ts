import type { Package } from '../../../metamodel/elements.js';
import type { Source } from '../../../metamodel/support/source.js';
import type { EcoreParser } from '../loading/ecore-catalog.js';
import type { FileProbe } from '../loading/file-probe.js';
import type { InputFile } from '../loading/input-file.js';
import type { InstanceLoader, InstanceParser } from '../loading/instance-loader.js';
import type { MetamodelLoader } from '../loading/metamodel-loader.js';
import type { LoadedOcl, PackageImporter } from '../loading/ocl-loader.js';
import type { LoadContext, Workspace } from '../loading/workspace.js';
import type { OutputTarget } from '../serialization/output-target.js';
import type { Script } from '../use/script-syntax.js';

/** A file format. To support another one, add a record to `FORMATS` in registry.ts. */
export interface Format {
  /**
   * Lower-case file extensions, such as `.ecore`. They determine which files of an input directory are loaded, and
   * which format an output path is written in.
   */
  readonly extensions: readonly string[];
  /**
   * Only for a format whose extension is also used by non-model files, such as `.json`: returns the nsURI of the class
   * of the file's first object. Such a file in an input directory is loaded only if it belongs to a loaded metamodel.
   */
  readonly findNamespace?: (probe: FileProbe) => string | undefined;
  /** What a file contains: classes, objects, possibly both (`mixed`), or constraints and transformation rules. */
  readonly role: 'metamodel' | 'instance' | 'mixed' | 'rules';
  /**
   * True for an XML-based format. `detectFormat` tries these after all others, so that it need not parse a non-XML file
   * as XML.
   */
  readonly isXml?: boolean;
  /** Returns whether the file is in this format. */
  detect(probe: FileProbe): boolean;
  /**
   * Loads `files`, which may be empty, into `job`. If several formats share one `read` function, it is called once with
   * all their files, so that these can reference each other. The function may return a promise only during a
   * workspace's first load (`job.isInitial`).
   */
  readonly read: (files: readonly InputFile[], job: LoadJob) => void | Promise<void>;
  /**
   * Serializes `workspace` in this format, as chunks of text. Throws an `OclError` that names any content that the
   * format cannot represent.
   */
  readonly write?: (workspace: Workspace, output: OutputTarget) => Iterable<string>;
  /**
   * Only for a format that stores Ecore metamodels, such as OCLinEcore: parses a file to the XML tree of the equivalent
   * .ecore file. Such a format's `read` must be `readEcoreFiles`.
   */
  readonly parseEcore?: EcoreParser;
  /**
   * Only for OCLinEcore and Emfatic: matches string literals and comments. `findUnsavedComment` uses it to warn about
   * comments that conversion to another format would lose.
   */
  readonly commentPattern?: RegExp;
  /**
   * Only for a non-XMI format that stores instances of Ecore metamodels, such as JSON: its streaming parser. Such a
   * format's `read` must be `readInstanceFiles`.
   */
  readonly parseInstance?: InstanceParser;
  /**
   * Returns the packages of `file` for an OCL `import` statement, loading the file if necessary. Formats that store
   * Ecore metamodels (those with `parseEcore`) do not define `importPackages`, because `MetamodelLoader` resolves
   * imports of their files.
   */
  readonly importPackages?: (file: InputFile, job: LoadJob) => readonly Package[];
}

/**
 * The mutable state of one load of a set of input files: the loaders and the results so far. It is passed to the `read`
 * function of each format.
 */
export interface LoadJob extends LoadContext {
  /**
   * True for the load that creates a workspace. False for a later load of other instance files against the same
   * metamodel, which must be synchronous.
   */
  readonly isInitial: boolean;
  /** When the load started, in milliseconds since the epoch. */
  readonly startTime: number;
  readonly metamodelLoader: MetamodelLoader;
  readonly instanceLoader: InstanceLoader;
  readonly resolvePackages: PackageImporter;
  detectFormat(file: InputFile): Format;
  /** The OCL dialect: the `dialect` option, or else the one that an input implies, such as `use` for a .use file. */
  dialect: Workspace['dialect'] | undefined;
  ocl: LoadedOcl;
  readonly scripts: Script[];
  readonly henshinSources: Source[];
}
