import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { getExtension } from '../../../io/loading/input-file.js';
import { serialize } from '../../../io/formats/serialize.js';
import { generateInstance } from '../../../tools/generator/generate-instance.js';
import { loadModel } from '../load-model.js';
import { getCore } from '../../../model/model-core.js';
import { printJson, printProblems, writeOutput } from '../output.js';
import type { GenerateOptions } from './options.js';

const getFormatName = (name: string): string =>
  ({ '.soil': 'script', '.cmd': 'script', '.uml': 'uml', '.json': 'json' })[getExtension(name)] ?? 'xmi';

export async function writeInstance(files: readonly string[], options: GenerateOptions): Promise<void> {
  const { output, format } = options;
  if (format === 'json' && output === undefined) throw new OclError({ message: '--format json needs --output.' });
  const model = await loadModel(files, options);
  const instance = generateInstance(model, options);
  const warnings = instance.warnings.map((message) => ({ message }));
  printProblems({ warnings });
  if (output === undefined || getFormatName(output) === getFormatName(instance.name))
    await writeOutput(output, instance.chunks());
  else {
    const { workspace } = getCore(await model.withInstances([instance]));
    await writeOutput(
      output,
      serialize(workspace, output, (warning) => printProblems({ warnings: [warning] })),
    );
  }
  if (format === 'json') await printJson({ output, objects: instance.objects, warnings });
}
