import { extname } from 'node:path';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatCount } from '../../engine/reporting/text-formatting.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { explore } from '../../tools/model-checker/explore.js';
import { formatExploration } from '../../tools/model-checker/formatting.js';
import { setExitStatus } from './exit.js';
import { loadModel } from './load-model.js';
import type { ModelOptions } from './options.js';
import { getStyle, print, printJson, printProblems, writeOutput } from './output.js';
import { withProgress } from './progress.js';

export interface ExploreCommandOptions extends ModelOptions {
  readonly property?: string[];
  readonly rule?: string[];
  readonly scope?: Readonly<Record<string, string>>;
  readonly self?: string;
  readonly full?: boolean;
  readonly maxStates?: number;
  readonly timeout?: number;
  readonly output?: string;
  readonly state?: number;
  readonly trace?: string;
  readonly format: 'text' | 'json';
}

export async function runExplore(files: readonly string[], options: ExploreCommandOptions): Promise<void> {
  const { property: properties, rule: rules, scope, self, full, maxStates, timeout, output } = options;
  const spaceFormat = getStateSpaceFormat(options);
  const model = await loadModel(files, options);
  const exploration = await withProgress('exploring', (reportProgress) =>
    explore(model, {
      ...{ properties, rules, scope, self, full, maxStates, timeout },
      onProgress: ({ states, expanded }) =>
        reportProgress?.(expanded, states, `of the ${formatCount(states, 'state')} found so far`),
    }),
  );
  const hasFailedProperty = exploration.properties.some(({ holds }) => holds === false);
  setExitStatus(hasFailedProperty || exploration.failure ? 'no' : exploration.limit ? 'unusable' : 'yes');
  if (spaceFormat) await writeOutput(output, exploration.export(spaceFormat));
  else if (output !== undefined) await writeState(exploration.model(options.state!), output);
  if (options.trace !== undefined && exploration.failure)
    await writeOutput(
      options.trace,
      exploration.failure.calls.map((call) => `!${call}\n`),
    );
  if (options.format === 'json') return printJson(exploration);
  printProblems({ warnings: exploration.warnings });
  const namedDocuments = getCore(model).state.data.documents.filter(({ role }) => role === 'named');
  const file = namedDocuments.length === 1 ? namedDocuments[0].name : undefined;
  await print(formatExploration(exploration, { style: getStyle(process.stdout), file }));
}

async function writeState(model: Model, path: string): Promise<void> {
  const { workspace } = getCore(model);
  const { serialize } = await import('../../io/formats/serialize.js');
  await writeOutput(path, serialize(workspace, path));
}

function getStateSpaceFormat({ output, state }: ExploreCommandOptions): 'dot' | 'json' | undefined {
  if (output === undefined && state !== undefined) throw new OclError({ message: '--state needs an --output file.' });
  if (output === undefined || state !== undefined) return undefined;
  const extension = extname(output).toLowerCase();
  if (extension === '.dot' || extension === '.gv') return 'dot';
  if (extension === '.json') return 'json';
  throw new OclError({
    message: `A state space is written as .dot or .json. To write one state to ${output}, give --state.`,
  });
}
