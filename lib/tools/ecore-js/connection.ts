import { findObject, findObjectsById } from '../../../metamodel/identity/object-names.js';
import { isSameLineage } from '../../../metamodel/state/lineage.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { findCounterpart } from '../../engine/state-matching/alignment.js';
import type { Finding, Report, StructuralFault, Violation } from '../../engine/validation/report.js';
import { describeObject } from '../../engine/validation/validated-objects.js';
import type { Input } from '../../io/formats/load-workspace.js';
import type { Evaluation } from '../../model/evaluate.js';
import type { IncrementalChecker, IncrementalOptions } from '../../model/incremental-checker.js';
import { load, type LoadOptions } from '../../model/load.js';
import { createModel, type Model, type EvaluateOptions } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { ModelObject } from '../../model/results.js';
import { EObjectIdMap } from './eobject-id-map.js';
import { collectSubtrees, getRoots, isEList, isEObject, isPackage, type EObject } from './eobjects.js';
import { writePackages, type SerializedPackages } from './package-writer.js';
import { StateSynchronizer } from './synchronizer.js';

/** Options of `connect`. */
export interface ConnectOptions extends LoadOptions, IncrementalOptions {
  /** The files in OCL's "Complete OCL" syntax that hold the constraints, each as a path or as `{ name, text }`. */
  readonly rules?: readonly Input[];
}

/**
 * A validation finding (an invariant violation, or a structural error such as a wrong multiplicity) plus the EObject
 * that it is about. `eObject` is absent only if several objects share the reported ID.
 */
type Located<T> = T & { readonly eObject?: EObject };

/** A validation report in which each violation and structural error also has the ecore.js object that it is about. */
export interface EcoreReport extends Report {
  readonly violations: readonly Located<Violation>[];
  readonly structural: readonly Located<StructuralFault>[];
}

/**
 * An XMI file without objects, passed to `load` along with the .ecore files. Given only .ecore files, `load` would
 * treat them as the data to validate (instances of Ecore) rather than as the metamodel.
 */
const NO_OBJECTS = { name: 'ecore.js.xmi', text: '<xmi:XMI xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"/>' };

/**
 * Reads the packages and objects of an ecore.js ResourceSet, and tracks later changes to its objects.
 * @param resourceSet - The ResourceSet.
 * @param options - Complete OCL documents, and load and check options.
 * @returns The connection.
 * @throws OclError if `resourceSet` is not a ResourceSet or a file cannot be read.
 */
export async function connect(resourceSet: EObject, options: ConnectOptions = {}): Promise<Connection> {
  const roots = getRoots(resourceSet);
  const objects = collectSubtrees(roots.filter((root) => !isPackage(root)));
  const needed = new Set([...roots.filter(isPackage), ...[...objects].map(({ eClass }) => eClass)]);
  const loadPackages = ({ texts }: SerializedPackages): Promise<Model> =>
    load([...texts, ...(options.rules ?? []), NO_OBJECTS], options);
  let serializedPackages = writePackages(needed);
  let emptyModel = await loadPackages(serializedPackages);
  // If an OCL document in `options.rules` imports the file of a package that the ResourceSet also holds, the package
  // was loaded twice. Load again with the ResourceSet's package under that file's name, so that the import resolves to
  // it.
  const copies = findDuplicatePackageFiles(emptyModel, serializedPackages);
  if (copies.size > 0) emptyModel = await loadPackages((serializedPackages = writePackages(needed, copies)));
  return new Connection(
    resourceSet,
    emptyModel,
    new EObjectIdMap(getCore(emptyModel).state, serializedPackages.elements),
    options,
  );
}

/**
 * Finds packages that were loaded twice: once from the ecore.js ResourceSet, and once from another file, such as one
 * that an OCL document imports. Maps the nsURI of each to the name of that other file.
 */
function findDuplicatePackageFiles(model: Model, { texts, elements }: SerializedPackages): Map<unknown, string> {
  const { state } = getCore(model);
  const uris = new Set([...elements.values()].filter(isPackage).map((candidate) => candidate.get('nsURI')));
  const files = state.metamodel.packages.flatMap(({ uri, location }) =>
    location && uris.has(uri) ? [[uri, location.source.name] as const] : [],
  );
  return new Map(files.filter(([, file]) => !texts.some(({ name }) => name === file)));
}

function findReportedObject(state: State, { object, label, file = '' }: Finding): ObjectId | undefined {
  const fragment = object.slice(file.length + 1);
  const candidates = fragment.startsWith('/') ? [findObject(state, object)] : findObjectsById(state, fragment);
  const matches = candidates.filter(
    (candidate) => state.getDocument(candidate).name === file && describeObject(state, candidate) === label,
  );
  return matches.length === 1 ? matches[0] : undefined;
}

