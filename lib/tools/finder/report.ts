// Formats a `FindResult` as text.
import { escapeSingleLine } from '../../engine/reporting/text-formatting.js';
import { getCore } from '../../model/model-core.js';
import type { Conflict, FindOptions, FindResult } from './find-types.js';

const MAX_PREMISE_LENGTH = 100;

export function formatFindResult(result: FindResult, { follows, count = 1 }: FindOptions): string[] {
  const { outcome, scope, conflict, missing, reason, unchecked } = result;
  const limits = Object.entries(scope).map(([name, range]) => `${name}=${range}`);
  const lines = [
    formatHeadline(result, follows, count),
    ...(reason ? [reason] : []),
    ...(limits.length > 0 && (outcome !== 'found' || missing.length > 0 || result.instances.length < count)
      ? [`${outcome === 'unknown' ? 'There is none within' : 'Scope'}: ${limits.join('; ')}`]
      : []),
    ...(conflict ? formatConflict(conflict, follows ? 'It follows from' : 'These cannot all hold') : []),
    ...missing.flatMap(({ name, conflict: cause }) =>
      cause
        ? formatConflict(cause, `There can be no ${name} within the scope, because of`)
        : [`The instance has no ${name}. To search for one, add --scope ${name}=1..*`],
    ),
    ...unchecked.map(({ name, reason: skipReason }) => `${name} was left out. ${skipReason}`),
  ];
  return lines.map(escapeSingleLine);
}

function formatHeadline({ outcome, instances }: FindResult, follows: string | undefined, count: number): string {
  const noun = follows ? 'counterexample' : 'instance';
  if (outcome === 'unknown') return `Unknown: no ${noun} was found, and none was ruled out.`;
  if (outcome === 'none')
    return follows
      ? `${follows} follows within the scope: there is no counterexample.`
      : 'There is no instance within the scope.';
  const sizes = instances
    .map(getCore)
    .map(({ state }) => state.getObjects().filter((object) => !state.getClass(object).implicit).length);
  const subject = instances.length > 1 ? `${instances.length} ${noun}s` : `${follows ? 'a' : 'an'} ${noun}`;
  const objects = `${sizes.join(', ')} ${sizes.join() === '1' ? 'object' : 'objects'}`;
  return `${follows ? `${follows} does not follow. ` : ''}Found ${subject} of ${objects}${instances.length < count ? ', and no further one' : ''}.`;
}

function formatConflict({ premises, minimal }: Conflict, heading: string): string[] {
  if (premises.length === 0) return ['No rule is needed for that: it is so by the scope and the types alone.'];
  const items = premises.map(({ kind, name, text, file, line }) => {
    const singleLine = text.replace(/\s+/g, ' ');
    const truncated =
      singleLine.length > MAX_PREMISE_LENGTH ? `${singleLine.slice(0, MAX_PREMISE_LENGTH)}…` : singleLine;
    const isNamed = kind === 'invariant' || kind === 'multiplicity';
    return `  ${kind} ${isNamed ? `${name}: ` : ''}${truncated}${file ? ` (${[file, line].filter(Boolean).join(':')})` : ''}`;
  });
  return [`${heading}${minimal ? '' : ' (perhaps fewer would do)'}:`, ...items];
}
