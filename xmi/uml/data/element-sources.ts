// Records the XML element that each UML object of a state was read from, so that saving an edited state can patch the
// original file and leave its unedited text unchanged.
import type { StateBuilder } from '../../../metamodel/state/builder.js';
import { getLineageId } from '../../../metamodel/state/lineage.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import type { XmlElement } from '../../xml/tree.js';
import type { ElementDocuments } from './element-documents.js';

export interface ElementSources {
  readonly documents: ElementDocuments;
  readonly objects: ReadonlyMap<XmlElement, ObjectId>;
  /** The state as it was loaded, before any edit. */
  readonly loadedState: State;
}

const sourcesByBuilder = new WeakMap<StateBuilder, Omit<ElementSources, 'loadedState'>>();
const sourcesByLineage = new WeakMap<object, ElementSources>();

export function recordElementSources(builder: StateBuilder, sources: Omit<ElementSources, 'loadedState'>): void {
  sourcesByBuilder.set(builder, sources);
}

/**
 * Registers the XML from which `builder` read UML elements, if it read any, and returns `loadedState`, the state that
 * `builder` built. `findElementSources` then finds that XML for `loadedState` and for every edited version of it.
 */
export function attachElementSources(builder: StateBuilder, loadedState: State): State {
  const sources = sourcesByBuilder.get(builder);
  if (sources) sourcesByLineage.set(getLineageId(loadedState), { ...sources, loadedState });
  return loadedState;
}

export function findElementSources(state: State): ElementSources | undefined {
  return sourcesByLineage.get(getLineageId(state));
}
