export { certifyConstraints, type CertifiedConflict, type CertifiedConstraints } from './certify-constraints.js';
export type { GeneratedConstraint, PlantedConflict } from './constraints/document.js';
export type { Specification } from './constraints/specification.js';
export { generateConstraints, type ConstraintOptions, type GeneratedConstraints } from './generate-constraints.js';
export { generateInstance, type GeneratedInstance, type InstanceOptions } from './generate-instance.js';
export type { Measures } from './metrics/measures.js';
export { metrics, type MeasuredExpression, type Metrics } from './metrics/metrics.js';
