// Henshin's Trace metamodel, whose objects relate the source and target elements of a transformation.
import { createPackage } from '../element-factories.js';
import type { Package } from '../elements.js';
import { addClasses } from './class-specs.js';

export const TRACE_URI = 'http://www.eclipse.org/emf/2011/Henshin/Trace';

export function createTracePackage(ecore: Package): Package {
  const trace = createPackage({ name: 'trace', uri: TRACE_URI, prefix: 'trace', builtIn: true });
  const features = {
    'subTraces: Trace*': { containment: true },
    'source: EObject*': {},
    'target: EObject*': {},
    'name: EString': {},
  };
  addClasses(trace, { Trace: { features } }, ecore);
  return trace;
}
