export { OclError, type Problem } from '../metamodel/support/ocl-error.js';
export { runBenchmark, type BenchmarkOptions } from './tools/benchmark/benchmark.js';
export type { BenchmarkReport, CaseResult, PartResult, Regression, Timing } from './tools/benchmark/report.js';
export { compileContracts, contractModule, type ContractModule } from './tools/contracts/compile.js';
export type { ContractFailure, Contracts } from './tools/contracts/runtime/api.js';
export { ContractViolation, SetupError } from './tools/contracts/runtime/errors.js';
export type { Explanation } from './engine/explanation/explanation.js';
export {
  explore,
  type Exploration,
  type Binding,
  type Cause,
  type ExplorationReport,
  type ExploreOptions,
  type Limit,
  type Progress,
  type PropertyResult,
  type StateNode,
  type Step,
  type StepChange,
  type Trace,
  type Transition,
  type TransitionFunction,
} from './tools/model-checker/explore.js';
export {
  certifyConstraints,
  generateConstraints,
  generateInstance,
  metrics,
  type CertifiedConflict,
  type CertifiedConstraints,
  type ConstraintOptions,
  type GeneratedConstraint,
  type GeneratedConstraints,
  type GeneratedInstance,
  type InstanceOptions,
  type MeasuredExpression,
  type Measures,
  type Metrics,
  type PlantedConflict,
  type Specification,
} from './tools/generator/index.js';
export type { Conflict, FindOptions, FindResult, MissingClass, Premise, ScopeSpec } from './tools/finder/find-types.js';
export { find } from './tools/finder/find.js';
export type { Input } from './io/formats/load-workspace.js';
export type {
  Ambiguity,
  AssociationLink,
  Changes,
  LinkChange,
  ObjectChange,
  ReferenceLink,
  ValueChange,
} from './model/diff/changes.js';
export type { Diff } from './model/diff/diff.js';
export type { DraftObject } from './model/edit/draft-objects.js';
export type { CreateOptions, LinkOptions, ModelDraft, ObjectRef } from './model/edit/model-draft.js';
export type { Evaluation } from './model/evaluate.js';
export type { IncrementalChecker, IncrementalOptions } from './model/incremental-checker.js';
export { load, open, type LoadOptions } from './model/load.js';
export type { EvaluateOptions, Model } from './model/model.js';
export { EnumValue, ModelObject, type OclValue } from './model/results.js';
export { checkTransition, type TransitionOptions, type TransitionReport } from './tools/transition/transition.js';
export { callOperation, type CallOptions, type CallOutcome } from './tools/transition/call-operation.js';
export { formatDocument, formatExpression } from './ocl/syntax/printer/format.js';
export type { CheckOptions } from './engine/validation/invariants.js';
export type {
  ConditionResult,
  ConstraintResult,
  Finding,
  Report,
  StructuralFault,
  Timings,
  UncheckedConstraint,
  Violation,
} from './engine/validation/report.js';
export { documentService, queryService } from './tools/language-service/model-services.js';
export type { Completion, Completions, Diagnostic, Hover, LanguageService } from './tools/language-service/service.js';
export type { RuleSelection } from './engine/validation/rule-selection.js';
export type { Plugin, PluginFunction, PluginObject } from './model/plugins/plugin.js';
