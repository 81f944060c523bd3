import { getOtherEnds } from '../../../../metamodel/associations.js';
import type { End } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { Value } from '../../../../metamodel/values.js';
import { formatLiteral } from '../../../ocl/runtime/formatting.js';
import { groupBy } from '../group-by.js';
import {
  formatObjectList,
  getCombinationKey,
  type AssociationCheck,
  type AssociationNavigator,
} from './association-check.js';
import type { CheckContext } from './check-context.js';

/**
 * Checks the multiplicities of association ends. For a qualified end, the bounds apply to each qualifier value; for an
 * n-ary association, to each combination of objects at the other ends.
 */
export const createEndMultiplicityCheck: AssociationCheck = (context, navigator) => (from, objects) => {
  const { ends } = from.association;
  for (const to of getOtherEnds(from)) {
    if (to.lower === 0 && to.upper === Infinity && !to.ranges) continue;
    if (ends.length > 2) {
      // The multiplicity of `to` applies to each combination of objects at all the other ends. This code runs once for
      // each of those ends as `from`, so check only for the first, to avoid duplicate findings.
      if (from === getOtherEnds(to)[0]) for (const object of objects) checkCombinations(context, object, from, to);
    } else if (to.qualifiers.length > 0) for (const object of objects) checkQualified(context, object, from, to);
    else checkBinary(context, navigator, objects, to);
  }
};

export function allowsCount({ lower, upper, ranges }: End, count: number): boolean {
  return count >= lower && count <= upper && (ranges?.some(([min, max]) => count >= min && count <= max) ?? true);
}

function formatRequiredCount({ lower, upper, ranges }: End, count: number): string {
  if (lower === upper) return `needs exactly ${lower}`;
  if (count < lower) return `needs at least ${lower}`;
  if (count > upper) return `may have at most ${upper}`;
  const allowed = ranges!.map(([min, max]) => (min === max ? min : `${min}..${max === Infinity ? '*' : max}`));
  return `needs ${allowed.join(' or ')}`;
}

function getCountedTargets(end: End, targets: readonly ObjectId[]): readonly ObjectId[] {
  return end.unique && targets.length > 1 ? [...new Set(targets)] : targets;
}

function checkTargetCount(
  { state, report }: CheckContext,
  object: ObjectId,
  to: End,
  linkedObjects: readonly ObjectId[],
  formatQualification: () => string,
): void {
  const targets = getCountedTargets(to, linkedObjects);
  const count = targets.length;
  if (allowsCount(to, count)) return;
  const actual =
    count === 0 ? 'no object' : `${count} ${count === 1 ? 'object' : 'objects'} (${formatObjectList(state, targets)})`;
  const message = `'${to.name}' of ${to.association.name} has ${actual}${formatQualification()}, but ${formatRequiredCount(to, count)}.`;
  report('multiplicity', object, (to.feature ?? to.participant)!, message);
}

const formatNoQualification = (): string => '';

function checkBinary(
  context: CheckContext,
  navigator: AssociationNavigator,
  objects: readonly ObjectId[],
  to: End,
): void {
  const navigate = navigator.getNavigation(to);
  for (const object of objects) checkTargetCount(context, object, to, navigate(object), formatNoQualification);
}

/**
 * Checks the multiplicity of the qualified end `to` for each qualifier value that the links of `object` use. Unused
 * values are not checked, although the lower bound would strictly require a link for every possible value.
 */
function checkQualified(context: CheckContext, object: ObjectId, from: End, to: End): void {
  const { state } = context;
  const links = state.getTargets(object, from.participant!.opposite!);
  if (links.length === 0) return checkTargetCount(context, object, to, [], formatNoQualification);
  const getQualifierValues = (link: ObjectId): Value[] =>
    to.qualifiers.map((qualifier) => state.getValue(link, qualifier));
  for (const group of groupBy(links, (link) => getCombinationKey(getQualifierValues(link))).values()) {
    const targets = group.flatMap((link) => state.getTargets(link, to.participant!));
    checkTargetCount(context, object, to, targets, () => {
      const texts = getQualifierValues(group[0]).map((value, index) =>
        value !== null && to.qualifiers[index].type?.kind === 'class'
          ? formatObjectList(state, [value as ObjectId])
          : formatLiteral(value, String),
      );
      return ` for [${texts.join(', ')}]`;
    });
  }
}

/**
 * Checks the multiplicity of the end `to` of an n-ary association, for each combination of `object` (at the end `from`)
 * with objects at the remaining ends. If `to` requires a link, the combinations that have none are reported as one
 * violation with their count, because they can be too many to list.
 */
function checkCombinations(context: CheckContext, object: ObjectId, from: End, to: End): void {
  const { state, report } = context;
  const partnerEnds = getOtherEnds(to).filter((end) => end !== from);
  const getPartners = (link: ObjectId): ObjectId[] =>
    partnerEnds.map((end) => state.getValue(link, end.participant!) as ObjectId);
  const groups = groupBy(state.getTargets(object, from.participant!.opposite!), (link) => getPartners(link).join());
  for (const group of groups.values()) {
    const targets = group.flatMap((link) => state.getTargets(link, to.participant!));
    checkTargetCount(
      context,
      object,
      to,
      targets,
      () => ` together with ${formatObjectList(state, getPartners(group[0]))}`,
    );
  }
  if (allowsCount(to, 0)) return;
  const combinationCount = partnerEnds.reduce((product, end) => product * state.getExtent(end.type).length, 1);
  if (groups.size >= combinationCount) return;
  const partners = partnerEnds.map(({ name }) => `'${name}'`).join(' and ');
  const missing = `${combinationCount - groups.size} of the ${combinationCount} choices of ${partners}`;
  report(
    'multiplicity',
    object,
    to.participant!,
    `'${to.name}' of ${to.association.name} has no object for ${missing}, but ${formatRequiredCount(to, 0)}.`,
  );
}
