// Computes the pixel dimensions of diagram elements. The fonts must match diagram.css.
import type { DiagramEdge, DiagramNode } from '../diagrams/diagram.js';
import type { Size } from './geometry.js';

export const LINE_HEIGHT = 17;
export const PADDING = 10;
export const QUALIFIER_HEIGHT = 20;
export const LABEL_HEIGHT = 14;

const MAX_TEXT_LENGTH = 48;
const MIN_NAME_LENGTH = 14;
const MAX_LINES = 12;
const FONTS = { title: '600 13px', line: '12px', label: '11px' };

const canvas = new OffscreenCanvas(1, 1).getContext('2d')!;

/** Shortens `text` to `MAX_TEXT_LENGTH` characters. Of a declaration `name : Type`, the name is shortened first. */
export function truncateText(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  const truncatePart = (part: string, length: number): string =>
    part.length > length ? `${[...part.slice(0, length)].slice(0, -1).join('')}…` : part;
  const [, name = text, typeSuffix = ''] = /^([^=]*?)( : [^=]*)$/.exec(text) ?? [];
  const shortName = truncatePart(name, Math.max(MIN_NAME_LENGTH, MAX_TEXT_LENGTH - typeSuffix.length));
  return shortName + truncatePart(typeSuffix, MAX_TEXT_LENGTH - shortName.length);
}

export function measureTextWidth(text: string, font: keyof typeof FONTS): number {
  canvas.font = `${FONTS[font]} system-ui, sans-serif`;
  return Math.ceil(canvas.measureText(truncateText(text)).width);
}

export function measureLabel(text: string): Size {
  return { width: measureTextWidth(text, 'label') + 4, height: LABEL_HEIGHT };
}

export function getLongestLabel({ from, label, to }: DiagramEdge): string {
  return [label, from.label, to.label].map((text) => text ?? '').sort((a, b) => b.length - a.length)[0];
}

export function getVisibleLines({ lines = [] }: DiagramNode): readonly string[] {
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES - 1), `and ${lines.length - MAX_LINES + 1} more`];
}

export function getHeaderHeight({ keywords }: DiagramNode): number {
  return keywords ? 42 : 28;
}

/** Returns the size of `node`. The height excludes its qualifier boxes, which divide its width among them. */
export function measureNode(node: DiagramNode): Size {
  const { shape, title, keywords = '', qualifiers = [] } = node;
  if (shape === 'point') return { width: 2, height: 2 };
  if (shape === 'diamond') return { width: 36, height: 26 };
  const diameter = Math.max(32, measureTextWidth(title, 'title') + 14);
  if (shape === 'circle') return { width: diameter, height: diameter };
  const lines = getVisibleLines(node);
  const widths = [
    measureTextWidth(title, 'title'),
    measureTextWidth(keywords, 'label'),
    ...lines.map((line) => measureTextWidth(line, 'line')),
    ...qualifiers.map((text) => (measureTextWidth(text, 'label') + 2 * PADDING) * qualifiers.length),
  ];
  return {
    width: Math.max(64, ...widths) + 2 * PADDING,
    height: getHeaderHeight(node) + (lines.length > 0 ? lines.length * LINE_HEIGHT + PADDING : 0),
  };
}

/** Returns the size of `node` with its qualifier boxes. */
export function measureOuterSize(node: DiagramNode): Size {
  const { width, height } = measureNode(node);
  return { width, height: height + (node.qualifiers?.length ? QUALIFIER_HEIGHT : 0) };
}
