import { copyString } from '../xml/strings.js';
import type { ElementFrame } from './element-frame.js';
import type { DocumentExtras, XmlTrivia } from './extras.js';

/**
 * Attaches each comment and processing instruction to the content that follows it, so that they stay together across
 * edits.
 */
export class TriviaCollector {
  private pending: XmlTrivia[] = [];

  constructor(private readonly document: DocumentExtras) {}

  /**
   * Records the comment or processing instruction `markup`. `frame` is the reader's state for the enclosing element, or
   * `undefined` outside the root element.
   */
  addTrivia(markup: string, frame: ElementFrame | undefined): void {
    const trivia = { markup: copyString(markup) };
    if (!frame) (this.document.namespaces ? this.document.epilogue : this.document.prologue).push(trivia);
    else if (frame.kind === 'raw') frame.raw!.content.push(trivia);
    else if (frame.kind === 'object' && frame.layout!.keepsOrder) frame.ensureExtras().content.push(trivia);
    else this.pending.push(trivia);
  }

  /** Whether some comment or processing instruction is still to be attached to the content that follows it. */
  hasPending(): boolean {
    return this.pending.length > 0;
  }

  handleOpen(frame: ElementFrame, parent: ElementFrame): void {
    if (!this.hasPending()) return;
    if (frame.kind === 'object') frame.ensureExtras().leadingTrivia = this.takePending();
    else if (parent.kind !== 'object') return;
    else if (frame.kind === 'raw') {
      const { content } = parent.ensureExtras();
      const element = content.pop()!;
      for (const item of [...this.takePending(), element]) content.push(item);
    } else this.attachInside(parent, `${parent.lastBinding?.feature.name}.${parent.lastIndex}`);
  }

  handleClose(frame: ElementFrame): void {
    if (!this.hasPending()) return;
    if (frame.kind === 'object') this.attachInside(frame, '');
    else if (frame.kind === 'top') for (const trivia of this.takePending()) this.document.epilogue.push(trivia);
  }

  private attachInside(frame: ElementFrame, key: string): void {
    const innerTrivia = (frame.ensureExtras().innerTrivia ??= new Map());
    innerTrivia.set(key, [...(innerTrivia.get(key) ?? []), ...this.takePending()]);
  }

  private takePending(): XmlTrivia[] {
    return this.pending.splice(0);
  }
}
