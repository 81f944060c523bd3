import { getQualifiedName } from '../../../../metamodel/elements.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { getUserClasses } from '../diagrams/class-diagram.js';

export interface ClassEntry {
  readonly id: number;
  readonly name: string;
  readonly qualifiedName: string;
  readonly abstract: boolean;
  /** The number of objects, including those of subclasses. */
  readonly objectCount: number;
}

/** A summary of a model: its classes, its OCL documents, and whether it has transition rules. */
export interface Outline {
  readonly classes: readonly ClassEntry[];
  readonly documents: readonly { readonly name: string; readonly text: string }[];
  readonly hasTransitions: boolean;
}

export function buildOutline(model: Model): Outline {
  const { workspace, state } = getCore(model);
  const classes = getUserClasses(workspace).map((type) => ({
    id: type.id,
    name: type.name,
    qualifiedName: getQualifiedName(type),
    abstract: type.abstract,
    objectCount: state.getExtent(type).length,
  }));
  return {
    classes: classes.sort((a, b) => a.name.localeCompare(b.name)),
    documents: workspace.oclDocuments.map(({ text }) => text.getLocation(0).source),
    hasTransitions: workspace.henshinSources.length > 0,
  };
}
