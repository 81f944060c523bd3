import type { Diagram } from '../diagrams/diagram.js';
import { formatDot } from './dot.js';
import { positionEndLabels } from './end-labels.js';
import type { Layout, Point } from './geometry.js';

interface GraphvizOutput {
  bb: string;
  objects?: { pos: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

const parseNumbers = (text: string): number[] => text.split(',').map(Number);

function parseLayout({ bb, objects = [], edges = [] }: GraphvizOutput): Layout {
  const [left, y1, right, y2] = parseNumbers(bb);
  const parsePoint = (text: string): Point => [parseNumbers(text)[0] - left, parseNumbers(text)[1] - Math.min(y1, y2)];
  const routes = edges
    .sort((a, b) => Number(a.id) - Number(b.id))
    .map(({ pos, lp }) => ({
      points: pos?.split(' ').map(parsePoint) ?? [],
      label: lp ? parsePoint(lp) : undefined,
    }));
  const bounds = { left: 0, top: 0, right: right - left, bottom: Math.abs(y2 - y1) };
  return { bounds, centers: objects.map(({ pos }) => parsePoint(pos)), routes };
}

/** Computes diagram layouts in a worker. A new request cancels the running one, whose promise then never settles. */
export class LayoutClient {
  private worker: Worker | undefined;
  private isBusy = false;
  private lastRequest: { key: string; layout: Promise<Layout> } | undefined;

  computeLayout(diagram: Diagram): Promise<Layout> {
    const dot = formatDot(diagram);
    const key = JSON.stringify([dot, diagram.edges.map(({ from, label, to }) => [from.label, label, to.label])]);
    if (this.lastRequest?.key !== key)
      this.lastRequest = { key, layout: this.runGraphviz(dot).then((layout) => positionEndLabels(diagram, layout)) };
    return this.lastRequest.layout;
  }

  private runGraphviz(dot: string): Promise<Layout> {
    if (this.isBusy) this.stopWorker();
    const worker = (this.worker ??= new Worker('layout.js', { type: 'module' }));
    this.isBusy = true;
    worker.postMessage(dot);
    return new Promise((resolve, reject) => {
      const rejectLayout = (cause: string): void => {
        this.stopWorker();
        reject(new Error(`The diagram could not be laid out. ${cause}`));
      };
      worker.onerror = () => rejectLayout('Its worker did not start.');
      worker.onmessage = ({ data }) => {
        this.isBusy = false;
        if (data.failure) rejectLayout(data.failure);
        else resolve(parseLayout(JSON.parse(data.json)));
      };
    });
  }

  private stopWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
