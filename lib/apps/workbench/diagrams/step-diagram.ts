// Draws the steps of a state space path on one object diagram that contains every object and link of any step, so that
// the layout is stable. The steps are replayed from the initial state, because the explored states are stored only up
// to isomorphism and so do not preserve object names.
import { getLinkClassAssociations, getQualifiers } from '../../../../metamodel/associations.js';
import { isMany, isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import type { Step, StepChange } from '../../../tools/model-checker/explore.js';
import { formatAttributeValues } from '../objects.js';
import type { TraceNames } from '../trace-names.js';
import type { Diagram, DiagramEdge, DiagramNode, StyleClass } from './diagram.js';
import { collectNeighborhood } from './neighborhood.js';
import { mergeMutualArrows } from './notation.js';
import {
  buildLinkEdge,
  buildLinkShape,
  buildLinkSubdiagram,
  buildObjectNode,
  buildReferenceEdges,
  getAttributes,
} from './object-diagram.js';

/**
 * Builds the object diagram after the first `stepCount` steps of `path`, highlighting the changes of the last of them.
 */
export function buildStepDiagram(
  model: Model,
  names: TraceNames,
  path: readonly Step[],
  stepCount: number,
  hiddenClassIds: ReadonlySet<number>,
): Diagram {
  const replay = new PathReplay(model, names, path, hiddenClassIds);
  let after = replay.takeSnapshot();
  let before = after;
  path.forEach(({ changes }, index) => {
    replay.applyStep(changes);
    if (index < stepCount) [before, after] = [after, replay.takeSnapshot()];
  });
  const getChangeStyles = (key: string): StyleClass[] => {
    if (!after.has(key)) return [before.has(key) ? 'deleted' : 'absent'];
    if (!before.has(key)) return ['added'];
    return before.get(key) === after.get(key) ? [] : ['changed'];
  };
  const isHidden = (id: string): boolean => hiddenClassIds.has(replay.classes.get(id)?.id ?? -1);
  const nodes = [...replay.nodes.values()].filter(({ id }) => !isHidden(id));
  const ids = new Set(nodes.map(({ id }) => id));
  return {
    nodes: nodes.map((node) => ({
      ...node,
      lines: after.get(node.id) ?? before.get(node.id) ?? node.lines,
      styleClasses: ['object', ...getChangeStyles(node.id)],
    })),
    edges: mergeMutualArrows(
      [...replay.edges]
        .filter(([, { from, to }]) => ids.has(from.node) && ids.has(to.node))
        .map(([key, edge]) => ({ ...edge, styleClasses: getChangeStyles(key) })),
    ),
  };
}

/** The keys of the nodes and edges that exist at one step, with the text lines of each node. */
type Snapshot = ReadonlyMap<string, readonly string[] | undefined>;

class PathReplay {
  readonly nodes = new Map<string, DiagramNode>();
  readonly edges = new Map<string, DiagramEdge>();
  readonly classes = new Map<string, Class>();
  private readonly present = new Map<string, readonly string[] | undefined>();
  /**
   * Maps the key of each node and edge that is part of the drawing of an n-ary, qualified or association class link to
   * the ID of the object that represents the link.
   */
  private readonly linkIds = new Map<string, string>();

  constructor(
    private readonly model: Model,
    private readonly names: TraceNames,
    path: readonly Step[],
    hiddenClassIds: ReadonlySet<number>,
  ) {
    const involvedNames = path.flatMap(({ match, changes }) => [
      ...changes.map(({ object }) => object),
      ...match.map(({ value }) => value),
    ]);
    const focusObjects = [...new Set(involvedNames)].flatMap((name) => names.findObject(name) ?? []);
    const shown = collectNeighborhood(model, { focusObjects, depth: Infinity, hiddenClassIds });
    for (const object of shown) {
      const box = buildObjectNode(model, object, names.findName(object));
      // Omit derived values, which would have to be recomputed for each step.
      const lines = box.lines!.filter((line) => !line.startsWith('/'));
      this.addNode({ ...box, lines, selectionId: undefined }, getCore(model).state.getClass(object));
      this.addLinkShape(box.id, buildLinkSubdiagram(model, object));
      for (const link of buildReferenceEdges(model, object, shown)) if (!link[1].dashed) this.addEdge(...link);
    }
  }

  takeSnapshot(): Snapshot {
    const isPresent = (key: string): boolean => {
      const [edge, linkId] = [this.edges.get(key), this.linkIds.get(key)];
      if (linkId !== undefined && !this.present.has(linkId)) return false;
      return !edge || (this.present.has(edge.from.node) && this.present.has(edge.to.node));
    };
    return new Map([...this.present].filter(([key]) => isPresent(key)));
  }

  applyStep(changes: readonly StepChange[]): void {
    for (const change of changes) this.applyChange(change);
    for (const { kind, object } of changes) if (kind === 'create') this.addCreatedLink(object, changes);
  }

  /**
   * If the new object `name` represents a link (n-ary, qualified or of an association class), draws the link with the
   * end objects and qualifier values that `changes` assign.
   */
  private addCreatedLink(name: string, changes: readonly StepChange[]): void {
    const type = this.classes.get(name)!;
    const [association] = getLinkClassAssociations(type);
    if (!association) return;
    const getValue = (feature: Feature): string =>
      changes.flatMap((change) =>
        change.kind === 'set' && change.object === name && change.feature === feature.name ? change.after : [],
      )[0] ?? this.formatDefaultValue(feature);
    const participantIds = association.ends.map(({ participant }) => this.getNodeId(getValue(participant!)));
    this.addLinkShape(name, buildLinkShape(name, type, participantIds, getQualifiers(association).map(getValue)));
  }

  private addLinkShape(linkId: string, shape: Diagram | undefined): void {
    for (const node of shape?.nodes ?? []) {
      this.nodes.set(node.id, node);
      this.present.set(node.id, undefined);
      this.linkIds.set(node.id, linkId);
    }
    shape?.edges.forEach((edge, index) => {
      const key = `link ${linkId} edge ${index}`;
      this.addEdge(key, edge);
      this.linkIds.set(key, linkId);
    });
  }

  private applyChange(change: StepChange): void {
    const id = this.getNodeId(change.object);
    if (change.kind === 'create') return this.createObjectNode(id, change.className);
    if (!('feature' in change)) return void this.present.delete(id);
    const feature = this.classes.get(id)?.allFeatures.find(({ name }) => name === change.feature);
    // Skip the references between an object that represents a link and the objects at the link's ends: `addLinkShape`
    // draws those as one association line.
    if (!feature || feature.end?.participant || feature.opposite?.end?.participant) return;
    if (change.kind === 'set' && !isReference(feature)) {
      const prefix = `${feature.name} = `;
      const lines = this.present.get(id)?.map((line) => (line.startsWith(prefix) ? prefix + change.after : line));
      return void this.present.set(id, lines);
    }
    // A `set` change of a many-valued reference only reorders its targets, which the edges do not show.
    if (change.kind === 'set' && isMany(feature)) return;
    const [oldTarget, newTarget] =
      change.kind === 'set' ? [change.before, change.after] : [change.target, change.target];
    if (change.kind !== 'add') this.present.delete(buildLinkEdge(id, feature, this.getNodeId(oldTarget))[0]);
    if (change.kind !== 'remove') this.addEdge(...buildLinkEdge(id, feature, this.getNodeId(newTarget)));
  }

  private getNodeId(name: string): string {
    return `${this.names.findObject(name) ?? name}`;
  }

  private createObjectNode(id: string, className: string): void {
    const candidates = getCore(this.model).state.metamodel.classes.filter(({ name }) => name === className);
    const type = candidates.find((candidate) => !candidate.package.builtIn) ?? candidates[0];
    const lines = getAttributes(type)
      .filter(({ derived }) => !derived)
      .map((attribute) => `${attribute.name} = ${this.formatDefaultValue(attribute)}`);
    this.addNode({ id, shape: 'box', title: `${id} : ${className}`, lines }, type);
  }

  private formatDefaultValue(feature: Feature): string {
    return formatAttributeValues(getCore(this.model).state, feature, isMany(feature) ? [] : [feature.defaultValue]);
  }

  private addNode(node: DiagramNode, type: Class): void {
    if (!type.implicit) this.nodes.set(node.id, node);
    this.classes.set(node.id, type);
    this.present.set(node.id, node.lines);
  }

  private addEdge(key: string, edge: DiagramEdge): void {
    this.edges.set(key, edge);
    this.present.set(key, undefined);
  }
}
