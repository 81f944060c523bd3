import type { Problem } from '../../metamodel/support/ocl-error.js';
import { collectConstraints } from '../engine/constraints/collect-constraints.js';
import type { ConstraintRegistry } from '../engine/constraints/constraint-registry.js';
import { Program, type FunctionDefinition } from '../engine/evaluation/program.js';
import { collectBodyErrors } from '../engine/soil/body-type-checker.js';
import { applyRuleLevels, type RuleLevels } from '../engine/validation/rule-levels.js';
import { getWellTypedInvariants } from '../engine/validation/validate.js';
import type { Workspace } from '../io/loading/workspace.js';
import { COLUMN_ACCESS } from '../ocl/codegen/column-access.js';
import { findRoutinesUsedOnce } from '../ocl/optimizer/inlining.js';
import { computeOnce } from '../ocl/type-checker/routines.js';
import { definePlugins } from './plugins/define-plugins.js';
import type { Plugin } from './plugins/plugin.js';

/** The data that all states of one model share: the metamodel, its constraints, and their compiled code. */
export interface Engine {
  readonly registry: ConstraintRegistry;
  readonly program: Program;
  readonly plugins: readonly Plugin[];
  readonly ruleLevels?: RuleLevels;
  /** A cache of recent queries, keyed by their text and the types of their variables. */
  readonly queries: Map<string, PreparedQuery>;
  /** The timeout in milliseconds for each evaluation during loading. */
  readonly loadTimeout?: number;
}

export function createEngine(
  workspace: Workspace,
  planner = true,
  plugins: readonly Plugin[] = [],
  ruleLevels?: RuleLevels,
): Engine {
  const registry = collectConstraints(workspace, (declarations) => definePlugins(declarations, plugins));
  registry.collectBodyErrors = (source) => collectBodyErrors(registry, source);
  if (ruleLevels) applyRuleLevels(registry, ruleLevels);
  const getSingleUseRoutines = computeOnce(() =>
    findRoutinesUsedOnce(getWellTypedInvariants(registry).map((rule) => rule.getTypedBody().condition)),
  );
  const program = new Program({ access: COLUMN_ACCESS, dialect: registry.dialect, planner, getSingleUseRoutines });
  return { registry, program, plugins, ruleLevels, queries: new Map() };
}

export interface PreparedQuery {
  readonly definition: FunctionDefinition;
  readonly type: string;
  readonly warnings: readonly Problem[];
}
