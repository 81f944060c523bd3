// Formats a report as workflow commands of GitHub Actions, which annotate the lines of a pull request.
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { groupByConstraint } from '../validation/report-groups.js';
import type { StreamedReport } from '../validation/streamed-report.js';
import type { Severity, Style } from './styled-output.js';
import { escapeControlCharacters, formatThousands } from './text-formatting.js';
import { formatFindingWithCause, formatSummary, getStructuralTitle } from './text-report.js';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' } as const;

const escapeData = (text: string): string => escapeControlCharacters(text).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** Yields one command for each finding, then the summary. `toPath` maps a file name to its path in the repository. */
export function* generateGithubCommands(
  report: StreamedReport,
  toPath: (file: string) => string,
  style: Style,
): Generator<string> {
  const formatCommand = (severity: Severity, title: string, { file, line, column, message }: Problem): string => {
    const properties = Object.entries({ file: file && toPath(file), line, col: column, title })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
    return `::${COMMANDS[severity]} ${properties.join(',')}::${escapeData(message)}\n`;
  };
  for (const error of report.errors) yield formatCommand('error', 'Input', error);
  for (const finding of report.structural)
    yield formatCommand('error', getStructuralTitle(finding.kind), {
      ...finding,
      message: formatFindingWithCause(finding),
    });
  for (const { constraint, violations, severity } of groupByConstraint(report)) {
    const { name, failed, file, line } = constraint;
    for (const violation of violations)
      yield formatCommand(violation.severity, name, { ...violation, message: formatFindingWithCause(violation) });
    if (failed > violations.length)
      yield formatCommand(severity, name, {
        file,
        line,
        message: `Violations not listed: ${formatThousands(failed - violations.length)}.`,
      });
  }
  for (const { name, reason, missingMember, file, line } of report.unchecked)
    yield formatCommand(missingMember ? 'warning' : 'info', name, {
      file,
      line,
      message: `${name} was not checked: ${reason}`,
    });
  for (const warning of report.warnings) yield formatCommand('warning', 'Input', warning);
  yield `${formatSummary(report, style)}\n`;
}
