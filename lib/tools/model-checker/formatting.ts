// Formats an exploration: its report as terminal text, and its state space as DOT or JSON.
import type { Style } from '../../engine/reporting/styled-output.js';
import {
  escapeControlCharacters,
  escapeSingleLine,
  formatCount,
  formatThousands,
} from '../../engine/reporting/text-formatting.js';
import type {
  Binding,
  Cause,
  ExplorationReport,
  PropertyResult,
  StateNode,
  Step,
  StepChange,
  Trace,
  Transition,
} from './result.js';

export interface ReportTextOptions {
  readonly style: Style;
  /** A file name to omit from object URIs, so that `file.xmi#//@items.0` is shown as its fragment only. */
  readonly file?: string;
}

/** The maximum number of steps shown. The middle of a longer trace is omitted. */
const MAX_TRACE_STEPS = 60;
const MAX_VALUE_LENGTH = 200;

const indentLines = (lines: readonly string[], indent = '  '): string[] => lines.map((line) => indent + line);

export function formatExploration(report: ExplorationReport, { style, file }: ReportTextOptions): string {
  const sanitizeText = (text: string): string => escapeSingleLine(file ? text.replaceAll(`${file}#`, '') : text);
  const formatValue = (text: string): string =>
    sanitizeText(text).replace(new RegExp(`^(.{${MAX_VALUE_LENGTH}}).+`, 'u'), '$1…');
  const formatBindings = (bindings: readonly Binding[]): string =>
    bindings.map(({ name, value }) => `${sanitizeText(name)} = ${formatValue(value)}`).join(', ');

  const formatStep = ({ rule, match, changes, state }: Step, index: number): string[] => {
    const prefix = `${index + 1}. `;
    const details = [
      ...(match.length > 0 ? [style.dim(`with ${formatBindings(match)}`)] : []),
      ...(changes.length > 0 ? changes.map((change) => sanitizeText(formatChange(change))) : ['changes nothing']),
    ];
    return [
      `${prefix}${style.bold(sanitizeText(rule))} leads to state ${state}`,
      ...indentLines(details, ' '.repeat(prefix.length)),
    ];
  };

  const formatTrace = ({ kind, start, steps, loop, deadlock }: Trace): string[] => {
    const title = kind === 'witness' ? 'Witness' : 'Counterexample';
    const parts = steps.map(formatStep);
    const omittedCount = parts.length - MAX_TRACE_STEPS;
    if (omittedCount > 0)
      parts.splice(MAX_TRACE_STEPS / 2, omittedCount, [
        `… ${formatCount(omittedCount, 'step')}, which --format json shows`,
      ]);
    return [
      steps.length > 0
        ? `${title}, ${formatCount(steps.length, 'step')} from state ${start}:`
        : `${title}: state ${start} itself.`,
      ...indentLines(parts.flat()),
      ...(loop === undefined ? [] : [`It goes on with step ${loop + 1}, for ever.`]),
      ...(deadlock ? ['It ends there, as no rule applies.'] : []),
    ];
  };

  const formatReasons = ({ trace, causes }: Cause): string[] => {
    const reasons = causes.flatMap(formatCause);
    if (!trace) return reasons;
    const lastState = trace.steps.at(-1)?.state ?? trace.start;
    return [...formatTrace(trace), ...(reasons.length > 0 ? [`In state ${lastState}:`, ...indentLines(reasons)] : [])];
  };

  const formatCause = (cause: Cause): string[] => {
    const bindings = cause.bindings ? `with ${formatBindings(cause.bindings)}: ` : '';
    return [
      `${bindings}${style.cyan(escapeSingleLine(cause.expression))} is ${formatValue(cause.value)}`,
      ...indentLines(formatReasons(cause)),
    ];
  };

  const formatProperty = ({ formula, holds, cause }: PropertyResult): string[] => {
    const verdict = holds === null ? style.yellow('unknown') : holds ? style.green('holds') : style.red('fails');
    const nonBooleanNote = cause && !holds && cause.value !== 'false' ? [`It is ${cause.value}.`] : [];
    return [
      `${verdict}: ${style.bold(escapeSingleLine(formula))}`,
      ...indentLines([...nonBooleanNote, ...(cause ? formatReasons(cause) : [])]),
      '',
    ];
  };

  const { failure } = report;
  const failureLines = failure
    ? [
        `${style.red('fails')}: ${style.bold(escapeSingleLine(failure.constraint))}, after ${formatCount(failure.calls.length, 'call')}`,
        ...indentLines(failure.calls.map((call) => `!${escapeSingleLine(call)}`)),
        ...(failure.dependsOnOrder ? ['  This depends on the order of a Set, so a script may not reproduce it.'] : []),
        '',
      ]
    : [];
  return `${[...report.properties.flatMap(formatProperty), ...failureLines, formatSummary(report)].join('\n')}\n`;
}

function formatChange(change: StepChange): string {
  switch (change.kind) {
    case 'create':
      return `+ ${change.object}`;
    case 'delete':
      return `- ${change.object}`;
    case 'set':
      return `~ ${change.object} ${change.feature}: ${change.before} -> ${change.after}`;
    default:
      return `~ ${change.object} ${change.feature}: ${change.kind === 'add' ? '+' : '-'} ${change.target}`;
  }
}

function formatSummary({ states, transitions, deadlocks, complete, trackedStates, limit }: ExplorationReport): string {
  const counts = `${formatCount(states, 'state')}, ${formatCount(transitions, 'transition')}, ${formatCount(deadlocks, 'deadlock')}`;
  const trackedNote =
    trackedStates > 0 ? ` (and ${formatThousands(trackedStates)} more states, to follow objects in variables)` : '';
  if (limit) return `Stopped at the limit on ${limit}, after ${counts}${trackedNote}. The rest is unknown.`;
  return complete ? `${counts}${trackedNote}.` : `Decided after ${counts}${trackedNote}.`;
}

const quoteDotString = (text: string): string =>
  `"${escapeSingleLine(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')}"`;

/**
 * Yields the state space as DOT, in chunks because a million states exceed the maximum string length. The initial state
 * is green, deadlocks are orange, and unexpanded states are dashed.
 */
export function* formatSpaceAsDot(states: Iterable<StateNode>, transitions: Iterable<Transition>): Generator<string> {
  yield 'digraph states {\n  node [shape=circle];\n';
  for (const { id, expanded, deadlock } of states) {
    const color = id === 0 ? 'palegreen' : deadlock ? 'orange' : undefined;
    yield `  ${id}${color ? ` [style=filled, fillcolor=${color}]` : expanded ? '' : ' [style=dashed]'};\n`;
  }
  for (const { source, rule, target } of transitions)
    yield `  ${source} -> ${target} [label=${quoteDotString(rule)}];\n`;
  yield '}\n';
}

export function* formatSpaceAsJson(states: Iterable<StateNode>, transitions: Iterable<Transition>): Generator<string> {
  yield '{\n  "states": [';
  yield* formatJsonElements(states);
  yield '\n  ],\n  "transitions": [';
  yield* formatJsonElements(transitions);
  yield '\n  ]\n}\n';
}

function* formatJsonElements(items: Iterable<object>): Generator<string> {
  let separator = '';
  for (const item of items) {
    yield `${separator}\n    ${escapeControlCharacters(JSON.stringify(item))}`;
    separator = ',';
  }
}
