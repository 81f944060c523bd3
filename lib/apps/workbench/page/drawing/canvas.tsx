import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Diagram, DiagramEdge, DiagramNode } from '../../diagrams/diagram.js';
import { measureOuterSize } from '../../layout/dimensions.js';
import { createRectangle } from '../../layout/geometry.js';
import { LayoutClient } from '../../layout/layout.js';
import { Problems } from '../problems.js';
import { useAsyncResult, type AsyncResult } from '../use-async-result.js';
import { EdgeShape } from './edge-shape.js';
import { NodeShape } from './node-shape.js';
import { downloadSvg } from './svg-export.js';
import { useViewport } from './viewport.js';

interface Props {
  readonly label: string;
  readonly diagram: AsyncResult<Diagram>;
  readonly selectedId?: number;
  readonly highlightedIds?: readonly number[];
  /** The message to show if the diagram has no nodes. */
  readonly emptyMessage?: string;
  /** Controls and legend entries for the caption bar. */
  readonly children?: ComponentChildren;
  onSelect?(selectionId: number): void;
}

/**
 * The client of a layout worker for each kind of diagram. The map is global, so that the workers keep running when a
 * tab switch unmounts the `Canvas`.
 */
const layoutClients = new Map<string, LayoutClient>();

/** Whether the selected step of a witness or counterexample trace adds, deletes or changes this node or edge. */
function isChanged({ styleClasses = [] }: DiagramNode | DiagramEdge): boolean {
  return styleClasses.some((name) => name === 'added' || name === 'deleted' || name === 'changed');
}

export function Canvas({
  label,
  diagram,
  selectedId,
  highlightedIds = [],
  emptyMessage,
  children,
  onSelect,
}: Props): VNode {
  const layoutClient = useMemo(
    () => layoutClients.get(label) ?? layoutClients.set(label, new LayoutClient()).get(label)!,
    [label],
  );
  const { value: laidOutDiagram, problems } = useAsyncResult(() => {
    const { value } = diagram;
    return value && layoutClient.computeLayout(value).then((layout) => ({ ...value, layout }));
  }, [diagram.value]);
  const { nodes = [], edges = [], layout, note } = laidOutDiagram ?? {};
  const isSelected = ({ selectionId }: DiagramNode): boolean => selectionId !== undefined && selectionId === selectedId;
  const isHighlighted = ({ selectionId }: DiagramNode): boolean => highlightedIds.includes(selectionId!);
  const changedEnds = new Set(edges.filter(isChanged).flatMap(({ from, to }) => [from.node, to.node]));
  const focusNodes = [isSelected, isHighlighted, isChanged, ({ id }: DiagramNode) => changedEnds.has(id)].flatMap(
    (isInFocus) => nodes.filter(isInFocus),
  );
  const focusAreas = focusNodes.map((node) =>
    createRectangle(layout!.centers[nodes.indexOf(node)], measureOuterSize(node)),
  );
  const { containerRef, svgAttributes, zoomBy, zoomToFit, dragHandlers } = useViewport(layout, focusAreas);
  const saveSvg = (): void =>
    downloadSvg(containerRef.current!.querySelector('svg')!, `${label.toLowerCase().replaceAll(' ', '-')}.svg`);
  const titles = new Map(nodes.map(({ id, title }) => [id, title]));
  const errors = diagram.problems ?? problems;
  return (
    <figure class="canvas" aria-label={label}>
      <div class="sheet" ref={containerRef} {...dragHandlers}>
        <Problems errors={errors} />
        {!errors && nodes.length === 0 && <p class="empty">{laidOutDiagram ? emptyMessage : 'Drawing…'}</p>}
        {layout && nodes.length > 0 && (
          <svg {...svgAttributes}>
            {edges.map((edge, index) => (
              <EdgeShape edge={edge} route={layout.routes[index]} titles={titles} />
            ))}
            {nodes.map((node, index) => (
              <NodeShape
                key={node.id}
                node={node}
                center={layout.centers[index]}
                isSelected={isSelected(node)}
                isHighlighted={isHighlighted(node)}
                onSelect={onSelect}
              />
            ))}
          </svg>
        )}
      </div>
      <figcaption>
        {children}
        <span class="muted clip grow">{note}</span>
        <div class="tools">
          <button class="quiet small" aria-label="Zoom out" onClick={() => zoomBy(0.8)}>
            −
          </button>
          <button class="quiet small" aria-label="Zoom in" onClick={() => zoomBy(1.25)}>
            +
          </button>
          <button class="quiet small" onClick={zoomToFit}>
            Fit
          </button>
          <button
            class="quiet small"
            aria-label="Save as SVG"
            title="Save as SVG"
            disabled={nodes.length === 0}
            onClick={saveSvg}
          >
            SVG
          </button>
        </div>
      </figcaption>
    </figure>
  );
}
