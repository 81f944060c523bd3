// The types for authors of plugins.

/**
 * A read-only view of an object. It has a property for each feature: an array if the feature is many-valued, and
 * otherwise one value or null. An enumeration literal is its name. Views of the same object are identical (`===`).
 */
export interface PluginObject {
  /** The name of the object's class. */
  readonly $type: string;
  /** The object that contains this object, or null for a root. */
  readonly $container: PluginObject | null;
  /** The file that contains the object. */
  readonly $file: string;
  /** The object's line in its file, if known. */
  readonly $line: number | undefined;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- The metamodel is known only at run time.
  readonly [feature: string]: any;
}

/**
 * Computes a feature or an operation. It must be synchronous and pure: its result is cached, and it may be called
 * several times or not at all.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The metamodel declares the types of the parameters.
export type PluginFunction = (self: PluginObject, ...parameters: any[]) => unknown;

/** JavaScript implementations of derived features and operations. */
export interface Plugin {
  /** The name of the plugin in messages. The command line uses the path of its file. */
  readonly name?: string;
  /** The derived features, by `Class::feature`. */
  readonly features?: Readonly<Record<string, PluginFunction>>;
  /** The operations, by `Class::operation`. */
  readonly operations?: Readonly<Record<string, PluginFunction>>;
}
