import { getCore } from '../../model/model-core.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import type { Model } from '../../model/model.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { isXmiSerializable } from './instances/roles.js';
import { parseIntegerOption } from './integer-option.js';
import { createRandom } from './random.js';
import { generateValidInstance } from './valid-instance.js';

/** The options of `generateInstance`. */
export interface InstanceOptions {
  /** The number of objects to generate. Default: 100. */
  readonly objects?: number;
  /** The random seed. Equal seeds produce identical text. Default: 1. */
  readonly seed?: number;
}

/** The result of `generateInstance`. It can be passed directly to `load` as an input. */
export interface GeneratedInstance {
  /** The file name: `generated.xmi` for an Ecore metamodel, and `generated.soil` for a UML or USE model. */
  readonly name: string;
  /**
   * The number of generated objects. If it is less than `InstanceOptions.objects`, `warnings` reports the shortfall.
   */
  readonly objects: number;
  /** Reports classes that have no objects, and a shortfall in the object count. */
  readonly warnings: readonly string[];
  /** The generated instance as one string of XMI or SOIL, built on first access. */
  readonly text: string;
  /**
   * Streams the text.
   *
   * @returns The text as lazily generated chunks.
   */
  chunks(): Iterable<string>;
}

/**
 * Generates a random, structurally valid instance of a model. The instance need not satisfy the invariants.
 *
 * @param model - The model whose classes are instantiated.
 * @param options - The object count and the random seed.
 * @returns The instance as XMI or as a SOIL script, with any warnings.
 * @throws OclError if an option is invalid or no class can be instantiated.
 */
export function generateInstance(model: Model, options: InstanceOptions = {}): GeneratedInstance {
  const requestedCount = parseIntegerOption('objects', options.objects ?? 100, LIMITS.generatedObjects);
  const isXmi = isXmiSerializable(getCore(model).engine.registry.metamodel);
  const { objectCount, exclusionReasons, chunks } = generateValidInstance(
    getCore(model).engine,
    isXmi,
    requestedCount,
    createRandom(options.seed),
  );
  const warnings = [...exclusionReasons].map(([type, reason]) => `${type.name} has no objects: ${reason}.`);
  if (objectCount === 0 && requestedCount > 0)
    throwOclError(`No object can be made.\n${warnings.join('\n') || 'The files hold no concrete class.'}`);
  if (objectCount < requestedCount)
    warnings.push(
      `There are ${objectCount} objects, not ${requestedCount}: each further one requires too many others.`,
    );
  let text: string | undefined;
  return {
    name: isXmi ? 'generated.xmi' : 'generated.soil',
    objects: objectCount,
    warnings,
    chunks,
    get text() {
      return (text ??= [...chunks()].join(''));
    },
  };
}
