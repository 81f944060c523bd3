import { conforms } from '../../../../metamodel/conformance.js';
import type { Class, Feature } from '../../../../metamodel/elements.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { flattenRules, type Rule } from '../../../../xmi/henshin/rule.js';
import type { TransitionEffects } from '../graph/initial-graph.js';
import { collectOrderedFeatures } from './edge-indexes.js';

export function computeRuleEffects(topRules: readonly Rule[], metamodel: Metamodel): TransitionEffects {
  const rules = topRules.flatMap(flattenRules);
  const createdNodes = new Set(rules.flatMap((rule) => rule.createdNodes));
  const createdClasses = new Set([...createdNodes].map(({ type }) => type));
  const deletedClasses = rules.flatMap((rule) => rule.deletedNodes.map(({ type }) => type));
  const writtenFeatures = new Set<Feature | undefined>();
  const markWritten = (feature: Feature): unknown => writtenFeatures.add(feature).add(feature.opposite);
  for (const { createdEdges, deletedEdges, moves, assigned, unset } of rules) {
    for (const { feature } of [...createdEdges, ...deletedEdges, ...moves, ...assigned, ...unset]) markWritten(feature);
    for (const { source, feature, target } of createdEdges) {
      const movedNode = feature.containment ? target : feature.opposite?.containment ? source : undefined;
      if (!movedNode || createdNodes.has(movedNode)) continue;
      // A new containment link removes `movedNode` from its previous container, so any containment reference that can
      // hold it may be written.
      const classes = metamodel.classes.filter((type) => conforms(type, movedNode.type));
      for (const containment of metamodel.features) {
        if (
          containment.containment &&
          containment.type &&
          classes.some((type) => conforms(type, containment.type as Class))
        )
          markWritten(containment);
      }
    }
  }
  return {
    createdClasses,
    orderedFeatures: collectOrderedFeatures(topRules),
    isTransient: (type) => createdClasses.has(type) || deletedClasses.some((ancestor) => conforms(type, ancestor)),
    mayWrite: (feature) => writtenFeatures.has(feature),
  };
}

/**
 * Returns `TransitionEffects` that allow every object to be created or deleted and every feature to be written. Used if
 * a JavaScript function defines transitions, because its effects cannot be analyzed.
 */
export function createUnrestrictedEffects(rules: readonly Rule[], metamodel: Metamodel): TransitionEffects {
  return {
    createdClasses: new Set(metamodel.classes.filter((type) => !type.abstract)),
    orderedFeatures: collectOrderedFeatures(rules),
    isTransient: () => true,
    mayWrite: () => true,
  };
}
