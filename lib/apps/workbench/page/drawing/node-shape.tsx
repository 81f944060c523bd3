import type { VNode } from 'preact';
import type { DiagramNode } from '../../diagrams/diagram.js';
import {
  getHeaderHeight,
  getVisibleLines,
  LINE_HEIGHT,
  measureNode,
  measureOuterSize,
  PADDING,
  QUALIFIER_HEIGHT,
  truncateText,
} from '../../layout/dimensions.js';
import type { Point } from '../../layout/geometry.js';

interface Props {
  readonly node: DiagramNode;
  readonly center: Point;
  readonly isSelected: boolean;
  readonly isHighlighted: boolean;
  onSelect?(selectionId: number): void;
}

export function NodeShape({ node, center, isSelected, isHighlighted, onSelect }: Props): VNode {
  const { shape, title, styleClasses = [], selectionId } = node;
  const { width, height } = measureNode(node);
  const handleClick = onSelect && selectionId !== undefined ? () => onSelect(selectionId) : undefined;
  const handleKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    handleClick?.();
  };
  return (
    <g
      class={['node', shape, ...styleClasses, isSelected && 'selected', isHighlighted && 'involved']
        .filter(Boolean)
        .join(' ')}
      transform={`translate(${center.join(' ')})`}
      {...(handleClick && {
        role: 'button',
        tabindex: 0,
        'aria-label': title,
        onClick: handleClick,
        onKeyDown: handleKeyDown,
      })}
    >
      {shape === 'box' && <Box {...node} />}
      {shape === 'point' && <circle r={1.5} />}
      {shape === 'diamond' && (
        <path class="outline" d={`M${-width / 2} 0 0 ${-height / 2} ${width / 2} 0 0 ${height / 2}Z`} />
      )}
      {shape === 'circle' && (
        <>
          <circle class="outline" r={width / 2} />
          {styleClasses.includes('final') && <circle class="outline" r={width / 2 - 3} />}
          {styleClasses.includes('initial') && <path class="entry" d={`M${-width / 2 - 2} 0l-9 -5v10z`} />}
          <text class="title">{title}</text>
        </>
      )}
    </g>
  );
}

function Box(node: DiagramNode): VNode {
  const { title, keywords, qualifiers = [] } = node;
  const [{ width, height }, headerHeight, lines] = [measureNode(node), getHeaderHeight(node), getVisibleLines(node)];
  const qualifierWidth = width / qualifiers.length;
  return (
    <g transform={`translate(${-width / 2} ${-measureOuterSize(node).height / 2})`}>
      {qualifiers.map((text, index) => (
        <g class="qualifier" transform={`translate(${(index + 0.5) * qualifierWidth} ${height})`}>
          <rect x={5 - qualifierWidth / 2} width={qualifierWidth - 10} height={QUALIFIER_HEIGHT} />
          <text class="label" y={QUALIFIER_HEIGHT / 2}>
            {truncateText(text)}
          </text>
        </g>
      ))}
      <rect class="body" width={width} height={height} rx={5} />
      <rect class="head" width={width} height={headerHeight} rx={5} />
      {lines.length > 0 && <path class="divider" d={`M0 ${headerHeight}h${width}`} />}
      <rect class="outline" width={width} height={height} rx={5} />
      {keywords && (
        <text class="label" x={width / 2} y={12}>
          {truncateText(keywords)}
        </text>
      )}
      <text class="title" x={width / 2} y={headerHeight - 14}>
        {truncateText(title)}
      </text>
      {lines.map((line, index) => (
        <text x={PADDING} y={headerHeight + PADDING / 2 + (index + 0.5) * LINE_HEIGHT}>
          {truncateText(line)}
        </text>
      ))}
    </g>
  );
}
