import { Decimal } from 'decimal.js';
import type { Style } from '../../engine/reporting/styled-output.js';
import { escapeSingleLine, formatCount, formatList } from '../../engine/reporting/text-formatting.js';
import { describeObject } from '../../engine/validation/validated-objects.js';
import { formatStringLiteral } from '../../ocl/runtime/formatting.js';
import { EnumValue, ModelObject, type OclValue } from '../results.js';
import type { Changes, LinkChange, ObjectChange } from './changes.js';

type Colors = Pick<Style, 'green' | 'red' | 'yellow' | 'dim'>;

const NO_COLORS: Colors = { green: String, red: String, yellow: String, dim: String };

function formatObjectLabel(object: ModelObject): string {
  const { state, id } = ModelObject.locate(object);
  const [description, { name }] = [describeObject(state, id), object];
  const fragment = name.slice(name.lastIndexOf('#') + 1);
  return description.endsWith(` '${fragment}'`) ? description : `${description} (${fragment})`;
}

function formatValue(value: OclValue): string {
  if (value === undefined) return 'unset';
  if (typeof value === 'string') return formatStringLiteral(value);
  if (typeof value !== 'object' || value === null || Decimal.isDecimal(value)) return String(value);
  if (value instanceof ModelObject) return formatObjectLabel(value);
  if (value instanceof EnumValue) return `${value.enumeration}::${value.name}`;
  if (value instanceof Date) return value.toISOString();
  return Array.isArray(value)
    ? `[${value.map(formatValue).join(', ')}]`
    : `{${formatParts(value as ObjectChange['values'])}}`;
}

function formatParts(parts: ObjectChange['values']): string {
  const texts = Object.entries(parts).map(([name, value]) => `${name} = ${formatValue(value)}`);
  return texts.join(', ');
}

function formatObjectChange({ object, values }: ObjectChange): string {
  return [formatObjectLabel(object), formatParts(values)].filter(Boolean).join(': ');
}

function formatLinkChange(link: LinkChange): string {
  if ('feature' in link) {
    return `${formatObjectLabel(link.object)}: ${link.feature} -> ${typeof link.target === 'string' ? link.target : formatObjectLabel(link.target)}`;
  }
  const qualifiers = link.qualifiers.length > 0 ? ` ${formatValue([...link.qualifiers])}` : '';
  return `${link.association}: ${link.objects.map(formatObjectLabel).join(', ')}${qualifiers}`;
}

/** Yields one line for each change, and then a summary line. */
export function* formatDiffLines(changes: Changes, colors: Colors = NO_COLORS): Generator<string> {
  const formatLine = (color: keyof Colors, kind: string, text: string): string =>
    `${colors[color](kind.padEnd(9))} ${escapeSingleLine(text)}\n`;
  for (const change of changes.created) yield formatLine('green', 'created', formatObjectChange(change));
  for (const change of changes.destroyed) yield formatLine('red', 'destroyed', formatObjectChange(change));
  for (const { object, feature, from, to } of changes.changed) {
    yield formatLine(
      'yellow',
      'changed',
      `${formatObjectLabel(object)}: ${feature} from ${formatValue(from)} to ${formatValue(to)}`,
    );
  }
  for (const change of changes.linked) yield formatLine('green', 'linked', formatLinkChange(change));
  for (const change of changes.unlinked) yield formatLine('red', 'unlinked', formatLinkChange(change));
  for (const { before, after } of changes.ambiguous) {
    yield formatLine('dim', 'ambiguous', `${formatObjectLabel(before)} was taken to be ${formatObjectLabel(after)}`);
  }
  const kinds = (['created', 'destroyed', 'changed', 'linked', 'unlinked'] as const).filter(
    (kind) => changes[kind].length > 0,
  );
  const total = kinds.reduce((sum, kind) => sum + changes[kind].length, 0);
  const counts = formatList(kinds.map((kind) => formatCount(changes[kind].length, kind, kind)));
  yield total === 0 ? 'No differences.\n' : `${formatCount(total, 'difference')}: ${counts}.\n`;
}
