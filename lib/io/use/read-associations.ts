import { createAssociation, getOtherEnds, type EndDetails } from '../../../metamodel/associations.js';
import type { Association, Class, End } from '../../../metamodel/elements.js';
import { isKindOf } from '../../../metamodel/metamodel.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import type { ModelScope } from './model-scope.js';
import type { AssociationSyntax, EndSyntax } from './model-syntax.js';

export function readAssociation(
  scope: ModelScope,
  syntax: AssociationSyntax,
  linkClass?: Class,
): Association | undefined {
  const { name, keyword } = syntax;
  if (syntax.ends.length < 2) return scope.reportError(name, `The association '${name.text}' needs at least two ends.`);
  if (scope.model.associations.some((other) => other.name === name.text)) {
    return scope.reportError(name, `There are two associations named '${name.text}'.`);
  }
  const ends = syntax.ends.map((end) => readEnd(scope, end, syntax.ends.length));
  if (!ends.every((end) => end !== undefined)) return undefined;
  if (ends.length > 2 && (keyword !== 'association' || ends.some((end) => end.qualifiers!.length > 0))) {
    return scope.reportError(name, 'Only a binary association can have qualifiers, or a whole and its parts.');
  }
  if (ends.filter((end) => end.derivation).length > 1) return scope.reportError(name, 'Only one end can be derived.');
  // USE declares a qualifier on the end from which navigation starts (`Bank` in `bank.account[number]`), but oclkit's
  // metamodel stores it on the end that is navigated to. So swap them.
  [ends[0].qualifiers, ends[1].qualifiers] = [ends[1].qualifiers, ends[0].qualifiers];
  ends[1].composite = keyword === 'composition';
  ends[1].shared = keyword === 'aggregation';
  return createAssociation(scope.model, scope.createNamedElement(name), ends, linkClass);
}

function readEnd(scope: ModelScope, syntax: EndSyntax, arity: number): EndDetails | undefined {
  const type = scope.resolveClass(syntax.type);
  if (!type) return undefined;
  const { ranges, role } = syntax;
  const end: EndDetails = {
    type,
    name: role?.text,
    location: scope.getLocation(role ?? syntax.type),
    lower: Math.min(...ranges.map(([lower]) => lower)),
    upper: Math.max(...ranges.map(([, upper]) => upper)),
    ranges: ranges.length > 1 ? ranges : undefined,
    qualifiers: [],
  };
  if (ranges.some(([lower, upper]) => lower > upper))
    scope.reportRecoverableError(syntax.type, 'The lower bound is above the upper one.');
  for (const modifier of syntax.modifiers) {
    if (modifier.kind === 'ordered' || modifier.kind === 'union') end[modifier.kind] = true;
    else if (modifier.kind === 'qualifier') {
      end.qualifiers = modifier.parameters.map(({ name, type }) => scope.createTypedElement(name, type));
    } else if (modifier.kind === 'derived') {
      end.derivation = scope.getOclText(modifier.body);
      end.variables = modifier.variables?.map(({ text }) => text);
      if (end.variables && end.variables.length !== arity - 1) {
        return scope.reportError(
          modifier.variables![0],
          `A derived end takes one variable for each of the other ends.`,
        );
      }
    }
  }
  return end;
}

/**
 * Resolves the `subsets x` and `redefines x` modifiers on the ends of `association`. `x` names an end of another
 * association that connects the same classes or their superclasses.
 */
export function resolveEndRelations(
  scope: ModelScope,
  syntax: AssociationSyntax,
  association: Association,
  allEnds: readonly End[],
): void {
  association.ends.forEach((end, index) => {
    for (const modifier of syntax.ends[index].modifiers) {
      if (modifier.kind !== 'subsets' && modifier.kind !== 'redefines') continue;
      const { text } = modifier.role;
      const candidates = allEnds.filter((other) => other.association !== association && isGeneralizationOf(other, end));
      const matchingEnds = candidates.filter(({ name }) => name === text);
      const hint = formatSuggestion(
        text,
        candidates.map(({ name }) => name),
      );
      if (matchingEnds.length === 0)
        scope.reportError(modifier.role, `No wider association has a fitting end '${text}'.${hint}`);
      // Several ends may match the name in `subsets x` or `redefines x`. Prefer those whose association connects
      // strictly more general classes, and use the others only if there is none. Otherwise two ends named `x` between
      // the same classes, both declaring `redefines x`, would redefine each other.
      end[modifier.kind].push(
        ...matchingEnds.filter(
          (other) =>
            !isGeneralizationOf(end, other) ||
            matchingEnds.every((matchingEnd) => isGeneralizationOf(end, matchingEnd)),
        ),
      );
    }
  });
}

function isGeneralizationOf(general: End, specific: End): boolean {
  const [generalOthers, specificOthers] = [getOtherEnds(general), getOtherEnds(specific)];
  return (
    generalOthers.length === specificOthers.length &&
    isKindOf(specific.type, general.type) &&
    specificOthers.every((end) => generalOthers.some((other) => isKindOf(end.type, other.type)))
  );
}

/** As in USE, if two ends redefine the same end, the more specific one also redefines the other. */
export function addImpliedRedefinitions(ends: readonly End[]): void {
  const redefining = ends.filter((end) => end.redefines.length > 0);
  for (const end of redefining) {
    const siblings = redefining.filter((other) => other.redefines.some((general) => end.redefines.includes(general)));
    end.redefines.push(
      ...siblings.filter(
        (other) => isGeneralizationOf(other, end) && !isGeneralizationOf(end, other) && !end.redefines.includes(other),
      ),
    );
  }
}
