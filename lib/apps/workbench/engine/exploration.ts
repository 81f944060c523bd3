import type { Class } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import {
  explore,
  type Exploration,
  type ExplorationReport,
  type ExploreOptions,
  type Step,
} from '../../../tools/model-checker/explore.js';
import type { Diagram } from '../diagrams/diagram.js';
import { buildObjectDiagram } from '../diagrams/object-diagram.js';
import { buildStateSpaceDiagram } from '../diagrams/state-space-diagram.js';
import { buildStepDiagram } from '../diagrams/step-diagram.js';
import { TraceNames } from '../trace-names.js';

/**
 * A state space with up to this many states is explored completely, even if the property is decided earlier, so that
 * its diagram and counts are complete.
 */
const FULL_EXPLORATION_LIMIT = 10_000;
/** The maximum number of states to explore. It is lower than on the command line: a browser tab has less memory. */
const MAX_STATES = 1_000_000;

export interface ExplorationRequest {
  /** The temporal property to check, in cOCL (OCL with CTL operators), or blank to explore without one. */
  readonly property: string;
  /** The names of the transition rules that generate the state space. */
  readonly rules: readonly string[];
  /** The values to try for input parameters, as `NAME=VALUES` entries (`Integer=0..3`) separated by semicolons. */
  readonly scope: string;
}

export interface ExplorationSummary {
  readonly report: ExplorationReport & Pick<Exploration, 'warnings'>;
  readonly space: Diagram;
}

/** Explores a small state space completely, and a large one only as far as needed to decide `request.property`. */
export async function exploreStateSpace(
  model: Model,
  { property, rules, scope }: ExplorationRequest,
  onProgress: ExploreOptions['onProgress'],
): Promise<ExploredSpace> {
  const options = { properties: property.trim() ? [property] : [], rules, scope: parseScope(scope), onProgress };
  try {
    const full = await explore(model, { ...options, full: true, maxStates: FULL_EXPLORATION_LIMIT });
    const isConclusive = !full.limit || (property.trim() ? full.properties[0].cause : full.failure) !== undefined;
    return new ExploredSpace(model, isConclusive ? full : await explore(model, { ...options, maxStates: MAX_STATES }));
  } catch (error) {
    throw error instanceof OclError ? new OclError(...error.problems.map(replaceOptionNames)) : error;
  }
}

function parseScope(text: string): Record<string, string> {
  const entries = text.split(';').filter((entry) => entry.trim());
  return Object.fromEntries(
    entries.map((entry) => {
      const [, name, values] = /^\s*([^=\s][^=]*)=(.*)$/s.exec(entry) ?? [];
      if (name) return [name.trim(), values.trim()];
      throw new OclError({ message: `The scope entry '${entry.trim()}' must be NAME=VALUES, as in Integer=0..3.` });
    }),
  );
}

/** Replaces the CLI options `--scope` and `--rule` in the message of `problem` by the names of the page's fields. */
function replaceOptionNames(problem: Problem): Problem {
  const message = problem.message.replace('with --scope', 'in Scope, as').replace('with --rule', 'under Rules');
  return { ...problem, message };
}

/** The result of a state space exploration. Its traces and its diagrams name each object in the same way. */
export class ExploredSpace {
  private readonly names: TraceNames;

  constructor(
    private readonly initialModel: Model,
    private readonly exploration: Exploration,
  ) {
    this.names = new TraceNames(getCore(initialModel).state);
  }

  buildSummary(): ExplorationSummary {
    const { exploration, names } = this;
    const properties = exploration.properties.map((result) => ({
      ...result,
      cause: result.cause && names.renameCause(result.cause),
    }));
    return { report: { ...exploration, properties }, space: buildStateSpaceDiagram(exploration) };
  }

  buildStateDiagram(stateId: number, hiddenClassIds: ReadonlySet<number>): Diagram {
    const model = this.exploration.model(stateId);
    const { state } = getCore(model);
    const createdNames = new Map<ObjectId, string>();
    const createdCounts = new Map<Class, number>();
    for (const object of state.getObjects().filter((candidate) => this.names.findName(candidate) === undefined)) {
      const type = state.getClass(object);
      createdCounts.set(type, (createdCounts.get(type) ?? 0) + 1);
      createdNames.set(object, `new ${type.name} ${createdCounts.get(type)}`);
    }
    const options = { focusObjects: [], depth: Infinity, hiddenClassIds };
    return buildObjectDiagram(model, options, (object) => this.names.findName(object) ?? createdNames.get(object));
  }

  buildStepDiagram(path: readonly Step[], stepCount: number, hiddenClassIds: ReadonlySet<number>): Diagram {
    return buildStepDiagram(this.initialModel, this.names, path, stepCount, hiddenClassIds);
  }
}
