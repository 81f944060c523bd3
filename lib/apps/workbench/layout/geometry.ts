export type Point = readonly [x: number, y: number];

export interface Rectangle {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Route {
  /** The start point, followed by three points for each cubic Bézier segment. */
  readonly points: readonly Point[];
  readonly label?: Point;
  readonly fromLabel?: Point;
  readonly toLabel?: Point;
}

/** The positions of a diagram's nodes and edges, in the order of its `nodes` and `edges`. */
export interface Layout {
  readonly bounds: Rectangle;
  readonly centers: readonly Point[];
  readonly routes: readonly Route[];
}

export function createRectangle([x, y]: Point, { width, height }: Size): Rectangle {
  return { left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 };
}

export function getCenter({ left, top, right, bottom }: Rectangle): Point {
  return [(left + right) / 2, (top + bottom) / 2];
}

export function containsPoint({ left, top, right, bottom }: Rectangle, [x, y]: Point, margin = 0): boolean {
  return left - margin <= x && x <= right + margin && top - margin <= y && y <= bottom + margin;
}

export function areIntersecting(a: Rectangle, b: Rectangle): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** Returns the smallest rectangle that contains all `rectangles`, of which there must be at least one. */
export function computeBounds(rectangles: readonly Rectangle[]): Rectangle {
  return rectangles.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
}

/** Returns points about `spacing` apart on a spline: a start point, and three points for each cubic Bézier segment. */
export function sampleSpline(points: readonly Point[], spacing: number): Point[] {
  const samples = points.slice(0, 1);
  for (let index = 0; index + 3 < points.length; index += 3) {
    const [a, b, c, d] = points.slice(index, index + 4);
    const stepCount = Math.ceil(getDistance(a, b) + getDistance(b, c) + getDistance(c, d));
    for (let step = 1; step <= stepCount; step++) {
      const [t, u] = [step / stepCount, 1 - step / stepCount];
      const interpolate = (axis: 0 | 1): number =>
        u * u * u * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t * t * t * d[axis];
      const point: Point = [interpolate(0), interpolate(1)];
      if (getDistance(point, samples.at(-1)!) >= spacing) samples.push(point);
    }
  }
  return samples;
}

export function getDistance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
