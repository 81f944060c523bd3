import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { findUsedExports } from '../../ocl/codegen/compilation-unit.js';
import { Code, js } from '../../ocl/stdlib/code.js';
import { formatCode, stripCommentsAndStrings } from './code-formatting.js';
import { ContractWriter } from './contract-writer.js';
import * as runtime from './runtime-namespace.js';
import type { Contracts } from './runtime/api.js';
import { emitTypeDeclarations } from './type-declarations.js';

/** The source text of a generated contract module. */
export interface ContractModule {
  /** The source of an ES module that imports `oclkit/runtime`. */
  readonly code: string;
  /** The TypeScript declarations of the module, for a `.d.mts` or `.d.ts` file next to it. */
  readonly declarations: string;
  /** One warning for each rule that was omitted because it is not written in OCL. */
  readonly warnings: readonly Problem[];
}

const GENERATED_HEADER =
  '// Written by `oclkit compile`. To change it, change the model or its OCL and compile again.\n';
const EXPORT_NAMES = 'check, constraints, queries, initialize, assertions, contract, weave, enable, disable, configure';

/**
 * Compiles the constraints of `model`. Throws an `OclError` if the model or any constraint has an error, because
 * skipping that constraint would let invalid objects pass the checks.
 */
function createContractWriter(model: Model): ContractWriter {
  const { registry } = getCore(model).engine;
  const errors = [...model.errors, ...registry.collectErrors()];
  if (errors.length > 0) throw new OclError(...errors);
  return new ContractWriter(registry);
}

function findUsedHelpers({ source }: ContractWriter): string[] {
  const strippedSource = stripCommentsAndStrings(source).replace(/(?<!\.)\.[a-zA-Z]\w*/g, '');
  return findUsedExports(strippedSource, runtime).sort();
}

/**
 * Generates the source text of an ES module that checks the rules of a model on JavaScript objects.
 * @param model - The metamodel and OCL rules to compile.
 * @returns The module source, its TypeScript declarations, and warnings.
 * @throws `OclError` if the model or a rule has an error, or if a rule cannot be evaluated on plain JavaScript objects,
 * as when it calls `eClass()`.
 */
export function contractModule(model: Model): ContractModule {
  const writer = createContractWriter(model);
  const helpers = findUsedHelpers(writer).join(', ');
  const importList = helpers.length < 80 ? ` ${helpers} ` : `\n${helpers.replace(/(.{80,}?,) /g, '$1\n')},\n`;
  const code = [
    GENERATED_HEADER + formatCode(js`import {${new Code(importList)}} from 'oclkit/runtime';`),
    "export { ContractViolation, SetupError } from 'oclkit/runtime';",
    `export const { ${EXPORT_NAMES} } = ${writer.source};\n`,
  ];
  const warnings = getCore(model).engine.registry.unchecked.map(({ name, reason, location }) =>
    createProblem(location, `${name} is left out, as ${reason}.`),
  );
  return { code: code.join('\n\n'), declarations: GENERATED_HEADER + emitTypeDeclarations(writer), warnings };
}

/**
 * Compiles the rules of a model in memory. Unlike a generated module, this requires `new Function`.
 * @param model - The metamodel and OCL rules to compile.
 * @returns The exports that the module from `contractModule` would have.
 * @throws `OclError` if the model or a rule has an error, or if a rule cannot be evaluated on plain JavaScript objects,
 * as when it calls `eClass()`.
 */
export function compileContracts(model: Model): Contracts {
  const writer = createContractWriter(model);
  const helpers = findUsedHelpers(writer);
  const moduleFactory = new Function(...helpers, `'use strict';\nreturn ${writer.source};`);
  return moduleFactory(...helpers.map((name) => runtime[name as keyof typeof runtime])) as Contracts;
}
