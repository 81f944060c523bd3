// Converts a generated object graph to a `State`, the representation of an instance on which OCL is evaluated.
import type { Class } from '../../../../metamodel/elements.js';
import { StateBuilder } from '../../../../metamodel/state/builder.js';
import { SYSTEM } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { fillFeatureMaps } from '../../../../xmi/instances/feature-maps.js';
import { formatScriptName, formatXmiId } from '../instances/compact-graph.js';
import type { FeatureSampler } from '../instances/feature-sampler.js';
import type { RoleIndex } from '../instances/roles.js';

export function formatObjectLabel({ isXmi }: RoleIndex, type: Class, index: number): string | null {
  return type.implicit ? null : isXmi ? formatXmiId(index) : formatScriptName(type, index);
}

export function buildState(sampler: FeatureSampler): State {
  const { graph } = sampler;
  const { roles } = graph;
  const builder = new StateBuilder(roles.registry.metamodel);
  const naming = roles.isXmi ? 'fragment' : 'plain';
  const document = builder.addDocument({ name: '', uri: 'generated', role: 'named', naming });
  const ids = Int32Array.from({ length: graph.size }, (_, object) =>
    builder.createObject(graph.getClass(object), document),
  );
  ids.forEach((id, object) => {
    const type = graph.getClass(object);
    builder.setCell(SYSTEM.label, id, formatObjectLabel(roles, type, object));
    if (roles.isXmi && graph.getDepth(object) === 0) builder.documents[document].roots.push(id);
    for (const attribute of sampler.getAttributeSamplers(type))
      for (const value of sampler.sampleValues(attribute)) builder.addValue(id, attribute.feature, value);
    for (const role of roles.getRoles(type)) {
      if (role.inverse?.isContainment) continue;
      for (const target of sampler.sampleTargets(object, role)) {
        builder.addValue(id, role.feature, ids[target]);
        if (role.isContainment && role.inverse) builder.addValue(ids[target], role.inverse.feature, id);
      }
    }
  });
  fillFeatureMaps(builder, builder.build(), [ids]);
  return builder.build();
}
