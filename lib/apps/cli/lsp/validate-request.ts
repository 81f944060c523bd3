// Validates the files of a request as `oclkit validate` does, and lists the findings with their files and lines.
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import { formatFindingWithCause } from '../../../engine/reporting/text-report.js';
import { groupByConstraint } from '../../../engine/validation/report-groups.js';
import type { Violation } from '../../../engine/validation/report.js';
import type { StreamedReport } from '../../../engine/validation/streamed-report.js';
import { createEngine } from '../../../model/engine.js';
import { finalizeWorkspace } from '../../../model/finalize-workspace.js';
import { createModel } from '../../../model/model.js';
import { importPlugins } from '../import-plugins.js';
import { openBaseline, validateModel } from '../validate-model.js';
import { normalizePath } from './document-paths.js';
import type { EditorBuffer, EditorFiles, FileRevisions } from './editor-files.js';
import { loadRequest } from './load-request.js';
import type { LoadRequest } from './projects.js';

export interface ValidationJob {
  readonly requests: readonly LoadRequest[];
  readonly roots: readonly string[];
  readonly buffers: ReadonlyMap<string, EditorBuffer>;
}

export interface ValidationMessage extends Problem {
  readonly severity: Violation['severity'];
  /**
   * The name of the violated constraint, or `structure/KIND` for a structural error such as a violated multiplicity.
   * Undefined for any other message, such as a load error.
   */
  readonly code?: string;
}

export interface ValidationResult {
  readonly request: LoadRequest;
  readonly messages: readonly ValidationMessage[];
  readonly revisions: FileRevisions;
}

const RULE_TIMEOUT_MS = 30_000;
const MAX_VIOLATIONS_PER_RULE = 1000;

export async function validateRequest(request: LoadRequest, files: EditorFiles): Promise<ValidationResult> {
  const options = {
    ...request.options,
    limit: MAX_VIOLATIONS_PER_RULE,
    timeout: RULE_TIMEOUT_MS,
    explain: 'cause',
  } as const;
  const settingsPaths = [options.baseline || [], options.plugin ?? []].flat().map(normalizePath);
  const revisions = new Map(settingsPaths.map((path) => [path, files.getRevision(path)]));
  try {
    const { workspace, revisions: loadedRevisions } = await loadRequest(request, files);
    for (const [path, revision] of loadedRevisions) revisions.set(path, revision);
    const engine = {
      ...createEngine(workspace, true, await importPlugins(options.plugin), { rules: options.rules }),
      loadTimeout: RULE_TIMEOUT_MS,
    };
    const model = createModel(engine, await finalizeWorkspace(workspace, engine), 0);
    const { report } = await validateModel(model, options, await openBaseline(options));
    return { request, revisions, messages: [...generateMessages(report)] };
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    return { request, revisions, messages: error.problems.map((problem) => ({ ...problem, severity: 'error' })) };
  }
}

function* generateMessages(report: StreamedReport): Generator<ValidationMessage> {
  for (const error of report.errors) yield { ...error, severity: 'error' };
  for (const finding of report.structural) {
    const { file, line, kind } = finding;
    yield { file, line, severity: 'error', code: `structure/${kind}`, message: formatFindingWithCause(finding) };
  }
  for (const { constraint, violations, severity } of groupByConstraint(report)) {
    const { name: code, failed, file, line } = constraint;
    for (const violation of violations) {
      const message = formatFindingWithCause(violation);
      yield { file: violation.file ?? file, line: violation.line ?? line, severity: violation.severity, code, message };
    }
    if (failed > violations.length)
      yield {
        file,
        line,
        severity,
        code,
        message: `Violations not listed: ${formatThousands(failed - violations.length)}.`,
      };
  }
  for (const { name, reason, missingMember, file, line } of report.unchecked)
    if (missingMember)
      yield { file, line, severity: 'warning', code: name, message: `${name} was not checked: ${reason}` };
  for (const warning of report.warnings) yield { ...warning, severity: 'warning' };
}
