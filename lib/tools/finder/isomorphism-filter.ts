// Filters out instances that are isomorphic to one already found.
import { isReference, type Feature } from '../../../metamodel/elements.js';
import { ColorRefiner, sortIndexesByColor } from '../../../metamodel/state/color-refinement.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { mixBits, mixHash } from '../../../metamodel/support/hash.js';
import { serializeKey } from '../../ocl/runtime/equality.js';

/**
 * A link between two objects. `from` and `to` are indexes into the state's object list; `label` identifies the
 * reference.
 */
type Edge = readonly [from: number, label: number, to: number];

interface Graph {
  /**
   * The initial color of each vertex (object) for the isomorphism test. Two objects that the solver added have the same
   * color if they have the same class and attribute values. Each object of the input state has a unique color.
   */
  readonly labels: readonly number[];
  readonly edges: readonly Edge[];
  readonly refiner: ColorRefiner;
  /**
   * The color of each vertex after color refinement (1-dimensional Weisfeiler-Leman). Colors are hashes that may
   * collide, so equal colors do not prove that two vertices correspond.
   */
  readonly colors: number[];
}

/** Detects states that are equal up to a renumbering of the objects that the finder added to the input state. */
export class IsomorphismFilter {
  private readonly labelsBySignature = new Map<string, number>();
  private readonly graphsByColors = new Map<string, Graph[]>();

  constructor(private readonly partialState: State) {}

  /**
   * Records `state`, and returns true if no isomorphic state was added before. Attributes outside
   * `distinguishingFeatures` are ignored. `onStep` is called in each step of the isomorphism search, and may throw to
   * abort it.
   */
  addIfNew(state: State, distinguishingFeatures: ReadonlySet<Feature>, onStep: () => void): boolean {
    const objects = state.getObjects();
    const indexes = new Map(objects.map((object, index) => [object, index]));
    const labels = objects.map((object) => this.getLabel(state, object, indexes, distinguishingFeatures));
    const edges = collectEdges(state, indexes);
    const refiner = new ColorRefiner();
    for (const edge of edges) refiner.addEdge(...edge);
    const graph = { labels, edges, refiner, colors: refiner.refineColors(labels.map(mixBits)) };
    const similarGraphs = getOrCompute(this.graphsByColors, formatColors(graph.colors), () => []);
    if (similarGraphs.some((other) => areIsomorphic(graph, other, onStep))) return false;
    similarGraphs.push(graph);
    return true;
  }

  /**
   * Returns the node label of `object` for the graph isomorphism test. Two objects get the same label if they have the
   * same class, the same values of `distinguishingFeatures` and the same links to metamodel elements (the objects that
   * are not keys of `indexes`). An object that was given in the input state gets a unique label.
   */
  private getLabel(
    state: State,
    object: ObjectId,
    indexes: ReadonlyMap<ObjectId, number>,
    distinguishingFeatures: ReadonlySet<Feature>,
  ): number {
    const { id, allFeatures } = state.getClass(object);
    const values = allFeatures.map((feature) =>
      isReference(feature)
        ? state.getTargets(object, feature).filter((target) => !indexes.has(target))
        : distinguishingFeatures.has(feature) && state.getValues(object, feature).map(serializeKey),
    );
    const signature = JSON.stringify([this.partialState.has(object) ? object : -1, id, values]);
    return getOrCompute(this.labelsBySignature, signature, () => this.labelsBySignature.size + 1);
  }
}

const formatColors = (colors: readonly number[]): string => Int32Array.from(colors).sort().join();

/** Returns an edge for each link among the objects in `indexes`, labeled `2 * feature.id`, plus 1 for a self-loop. */
function collectEdges(state: State, indexes: ReadonlyMap<ObjectId, number>): Edge[] {
  return [...indexes].flatMap(([object, from]) =>
    state
      .getClass(object)
      .allFeatures.filter(isReference)
      .flatMap((feature) =>
        state
          .getTargets(object, feature)
          .flatMap((target) => indexes.get(target) ?? [])
          .map((to): Edge => [from, 2 * feature.id + Number(to === from), to]),
      ),
  );
}

/** Returns the labels and edges of `graph`, with each vertex renumbered by its index in `order`. */
function formatGraph({ labels, edges }: Graph, order: readonly number[]): string {
  const ranks = new Map(order.map((vertex, rank) => [vertex, rank]));
  const rankedEdges = edges.map(([from, label, to]) => `${ranks.get(from)} ${label} ${ranks.get(to)}`);
  return `${order.map((vertex) => labels[vertex])};${rankedEdges.sort()}`;
}

/**
 * Tests two graphs for isomorphism by individualization and refinement, as nauty does. Vertex colors are hashes and
 * only prune the search: a mapping is accepted only after comparing labels and edges.
 */
function areIsomorphic(a: Graph, b: Graph, onStep: () => void, depth = 0): boolean {
  onStep();
  if (formatColors(a.colors) !== formatColors(b.colors)) return false;
  const order = sortIndexesByColor(a.colors);
  if (formatGraph(a, order) === formatGraph(b, sortIndexesByColor(b.colors))) return true;
  const vertex = order.find((candidate, rank) => a.colors[candidate] === a.colors[order[rank + 1]]);
  if (vertex === undefined) return false;
  const individualizeVertex = (graph: Graph, index: number): Graph => ({
    ...graph,
    colors: graph.refiner.refineColors(graph.colors.with(index, mixHash(graph.colors[index], depth + 1))),
  });
  const refined = individualizeVertex(a, vertex);
  return b.colors.some(
    (color, index) =>
      color === a.colors[vertex] && areIsomorphic(refined, individualizeVertex(b, index), onStep, depth + 1),
  );
}
