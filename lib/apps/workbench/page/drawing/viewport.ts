// Zooming and panning of a diagram. The container uses native scrolling, so mouse wheels and keys work too.
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import {
  computeBounds,
  containsPoint,
  getCenter,
  getDistance,
  type Layout,
  type Point,
  type Rectangle,
} from '../../layout/geometry.js';

const MARGIN = 20;
/** The smallest scale chosen automatically. The user can zoom out further. */
const MIN_DEFAULT_SCALE = 0.6;
/** A pointer that moves more pixels than this while it is down drags the diagram, and does not click. */
const DRAG_THRESHOLD = 4;

interface DragHandlers {
  onPointerDown(event: PointerEvent): void;
  onPointerMove(event: PointerEvent): void;
  onClickCapture(event: MouseEvent): void;
}

interface Viewport {
  readonly containerRef: RefObject<HTMLDivElement | null>;
  readonly svgAttributes: { width: number; height: number; viewBox: string };
  readonly dragHandlers: DragHandlers;
  /** Multiplies the scale by `factor`, and keeps the point at the center of the viewport there. */
  zoomBy(factor: number): void;
  zoomToFit(): void;
}

/**
 * Scrolls to `focusAreas` when `layout` changes, and when `focusAreas` change and are not already visible. If the areas
 * do not fit in the viewport together, the first area is shown.
 */
export function useViewport(layout: Layout | undefined, focusAreas: readonly Rectangle[]): Viewport {
  const containerRef = useRef<HTMLDivElement>(null);
  const [viewportSize, setViewportSize] = useState<Point>([0, 0]);
  const [userZoom, setUserZoom] = useState<{ layout?: Layout; scale: number; center: Point }>();
  useEffect(() => {
    const container = containerRef.current!;
    const observer = new ResizeObserver(() => setViewportSize([container.offsetWidth - 2, container.offsetHeight - 2]));
    observer.observe(container);
    return () => observer.disconnect();
  }, []);
  const { left = 0, top = 0, right = 0, bottom = 0 } = layout?.bounds ?? {};
  const [width, height] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const fitScale = Math.min(1.1, viewportSize[0] / width, viewportSize[1] / height);
  const scale = userZoom && userZoom.layout === layout ? userZoom.scale : Math.max(fitScale, MIN_DEFAULT_SCALE);

  /** Returns the part of the diagram that the viewport shows, in the coordinates of the layout. */
  const getVisibleArea = (): Rectangle => {
    const container = containerRef.current!;
    const frame = container.getBoundingClientRect();
    const svg = container.querySelector('svg')?.getBoundingClientRect() ?? frame;
    const [x, y] = [left - MARGIN + (frame.left - svg.left) / scale, top - MARGIN + (frame.top - svg.top) / scale];
    return { left: x, top: y, right: x + container.clientWidth / scale, bottom: y + container.clientHeight / scale };
  };
  const scrollToPoint = ([x, y]: Point): void => {
    const [centerX, centerY] = getCenter(getVisibleArea());
    containerRef.current!.scrollBy((x - centerX) * scale, (y - centerY) * scale);
  };
  const isVisible = (area: Rectangle): boolean => {
    const visibleArea = getVisibleArea();
    return containsPoint(visibleArea, [area.left, area.top]) && containsPoint(visibleArea, [area.right, area.bottom]);
  };
  const scrollToFocus = (): void => {
    if (focusAreas.length === 0) return scrollToPoint([(left + right) / 2, top]);
    scrollToPoint(getCenter(computeBounds(focusAreas)));
    if (!isVisible(focusAreas[0])) scrollToPoint(getCenter(focusAreas[0]));
  };
  const isDisplayed = viewportSize[0] > 0;
  useLayoutEffect(scrollToFocus, [layout, isDisplayed]);
  useLayoutEffect(() => void (focusAreas.every(isVisible) || scrollToFocus()), [JSON.stringify(focusAreas)]);
  useLayoutEffect(() => userZoom && scrollToPoint(userZoom.center), [userZoom]);

  const setScale = (newScale: number): void =>
    setUserZoom({ layout, scale: newScale, center: getCenter(getVisibleArea()) });
  return {
    containerRef,
    svgAttributes: {
      width: width * scale,
      height: height * scale,
      viewBox: `${left - MARGIN} ${top - MARGIN} ${width} ${height}`,
    },
    dragHandlers: useDragHandlers(containerRef),
    zoomBy: (factor) => setScale(Math.min(4, Math.max(0.05, scale * factor))),
    zoomToFit: () => setScale(fitScale),
  };
}

function useDragHandlers(containerRef: RefObject<HTMLDivElement | null>): DragHandlers {
  const drag = useRef<{ start: Point; startScroll: Point; hasMoved: boolean }>(undefined);
  return {
    onPointerDown({ clientX, clientY, offsetX, offsetY, target, pointerType }) {
      const container = containerRef.current!;
      const isOnScrollbar =
        target === container && (offsetX >= container.clientWidth || offsetY >= container.clientHeight);
      // Start a drag only for a mouse outside the scrollbars. The browser handles touch and scrollbar scrolling itself.
      drag.current =
        pointerType === 'mouse' && !isOnScrollbar
          ? { start: [clientX, clientY], startScroll: [container.scrollLeft, container.scrollTop], hasMoved: false }
          : undefined;
    },
    onPointerMove({ clientX, clientY, buttons, pointerId }) {
      if (buttons !== 1) drag.current = undefined;
      if (!drag.current) return;
      const { start, startScroll } = drag.current;
      drag.current.hasMoved ||= getDistance(start, [clientX, clientY]) > DRAG_THRESHOLD;
      if (!drag.current.hasMoved) return;
      containerRef.current!.setPointerCapture(pointerId);
      containerRef.current!.scrollTo(startScroll[0] + start[0] - clientX, startScroll[1] + start[1] - clientY);
    },
    onClickCapture(event) {
      if (drag.current?.hasMoved) event.stopPropagation();
    },
  };
}
