import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { generateJson } from '../../engine/reporting/json.js';
import { generateProfileLines } from '../../engine/reporting/profile.js';
import type { Style } from '../../engine/reporting/styled-output.js';
import { generateTextReport } from '../../engine/reporting/text-report.js';
import type { StreamedReport } from '../../engine/validation/streamed-report.js';
import { VERSION } from './installation.js';
import { getStyle, PLAIN, printProblems, writeOutput, type Content } from './output.js';

/** The default number of violations that a text report lists for each rule. */
export const DEFAULT_TEXT_LIMIT = 10;

export interface ReportOptions {
  readonly format: keyof typeof FORMATS;
  readonly output?: string;
  /** The file that a SARIF report gives as the location of a result that has no source location. */
  readonly defaultFile?: string;
  readonly limit?: number;
  readonly profile?: boolean;
  /** Produces the lines that precede a text report. */
  readonly heading?: (style: Style) => Iterable<string>;
}

type Format = (report: StreamedReport, options: ReportOptions) => Content | Promise<Content>;

const FORMATS: Readonly<Record<'text' | 'json' | 'sarif' | 'junit' | 'github', Format>> = {
  *text(report, { output, limit, profile, heading }) {
    const style = output === undefined ? getStyle(process.stdout) : PLAIN;
    if (heading) yield* heading(style);
    if (profile) yield* generateProfileLines(report, style);
    yield* generateTextReport(report, style, limit);
  },
  json: (report) => generateJson(report),
  async sarif(report, { defaultFile = '.' }) {
    const [{ createSarifLog }, { toReportUri }] = await Promise.all([
      import('../../engine/reporting/sarif.js'),
      import('./file-uri.js'),
    ]);
    const onWarning = (warning: Problem): void => printProblems({ warnings: [warning] });
    return generateJson(createSarifLog(report, { version: VERSION, defaultFile, toUri: toReportUri, onWarning }), 4);
  },
  async github(report) {
    const [{ generateGithubCommands }, { toWorkspacePath }] = await Promise.all([
      import('../../engine/reporting/github.js'),
      import('./file-uri.js'),
    ]);
    return generateGithubCommands(report, toWorkspacePath, PLAIN);
  },
  async junit(report) {
    const [{ generateJunitXml }, { createTestSuites }] = await Promise.all([
      import('../../engine/reporting/junit.js'),
      import('../../engine/reporting/test-suites.js'),
    ]);
    return generateJunitXml(createTestSuites(report));
  },
};

export async function printReport(report: StreamedReport, options: ReportOptions): Promise<void> {
  if (options.format !== 'json' && options.format !== 'github') printProblems(report);
  await writeOutput(options.output, await FORMATS[options.format](report, options));
}
