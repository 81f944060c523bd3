// Formats test suites as JUnit XML, for CI servers.
import { escapeControlCharacters, escapeSingleLine } from './text-formatting.js';

export interface TestSuite {
  readonly name: string;
  readonly cases: readonly TestCase[];
  readonly properties?: Attributes;
}

export interface TestCase {
  readonly name: string;
  readonly ms?: number;
  /** Absent if the case passed. */
  readonly outcome?: 'failure' | 'error' | 'skipped';
  /** A one-line summary of the outcome. `details` has the full text, whole or line by line. */
  readonly message?: string;
  readonly details?: string | Iterable<string>;
}

type Attributes = Readonly<Record<string, string | number>>;

const XML_ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Yields the JUnit XML of `suites` in chunks, because the details of a test case may not fit in one string. */
export function* generateJunitXml(suites: readonly TestSuite[]): Generator<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${formatAttributes({ name: 'oclkit', ...createTotalAttributes(suites.flatMap(({ cases }) => cases)) })}>\n`;
  for (const { name, cases, properties } of suites) {
    const skipped = countByOutcome(cases, 'skipped');
    yield `  <testsuite${formatAttributes({ name, ...createTotalAttributes(cases), skipped })}>\n`;
    if (properties) {
      const elements = Object.entries(properties).map(
        ([name, value]) => `<property${formatAttributes({ name, value })}/>`,
      );
      yield `    <properties>${elements.join('')}</properties>\n`;
    }
    for (const testCase of cases) yield* generateCaseElement(name, testCase);
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}

function createTotalAttributes(cases: readonly TestCase[]): Attributes {
  return {
    tests: cases.length,
    failures: countByOutcome(cases, 'failure'),
    errors: countByOutcome(cases, 'error'),
    time: formatSeconds(cases.reduce((sum, { ms = 0 }) => sum + ms, 0)),
  };
}

function* generateCaseElement(
  suite: string,
  { name, ms = 0, outcome, message = '', details = '' }: TestCase,
): Generator<string> {
  yield `    <testcase${formatAttributes({ name, classname: suite, time: formatSeconds(ms) })}`;
  if (!outcome && !details) return yield '/>\n';
  const tag = outcome ?? 'system-out';
  yield `>\n      <${tag}${formatAttributes(outcome ? { message } : {})}>`;
  let separator = '';
  for (const line of typeof details === 'string' ? [details] : details) {
    yield separator + escapeXml(escapeControlCharacters(line));
    separator = '\n';
  }
  yield `</${tag}>\n    </testcase>\n`;
}

function formatAttributes(attributes: Attributes): string {
  return Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${escapeXml(escapeSingleLine(String(value)))}"`)
    .join('');
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => XML_ESCAPES[character]);
}

function countByOutcome(cases: readonly TestCase[], outcome: TestCase['outcome']): number {
  return cases.filter((testCase) => testCase.outcome === outcome).length;
}

function formatSeconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
