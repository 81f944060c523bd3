// The content of a diagram, before layout. All strings are plain text, not markup.

export type StyleClass =
  'abstract' | 'object' | 'initial' | 'final' | 'open' | 'trace' | 'added' | 'deleted' | 'changed' | 'absent';

export interface DiagramNode {
  readonly id: string;
  readonly shape: 'box' | 'diamond' | 'point' | 'circle';
  readonly title: string;
  /** The text above the title, such as `«interface»`. */
  readonly keywords?: string;
  readonly lines?: readonly string[];
  /** The labels of the qualifier boxes along the bottom of the node, to which edges can attach. */
  readonly qualifiers?: readonly string[];
  readonly styleClasses?: readonly StyleClass[];
  /** The ID of the object, class or state that a click on the node selects. */
  readonly selectionId?: number;
}

export interface EdgeEnd {
  readonly node: string;
  readonly label?: string;
  readonly tip?: 'arrow' | 'triangle' | 'composite' | 'shared';
  /** If this end of the edge attaches to one of the UML qualifier boxes drawn on `node`: the index of that box. */
  readonly qualifier?: number;
}

export interface DiagramEdge {
  readonly from: EdgeEnd;
  readonly to: EdgeEnd;
  readonly label?: string;
  readonly tooltip?: string;
  readonly dashed?: boolean;
  /** The Graphviz rank (row) of `to`: the `same` as that of `from`, or `any`. By default `to` is below `from`. */
  readonly rank?: 'same' | 'any';
  readonly styleClasses?: readonly StyleClass[];
}

export interface Diagram {
  readonly nodes: readonly DiagramNode[];
  readonly edges: readonly DiagramEdge[];
  /** A caption that reports how many elements were omitted. */
  readonly note?: string;
}