/**
 * Returns a copy of `value` in which each EObject or `ModelObject`, also inside arrays, Sets, Maps and plain objects,
 * is replaced by the result of `replace`.
 */
function replaceObjects(value: unknown, replace: (part: unknown) => unknown): unknown {
  const replaceInPart = (part: unknown): unknown => replaceObjects(part, replace);
  if (isEObject(value) || value instanceof ModelObject) return replace(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(replaceInPart);
  if (isEList(value)) return replaceInPart(value.array());
  if (value instanceof Set) return new Set([...value].map(replaceInPart));
  if (value instanceof Map)
    return new Map([...value].map(([key, entryValue]) => [replaceInPart(key), replaceInPart(entryValue)]));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, replaceInPart(part)]));
}

/** OCL validation and queries on the live objects of an ecore.js ResourceSet. */
export class Connection {
  readonly #idMap: EObjectIdMap;
  readonly #options: IncrementalOptions;
  #mirror: StateSynchronizer | undefined;
  #model: Model;
  #checker: IncrementalChecker | undefined;

  /** @internal */
  constructor(resourceSet: EObject, emptyModel: Model, idMap: EObjectIdMap, { limit, explain }: IncrementalOptions) {
    this.#idMap = idMap;
    this.#options = { limit, explain };
    this.#model = emptyModel;
    this.#mirror = new StateSynchronizer(resourceSet, idMap, getCore(emptyModel).state);
    void this.model;
  }

  /** An immutable snapshot of the current objects. */
  get model(): Model {
    if (!this.#mirror) return this.#model;
    const { engine, workspace, loadMs } = getCore(this.#model);
    const state = this.#mirror.sync();
    const errors = [...this.#mirror.problems.values()].flat();
    if (state === workspace.state && errors.length + workspace.problems.errors.length === 0) return this.#model;
    return (this.#model = createModel(
      engine,
      { ...workspace, state, problems: { ...workspace.problems, errors } },
      loadMs,
    ));
  }

  /**
   * Validates the current objects. Calls after the first are incremental.
   * @returns The report.
   */
  validate(): EcoreReport {
    const { model } = this;
    const report = this.#checker?.update(model) ?? (this.#checker = model.incremental(this.#options)).report;
    const findEObject = this.#idMap.createSnapshotLookup();
    const attachEObject = <T extends Finding>(finding: T): Located<T> => {
      const object = findReportedObject(getCore(model).state, finding);
      return Object.defineProperty({ ...finding }, 'eObject', {
        value: object === undefined ? object : findEObject(object),
      });
    };
    const lists = {
      get violations() {
        return report.violations.map(attachEObject);
      },
      get structural() {
        return report.structural.map(attachEObject);
      },
    };
    return Object.defineProperties(
      {},
      { ...Object.getOwnPropertyDescriptors(report), ...Object.getOwnPropertyDescriptors(lists) },
    ) as EcoreReport;
  }

  /**
   * Like `model.evaluate`, but objects are passed and returned as EObjects.
   * @param expression - The OCL text.
   * @param options - `self`, variables and the timeout.
   * @returns The value and its type.
   * @throws OclError if a value in the ResourceSet does not conform to the metamodel.
   */
  evaluate(
    expression: string,
    options: Omit<EvaluateOptions, 'self'> & { readonly self?: EObject | string } = {},
  ): Omit<Evaluation, 'value'> & { readonly value: unknown } {
    const { model } = this;
    if (model.errors.length > 0) throw new OclError(...model.errors);
    const toModelObject = (part: unknown): unknown => {
      if (!isEObject(part)) return part;
      const id = this.#idMap.findId(part);
      if (id === undefined) throw new OclError({ message: 'This EObject is in no resource of the set.' });
      return new ModelObject(getCore(model).state, id);
    };
    const [self, variables] = replaceObjects([options.self, options.variables], toModelObject) as [
      ModelObject,
      EvaluateOptions['variables'],
    ];
    const evaluation = model.evaluate(expression, { ...options, self, variables });
    return Object.assign(evaluation, {
      value: replaceObjects(evaluation.value, (part) => this.eObjectOf(part as ModelObject) ?? part),
    });
  }

  /**
   * Finds the EObject of an object of `model`.
   * @param object - An object that a query on `model` returned.
   * @returns The EObject, or `undefined` if it has since been removed from the resources.
   */
  eObjectOf(object: ModelObject): EObject | undefined {
    const { state, id } = ModelObject.locate(object);
    return isSameLineage(state, getCore(this.#model).state) &&
      findCounterpart(state, id, getCore(this.#model).state) === id
      ? this.#idMap.findEObject(id)
      : undefined;
  }

  /**
   * Stops listening for changes to the ecore.js objects. The `model` property remains usable, as a snapshot of the
   * objects at the time of this call.
   */
  disconnect(): void {
    void this.model;
    this.#idMap.stopWatching();
    this.#mirror = undefined;
  }
}
