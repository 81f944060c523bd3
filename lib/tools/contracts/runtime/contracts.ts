import type { AnyFunction, Contracts } from './api.js';
import { createAssertions, type ClassContract } from './class-contract.js';
import type { JsClass } from './class-registry.js';
import { createDecorator } from './decorators.js';
import { SetupError } from './errors.js';
import { Monitor, setRulesEnabled } from './monitor.js';
import { checkObject, createConstraints, createQuery, initializeObject } from './on-demand-evaluation.js';
import { weaveClasses } from './weave.js';
import { Weaver } from './weaver.js';

/**
 * The version of the interface between generated modules and this runtime. Increment it on every incompatible change.
 */
export const MODULE_FORMAT = 6;

interface ModuleDefinitions {
  readonly classes: readonly ClassContract[];
  readonly queries: readonly (readonly [name: string, owner: JsClass, compute: AnyFunction])[];
}

/**
 * Creates the exports of a generated module.
 * @param format - The `MODULE_FORMAT` that the module was generated for.
 * @param defineModule - The body of the module. It is a function so that JavaScript engines can treat its bindings as
 * constants.
 * @returns The exports of the module.
 * @throws `SetupError` if `format` differs from `MODULE_FORMAT`.
 */
export function createContracts(format: number, defineModule: (monitor: Monitor) => ModuleDefinitions): Contracts {
  if (format !== MODULE_FORMAT) {
    throw new SetupError('Another version of oclkit has written these contracts. Run `oclkit compile` again.');
  }
  const monitor = new Monitor();
  const { classes, queries } = defineModule(monitor);
  const contracts = new Map(classes.map((contract) => [contract.type, contract]));
  const weaver = new Weaver(monitor, contracts);
  return {
    check: (name, object, options) => checkObject(monitor, contracts, name, object, options),
    constraints: createConstraints(monitor),
    queries: Object.fromEntries(queries.map(([name, owner, compute]) => [name, createQuery(monitor, owner, compute)])),
    initialize: (name, object) => initializeObject(monitor, contracts, name, object),
    assertions: Object.fromEntries(classes.map((contract) => [contract.type.name, createAssertions(contract)])),
    contract: createDecorator(weaver),
    weave: (namespace, options) => weaveClasses(weaver, namespace, options),
    enable: (selection) => setRulesEnabled(monitor, true, selection),
    disable: (selection) => setRulesEnabled(monitor, false, selection),
    configure: (settings) => monitor.configure(settings),
  };
}
