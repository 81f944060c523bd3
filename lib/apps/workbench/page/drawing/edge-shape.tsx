import type { VNode } from 'preact';
import type { DiagramEdge, EdgeEnd } from '../../diagrams/diagram.js';
import { truncateText } from '../../layout/dimensions.js';
import type { Point, Route } from '../../layout/geometry.js';

/** SVG paths for the arrowheads and diamonds at edge ends. Each points to the right and ends at the origin. */
const TIP_PATHS: Record<NonNullable<EdgeEnd['tip']>, string> = {
  arrow: 'M-8 -4 0 0 -8 4',
  triangle: 'M0 0 -13 -7v14Z',
  composite: 'M0 0 -8 -5 -16 0 -8 5Z',
  shared: 'M0 0 -8 -5 -16 0 -8 5Z',
};

interface Props {
  readonly edge: DiagramEdge;
  readonly route: Route;
  /** The node titles, by node ID. */
  readonly titles: ReadonlyMap<string, string>;
}

export function EdgeShape({ edge, route, titles }: Props): VNode | null {
  const { from, to, label, tooltip, dashed, styleClasses = [] } = edge;
  const { points } = route;
  const endTitles = [titles.get(from.node), titles.get(to.node)];
  if (points.length === 0) return null;
  return (
    <g class={['edge', dashed && 'dashed', ...styleClasses].filter(Boolean).join(' ')}>
      {endTitles.every(Boolean) && (
        <title>{[endTitles.join(from.tip === 'arrow' ? ' ↔ ' : ' → '), tooltip].filter(Boolean).join(': ')}</title>
      )}
      <path class="line" d={`M${points[0]}C${points.slice(1).join(' ')}`} />
      <Tip tip={from.tip} points={points} />
      <Tip tip={to.tip} points={points.toReversed()} />
      <Label text={label} position={route.label} />
      <Label text={from.label} position={route.fromLabel} />
      <Label text={to.label} position={route.toLabel} />
    </g>
  );
}

/** Draws the arrowhead or diamond `tip` at the edge end `points[0]`. */
function Tip({ tip, points }: { tip: EdgeEnd['tip']; points: readonly Point[] }): VNode | null {
  if (!tip) return null;
  const [x, y] = points[0];
  const [fromX, fromY] = points.find((point) => Math.hypot(point[0] - x, point[1] - y) > 4) ?? points.at(-1)!;
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return <path class={`tip ${tip}`} d={TIP_PATHS[tip]} transform={`translate(${x} ${y}) rotate(${angle})`} />;
}

function Label({ text, position }: { text?: string; position?: Point }): VNode | null {
  if (!text || !position) return null;
  return (
    <text class="label" x={position[0]} y={position[1]}>
      {truncateText(text)}
    </text>
  );
}
