import { getPlayedEnds } from '../../../../metamodel/association-routes.js';
import type { Feature } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import type { FindingPolicy } from '../finding-policy.js';
import type { StructuralFault } from '../report.js';
import { appendFinding } from '../streamed-report.js';
import { createFinding } from '../validated-objects.js';
import { AssociationNavigator, type AssociationCheck } from './association-check.js';
import { createCompositionCheck, createLinkUniquenessCheck, createSubsetCheck } from './association-links.js';
import {
  generateAllBatches,
  groupIntoBatches,
  type Batch,
  type CheckContext,
  type DerivedValueProvider,
  type FeatureCheck,
} from './check-context.js';
import { createEndMultiplicityCheck } from './end-multiplicities.js';
import { createFacetCheck } from './facets.js';
import { createMultiplicityCheck } from './feature-multiplicities.js';
import { createOppositeCheck, createUnresolvedReferenceCheck } from './references.js';
import { createIdUniquenessCheck, createKeyUniquenessCheck } from './uniqueness.js';

const FEATURE_CHECKS: readonly FeatureCheck[] = [
  createMultiplicityCheck,
  createUnresolvedReferenceCheck,
  createOppositeCheck,
  createFacetCheck,
  createIdUniquenessCheck,
  createKeyUniquenessCheck,
];

const ASSOCIATION_CHECKS: readonly AssociationCheck[] = [
  createEndMultiplicityCheck,
  createLinkUniquenessCheck,
  createCompositionCheck,
  createSubsetCheck,
];

/**
 * Runs the checks of EMF's Diagnostician and those for UML associations, on `objects` or else on every validated
 * object.
 */
export function checkStructure(
  state: State,
  getDerivedValues: DerivedValueProvider,
  objects?: Iterable<ObjectId>,
  policy: FindingPolicy = {},
): StructuralFault[] {
  const structuralFaults: StructuralFault[] = [];
  const report: CheckContext['report'] = (kind, object, { name }, message, detail) => {
    const subject = { rule: `structure/${kind}/${name}`, state, object, detail };
    if (policy.isSuppressed?.(subject)) return;
    const fingerprint = policy.computeFingerprint?.(subject);
    const finding = { ...createFinding(state, object), message, ...(fingerprint && { fingerprint }) };
    appendFinding(structuralFaults, { kind, feature: name, ...finding });
  };
  runStructureChecks(state, getDerivedValues, report, objects);
  return structuralFaults.sort(compareByLocation);
}

/**
 * Calls `report` for each structural fault of `objects`, or of all objects if omitted. A duplicate ID is found only if
 * both objects that have it are among those checked.
 */
export function runStructureChecks(
  state: State,
  getDerivedValues: DerivedValueProvider,
  report: CheckContext['report'],
  objects?: Iterable<ObjectId>,
): void {
  const dangling = groupDanglingByFeature(state);
  const selectedBatches = objects && [...groupIntoBatches(state, objects)];
  const getBatches = (): Iterable<Batch> => selectedBatches ?? generateAllBatches(state);
  const context: CheckContext = {
    state,
    getDerivedValues,
    report,
    getBatches,
    getDanglingHrefs: (feature) => dangling.get(feature.id),
  };
  const checks = FEATURE_CHECKS.map((createCheck) => createCheck(context));
  const navigator = new AssociationNavigator(context);
  const endChecks = ASSOCIATION_CHECKS.map((createCheck) => createCheck(context, navigator));
  for (const batch of getBatches()) {
    for (const feature of batch.type.allFeatures.filter(isCheckedFeature)) {
      for (const check of checks) check(feature, batch);
    }
    for (const end of getPlayedEnds(batch.type)) for (const check of endChecks) check(end, batch.objects);
  }
}

/**
 * Whether the per-feature checks apply to `feature`. They skip association ends, which are checked per association,
 * features that oclkit adds internally, and features without a type, which are errors in the metamodel.
 */
function isCheckedFeature(feature: Feature): boolean {
  return !feature.end && !feature.implicit && feature.type !== undefined;
}

function groupDanglingByFeature(state: State): Map<number, Map<ObjectId, string[]>> {
  const byFeature = new Map<number, Map<ObjectId, string[]>>();
  for (const { featureId, object, href } of state.data.dangling) {
    const byObject = byFeature.get(featureId) ?? new Map<ObjectId, string[]>();
    const hrefs = byObject.get(object) ?? [];
    hrefs.push(href);
    byFeature.set(featureId, byObject.set(object, hrefs));
  }
  return byFeature;
}

function compareByLocation(
  { file: a = '', line: lineA = 0 }: StructuralFault,
  { file = '', line = 0 }: StructuralFault,
): number {
  return a === file ? lineA - line : a < file ? -1 : 1;
}
