// Loading a metamodel twice creates two sets of classes. This maps one set to the other by name.
import {
  formatFeatureName,
  getQualifiedName,
  type Class,
  type Classifier,
  type EnumLiteral,
  type Feature,
} from '../../../metamodel/elements.js';
import {
  addBlankPages,
  getAssignedFlagFormat,
  getColumnFormat,
  SYSTEM,
  type Column,
  type Page,
} from '../../../metamodel/state/pages.js';
import { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatType } from '../../../metamodel/types.js';
import type { Value } from '../../../metamodel/values.js';
import { mapStoredValue } from './stored-values.js';

function throwMetamodelMismatch(reason: string): never {
  throw new OclError({ message: `The two states are not of one metamodel: ${reason}.` });
}

export class MetamodelMapping {
  private readonly classifiers = new Map<Classifier, Classifier>();
  private readonly features = new Map<Feature, Feature>();
  private readonly byName = new Map<string, Classifier[]>();

  /** Creates a mapping into the metamodel of `target`. */
  constructor(private readonly target: State) {
    for (const { classId } of target.data.pages) {
      this.classifiers.set(target.metamodel.classes[classId], target.metamodel.classes[classId]);
    }
    for (const classifier of target.metamodel.packages.flatMap(({ classifiers }) => classifiers)) {
      getOrCompute(this.byName, classifier.name, () => []).push(classifier);
    }
  }

  mapClassifier<T extends Classifier>(source: T): T {
    if (!this.classifiers.has(source)) {
      const sameNameClassifiers = (this.byName.get(source.name) ?? []).filter(({ kind }) => kind === source.kind);
      const sameQualifiedName = sameNameClassifiers.filter(
        (candidate) => getQualifiedName(candidate) === getQualifiedName(source),
      );
      const exact = sameQualifiedName.find((candidate) => candidate.package?.uri === source.package?.uri);
      const found =
        exact ?? sameQualifiedName[0] ?? (sameNameClassifiers.length === 1 ? sameNameClassifiers[0] : undefined);
      this.classifiers.set(source, found ?? throwMetamodelMismatch(`only one has ${getQualifiedName(source)}`));
    }
    return this.classifiers.get(source) as T;
  }

  mapFeature(source: Feature): Feature {
    return getOrCompute(this.features, source, () => this.findFeature(source));
  }

  private findFeature(source: Feature): Feature {
    const owner = this.mapClassifier(source.owner);
    const rank = source.owner.features.filter(({ name }) => name === source.name).indexOf(source);
    const found = owner.features.filter(({ name }) => name === source.name)[rank];
    const name = formatFeatureName(source);
    if (!found) throwMetamodelMismatch(`only one has ${name}`);
    const getSignature = (feature: Feature): string => {
      const { type } = feature;
      return `${getColumnFormat(feature).layout} ${type?.kind === 'datatype' ? type.primitive : type && formatType(type)}`;
    };
    return getSignature(found) === getSignature(source)
      ? found
      : throwMetamodelMismatch(`${name} has another type in each`);
  }

  mapValue(value: Value, { type }: Feature): Value {
    const mapLiteral = ({ enumeration, name }: EnumLiteral): EnumLiteral =>
      this.mapClassifier(enumeration).literals.find((candidate) => candidate.name === name) ??
      throwMetamodelMismatch(`only one has ${enumeration.name}::${name}`);
    return mapStoredValue(value, type, { mapLiteral });
  }

  /** Returns `source` with the same object ids, as an instance of the target metamodel. */
  mapState(source: State): State {
    const { metamodel } = this.target;
    const { data } = source;
    const from = data.pages.map(({ classId }) => source.metamodel.classes[classId]);
    const to: Class[] = from.map((type) => this.mapClassifier(type));
    if (source.metamodel === metamodel && to.every((type, page) => type === from[page])) return source;
    const columns: (Column | undefined)[] = [];
    const mapFeatureId = (featureId: number): number => this.mapFeature(source.metamodel.features[featureId]).id;
    to.forEach((type, page) => {
      addBlankPages(columns, page, type.allFeatures);
      for (const { index } of Object.values(SYSTEM)) columns[index]![page] = data.columns[index]![page];
      const [containers, containing] = [
        source.getColumn(SYSTEM.container)[page],
        source.getColumn(SYSTEM.containingFeature),
      ];
      const ids = (containing[page] as Int32Array).map((id, slot) =>
        (containers[slot] as number) < 0 ? 0 : mapFeatureId(id),
      );
      columns[SYSTEM.containingFeature.index]![page] = ids;
      for (const feature of from[page].allFeatures) this.copyPage(source, feature, page, type, columns);
    });
    return new State(metamodel, {
      ...data,
      columns,
      pages: data.pages.map((header, page) => ({ ...header, classId: to[page].id })),
      dangling: data.dangling.map((entry) => ({ ...entry, featureId: mapFeatureId(entry.featureId) })),
      overflowLinks: data.overflowLinks?.map((entry) => ({ ...entry, featureId: mapFeatureId(entry.featureId) })),
    });
  }

  private copyPage(source: State, feature: Feature, page: number, type: Class, columns: (Column | undefined)[]): void {
    const format = getColumnFormat(feature);
    const cells = source.getColumn(format)[page];
    const assigned = feature.unsettable ? source.getColumn(getAssignedFlagFormat(feature))[page] : undefined;
    if (cells === format.blank && feature.defaultValue === null && !(assigned as number[])?.includes(1)) return;
    const counterpart = this.mapFeature(feature);
    if (!counterpart.owner.descendants.includes(type))
      throwMetamodelMismatch(`only in one does ${type.name} have ${feature.name}`);
    const convertCell = (cell: unknown): unknown =>
      Array.isArray(cell) ? cell.map(convertCell) : this.mapValue(cell as Value, feature);
    const isPlain = !Array.isArray(cells) || feature.type?.kind === 'datatype';
    columns[getColumnFormat(counterpart).index]![page] = isPlain ? cells : (convertCell(cells) as Page);
    if (assigned && counterpart.unsettable) columns[getAssignedFlagFormat(counterpart).index]![page] = assigned;
  }
}
