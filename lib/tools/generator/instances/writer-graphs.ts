// Adapts a generated object graph to the interfaces that the XMI and SOIL writers read. Random values are drawn when
// the writer requests them, so changing the order in which these adapters list a class's attributes and references
// changes the output for a given seed.
import type { Link } from '../../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers } from '../../../../metamodel/associations.js';
import { isUniversalClass } from '../../../../metamodel/conformance.js';
import { isMany, type Association, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { Value } from '../../../../metamodel/values.js';
import type { XmiGraph } from '../../../../xmi/saving/xmi-graph.js';
import type { ScriptGraph, ScriptUpdate } from '../../../io/use/write-script.js';
import type { AttributeSampler } from './attribute-values.js';
import { formatScriptName, formatXmiId } from './compact-graph.js';
import type { FeatureSampler } from './feature-sampler.js';
import type { Role } from './roles.js';

const isCrossReference = ({ isContainment, inverse, allowsOptionalTargets, lower }: Role): boolean =>
  !isContainment && !inverse?.isContainment && (allowsOptionalTargets || lower > 0);

export function createXmiGraph(sampler: FeatureSampler): XmiGraph {
  const { graph } = sampler;
  const classes = graph.collectClasses();
  const targets = classes
    .flatMap((type) => graph.roles.getRoles(type).filter(isCrossReference))
    .map(({ target }) => target);
  const needsId = (type: Class): boolean =>
    targets.some((target) => type.ancestors.has(target) || isUniversalClass(target));
  const classesWithIds = new Set(classes.filter(needsId));
  const sourcesByFeatureId: (AttributeSampler | Role)[] = [];
  return {
    roots: graph.roots,
    classes,
    usesUniformLayout: true,
    getClass: (object) => graph.getClass(object),
    getFeatures(type) {
      const [attributes, roles] = [sampler.getAttributeSamplers(type), graph.roles.getRoles(type)];
      const sources = [
        ...attributes.filter(({ feature }) => !isMany(feature)),
        ...roles.filter(isCrossReference),
        ...attributes.filter(({ feature }) => isMany(feature)),
        ...roles.filter(({ isContainment }) => isContainment),
      ];
      for (const source of sources) sourcesByFeatureId[source.feature.id] = source;
      return sources.map(({ feature }) => feature);
    },
    getValues(object, { feature }) {
      const source = sourcesByFeatureId[feature.id];
      return 'target' in source ? sampler.sampleTargets(object, source) : sampler.sampleTexts(source);
    },
    getXmiId: (object) => (classesWithIds.has(graph.getClass(object)) ? formatXmiId(object) : undefined),
    containsObject: () => true,
    getFragment: formatXmiId,
    getHref: (target) => `#${formatXmiId(target)}`,
  };
}

export function createScriptGraph(sampler: FeatureSampler): ScriptGraph {
  const { graph } = sampler;
  const getName = (object: number): string => formatScriptName(graph.getClass(object), object);
  return {
    metamodel: graph.roles.registry.metamodel,
    *getObjects() {
      for (let object = 0; object < graph.size; object++) if (!graph.getClass(object).implicit) yield object;
    },
    getClass: (object) => graph.getClass(object),
    getName,
    describeObject: getName,
    getParticipants: (object) =>
      graph.roles.getParticipantRoles(graph.getClass(object)).map((role) => graph.getTargets(object, role)[0]),
    getLink: (object, association) => sampleLink(sampler, association, object),
    *getUpdates() {
      for (let object = 0; object < graph.size; object++) yield* sampleUpdates(sampler, object);
    },
  };
}

function sampleLink(sampler: FeatureSampler, association: Association, object: number): Link {
  const { graph } = sampler;
  const type = graph.getClass(object);
  const [roles, attributes] = [graph.roles.getParticipantRoles(type), sampler.getAttributeSamplers(type)];
  const participantRoles = association.ends.map((end) => roles.find((role) => role.feature.end === end)!);
  return {
    objects: participantRoles.map((role) => graph.getTargets(object, role)[0]),
    qualifiers: getQualifiers(association).map((qualifier): Value => {
      const attribute = attributes.find(({ feature }) => feature === qualifier);
      if (attribute) return sampler.sampleValues(attribute)[0] ?? null;
      const role = graph.roles.getRoles(type).find(({ feature }) => feature === qualifier);
      return (role && sampler.sampleTargets(object, role)[0]) ?? null;
    }),
  };
}

/**
 * Whether the generated SOIL script creates links through the reference `feature`. Of two opposite references only one
 * qualifies, so that no link is inserted twice.
 */
function isScriptRole({ feature: { end, implicit }, isContainment, inverse }: Role): boolean {
  if (implicit || end?.participant || inverse?.isContainment) return false;
  return !end || isContainment || end === end.association.ends[1];
}

/**
 * Returns the SOIL assignments and link insertions for `object`. If `object` only represents a link of an n-ary or
 * qualified association, returns just the insertion of that link.
 */
function sampleUpdates(sampler: FeatureSampler, object: number): ScriptUpdate[] {
  const type = sampler.graph.getClass(object);
  if (type.implicit) {
    const [association] = getLinkClassAssociations(type);
    return [{ kind: 'link', association, link: sampleLink(sampler, association, object) }];
  }
  const updates: ScriptUpdate[] = [];
  const addAssignment = (feature: Feature, values: readonly Value[]): void => {
    if (values.length === 0) return;
    updates.push(
      isMany(feature)
        ? { kind: 'list', object, feature, values }
        : { kind: 'value', object, feature, value: values[0] },
    );
  };
  for (const attribute of sampler.getAttributeSamplers(type))
    if (!attribute.feature.implicit) addAssignment(attribute.feature, sampler.sampleValues(attribute));
  for (const role of sampler.graph.roles.getRoles(type)) {
    if (!isScriptRole(role)) continue;
    const { end } = role.feature;
    const targets = sampler.sampleTargets(object, role);
    if (!end) addAssignment(role.feature, targets);
    else {
      for (const target of targets) {
        const objects = end === end.association.ends[1] ? [object, target] : [target, object];
        updates.push({ kind: 'link', association: end.association, link: { objects, qualifiers: [] } });
      }
    }
  }
  return updates;
}
