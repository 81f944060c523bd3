// Converts a diagram to DOT. Each text is replaced by an empty placeholder of the same size, so no name can be
// interpreted as DOT or markup.
import type { Diagram, DiagramEdge, DiagramNode, EdgeEnd } from '../diagrams/diagram.js';
import { getLongestLabel, LABEL_HEIGHT, measureNode, measureTextWidth, QUALIFIER_HEIGHT } from './dimensions.js';

const POINTS_PER_INCH = 72;

const formatCell = (width: number, height: number, attributes = ''): string =>
  `<TD WIDTH="${Math.round(width)}" HEIGHT="${height}" ${attributes}></TD>`;
const formatTable = (...rows: string[]): string =>
  `<<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="0">${rows.map((row) => `<TR>${row}</TR>`).join('')}</TABLE>>`;
const formatPlaceholder = (text: string): string =>
  formatTable(formatCell(measureTextWidth(text, 'label') + 14, LABEL_HEIGHT + 4));

function formatNodeAttributes(node: DiagramNode): string {
  const { width, height } = measureNode(node);
  const { shape, qualifiers = [] } = node;
  if (qualifiers.length === 0) {
    return `shape=${shape} fixedsize=true width=${width / POINTS_PER_INCH} height=${height / POINTS_PER_INCH}`;
  }
  const ports = qualifiers.map((_, index) =>
    formatCell(width / qualifiers.length, QUALIFIER_HEIGHT, `PORT="q${index}"`),
  );
  return `shape=plain label=${formatTable(formatCell(width, height, `COLSPAN="${qualifiers.length}"`), ports.join(''))}`;
}

function formatEdgeAttributes(edge: DiagramEdge): string {
  const { rank } = edge;
  // Graphviz reserves space only for the label in the middle of an edge. Give it a placeholder as wide as the edge's
  // longest label, so that there is also room for the labels at the two ends.
  const longestLabel = getLongestLabel(edge);
  return [
    longestLabel && `label=${formatPlaceholder(longestLabel)}`,
    rank === 'same' && 'minlen=0',
    rank === 'any' && 'constraint=false',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Returns the DOT source of a diagram. Nodes and edges are identified by their indexes. */
export function formatDot({ nodes, edges }: Diagram): string {
  const indexes = new Map(nodes.map(({ id }, index) => [id, index]));
  const formatEndpoint = ({ node, qualifier }: EdgeEnd): string =>
    `${indexes.get(node)}${qualifier === undefined ? '' : `:q${qualifier}:s`}`;
  const needsExtraSpacing = edges.some(({ from, to, rank }) => from.label || to.label || rank === 'same');
  const endLabelCounts = new Map<string, number>();
  for (const { node } of edges.flatMap(({ from, to }) => [from, to]).filter(({ label }) => label))
    endLabelCounts.set(node, (endLabelCounts.get(node) ?? 0) + 1);
  // The labels of the edge ends at one node are stacked vertically, so the spacing between rows of nodes grows with the
  // largest number of such labels at any node.
  const rankSpacing = Math.min(
    2,
    Math.max(needsExtraSpacing ? 0.65 : 0.45, 0.15 * Math.max(0, ...endLabelCounts.values())),
  );
  return [
    `digraph { nodesep=${needsExtraSpacing ? 0.5 : 0.25} ranksep=${rankSpacing} nslimit=20`,
    'node [label=""] edge [dir=none]',
    ...nodes.map((node, index) => `${index} [${formatNodeAttributes(node)}]`),
    ...edges.map(
      (edge, index) =>
        `${formatEndpoint(edge.from)} -> ${formatEndpoint(edge.to)} [id=${index} ${formatEdgeAttributes(edge)}]`,
    ),
    '}',
  ].join('\n');
}
