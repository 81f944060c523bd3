// Positions the labels at the ends of edges. Graphviz lets them overlap where several edges meet a node.
import type { Diagram } from '../diagrams/diagram.js';
import { getLongestLabel, measureLabel, measureOuterSize } from './dimensions.js';
import {
  computeBounds,
  containsPoint,
  createRectangle,
  getCenter,
  areIntersecting,
  sampleSpline,
  type Layout,
  type Point,
  type Rectangle,
  type Size,
} from './geometry.js';

/** The distance in pixels between the sample points along an edge, which are the candidate positions for a label. */
const SAMPLE_SPACING = 7;
/** The maximum number of sample points tried for a label, counted from the end of its edge. */
const MAX_SAMPLES = 40;
/** The minimum distance in pixels between a label and its edge. It leaves room for an arrowhead or a diamond. */
const EDGE_GAP = 5;
/**
 * The penalty for a candidate label position, per sample point of another edge within `EDGE_GAP` of the label, since
 * the label could be read as belonging to that edge. The unit is one pixel of distance along the label's own edge.
 */
const NEARBY_SAMPLE_COST = 10;
/**
 * The penalty for a candidate label position, per pixel of distance from its edge. It is high, so that a label slides
 * along its edge before it moves away from the edge.
 */
const OFFSET_COST = 12;

/** Returns `layout` with a position for each end label, at which it overlaps no node and no other label. */
export function positionEndLabels({ nodes, edges }: Diagram, layout: Layout): Layout {
  if (!edges.some(({ from, to }) => from.label || to.label)) return layout;
  // An edge has up to three labels: one at each end and one in the middle. Graphviz reserved a box to the right of the
  // edge, as wide as the longest of them. Left-align the middle label in that box, so that it stays next to the edge.
  const middleLabels = edges.map((edge, index): Point | undefined => {
    const center = layout.routes[index].label;
    if (!edge.label || !center) return undefined;
    return [center[0] - (measureLabel(getLongestLabel(edge)).width - measureLabel(edge.label).width) / 2, center[1]];
  });
  const obstacles = [
    ...nodes.map((node, index) => createRectangle(layout.centers[index], measureOuterSize(node))),
    ...middleLabels.flatMap((center, index) =>
      center ? createRectangle(center, measureLabel(edges[index].label!)) : [],
    ),
  ];
  const lines = layout.routes.map(({ points }) => sampleSpline(points, SAMPLE_SPACING));
  const positionLabel = (
    text: string | undefined,
    line: readonly Point[],
    otherPoints: readonly Point[],
  ): Point | undefined => {
    if (!text || line.length < 2) return undefined;
    const rectangle = findFreeRectangle(measureLabel(text), line, obstacles, otherPoints);
    obstacles.push(rectangle);
    return getCenter(rectangle);
  };
  const routes = layout.routes.map((route, index) => {
    const { from, to } = edges[index];
    if (!from.label && !to.label) return route;
    const otherPoints = ([] as Point[]).concat(...lines.toSpliced(index, 1));
    return {
      ...route,
      label: middleLabels[index],
      fromLabel: positionLabel(from.label, lines[index], otherPoints),
      toLabel: positionLabel(to.label, lines[index].toReversed(), otherPoints),
    };
  });
  return { ...layout, routes, bounds: computeBounds([layout.bounds, ...obstacles]) };
}

/**
 * Returns the best position for a label of `size` beside the first half of the edge `line`: a rectangle that intersects
 * none of `obstacles`, is near the start of `line`, and avoids `otherPoints`, the points of the other edges.
 */
function findFreeRectangle(
  size: Size,
  line: readonly Point[],
  obstacles: readonly Rectangle[],
  otherPoints: readonly Point[],
): Rectangle {
  const sampleCount = Math.min(MAX_SAMPLES, Math.ceil(line.length / 2));
  for (let maxOffset = 3 * SAMPLE_SPACING, offset = 0; ; maxOffset *= 2) {
    const candidates: { rectangle: Rectangle; cost: number }[] = [];
    for (; offset <= maxOffset; offset += SAMPLE_SPACING) {
      for (let index = 1; index <= sampleCount; index++) {
        for (const rectangle of createAdjacentRectangles(line[index - 1], line[index], size, EDGE_GAP + offset))
          candidates.push({ rectangle, cost: index * SAMPLE_SPACING + offset * OFFSET_COST });
      }
    }
    const area = computeBounds(candidates.map(({ rectangle }) => rectangle));
    const nearbyObstacles = obstacles.filter((obstacle) => areIntersecting(obstacle, area));
    const nearbyPoints = otherPoints.filter((point) => containsPoint(area, point, EDGE_GAP));
    let best: { rectangle?: Rectangle; cost: number } = { cost: Infinity };
    for (const { rectangle, cost } of candidates) {
      if (cost >= best.cost || nearbyObstacles.some((obstacle) => areIntersecting(obstacle, rectangle))) continue;
      const nearbyCount = nearbyPoints.filter((point) => containsPoint(rectangle, point, EDGE_GAP)).length;
      const totalCost = cost + NEARBY_SAMPLE_COST * nearbyCount;
      if (totalCost < best.cost) best = { rectangle, cost: totalCost };
    }
    if (best.rectangle) return best.rectangle;
  }
}

/**
 * Returns the rectangles on both sides of the point `to`, at the distance `gap` from the line through `from` and `to`.
 */
function createAdjacentRectangles(from: Point, to: Point, size: Size, gap: number): Rectangle[] {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const [normalX, normalY] = [-Math.sin(angle), Math.cos(angle)];
  // `[x, y]` is the offset from the point `to` to the center of a label rectangle: `gap` along the line's unit normal,
  // plus half of `size` on each axis, so that the rectangle clears the line. `clamp` is a continuous `Math.sign` that
  // gives the direction on each axis.
  const clamp = (value: number): number => Math.max(-1, Math.min(1, 3 * value));
  const [x, y] = [
    normalX * gap + (clamp(normalX) * size.width) / 2,
    normalY * gap + (clamp(normalY) * size.height) / 2,
  ];
  return [1, -1].map((side) => createRectangle([to[0] + side * x, to[1] + side * y], size));
}
