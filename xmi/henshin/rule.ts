// A graph transformation rule with its mappings resolved: nodes that are mapped to each other are a single `RuleNode`.
import type { Class, Classifier, Feature } from '../../metamodel/elements.js';
import type { OclText, SourceLocation } from '../../metamodel/support/source.js';

export interface RuleNode {
  readonly name?: string;
  readonly type: Class;
}

export interface Edge {
  readonly source: RuleNode;
  readonly feature: Feature;
  readonly target: RuleNode;
  /** Whether `feature` is computed rather than stored. A rule can match such an edge, but not create or delete it. */
  readonly isDerived: boolean;
  readonly location: SourceLocation;
}

export interface Attribute {
  readonly node: RuleNode;
  readonly feature: Feature;
  /** The JavaScript expression for the attribute's value. */
  readonly value: OclText;
}

/** An edge that specifies the index of its target in the source object's many-valued reference. */
export interface Position extends Edge {
  /** A JavaScript expression for the 0-based index. A negative value counts from the end. */
  readonly index: OclText;
}

/** A graph pattern, matched after the nodes of the enclosing patterns have been bound. */
export interface Pattern {
  /** The nodes that this pattern introduces, excluding those of enclosing patterns. */
  readonly nodes: readonly RuleNode[];
  /**
   * The nodes that an enclosing pattern has already matched, and whose objects must also be instances of `type` for
   * this nested pattern to match.
   */
  readonly narrowed: readonly { readonly node: RuleNode; readonly type: Class }[];
  readonly edges: readonly Edge[];
  readonly positions: readonly Position[];
  readonly attributes: readonly Attribute[];
  readonly formula: Condition;
}

export type Condition =
  | { readonly kind: 'True' }
  | { readonly kind: 'Not'; readonly child: Condition }
  | { readonly kind: 'And' | 'Or' | 'Xor'; readonly left: Condition; readonly right: Condition }
  | { readonly kind: 'NestedCondition'; readonly pattern: Pattern };

export interface Parameter {
  readonly name: string;
  readonly location: SourceLocation;
  /** Whether the parameter's kind is IN or INOUT. */
  readonly isInput: boolean;
  /**
   * Resolves the parameter's declared type, if any. Resolution may throw, so it is deferred until the type is needed to
   * choose argument values for an input parameter.
   */
  readType(): Classifier | undefined;
}

export interface Rule {
  readonly name: string;
  readonly injective: boolean;
  readonly checkDangling: boolean;
  readonly parameters: readonly Parameter[];
  /** The names of the right-hand side nodes, which may differ from those of the left-hand side nodes mapped to them. */
  readonly rhsNodeNames: readonly string[];
  readonly lhs: Pattern;
  /** JavaScript expressions that must all be true for a match. */
  readonly attributeConditions: readonly OclText[];
  readonly createdNodes: readonly RuleNode[];
  readonly deletedNodes: readonly RuleNode[];
  readonly createdEdges: readonly Edge[];
  readonly deletedEdges: readonly Edge[];
  /**
   * The edges of the rule's right-hand side that have Henshin's `index` attribute. Applying the rule moves each edge's
   * target to that index in the source object's reference list.
   */
  readonly moves: readonly Position[];
  readonly assigned: readonly Attribute[];
  readonly unset: readonly Attribute[];
  readonly multiRules: readonly Rule[];
}

/** Whether two edges denote the same link, possibly through opposite references. */
export function isSameLink(a: Edge, b: Edge): boolean {
  if (a.feature === b.feature && a.source === b.source && a.target === b.target) return true;
  return a.feature === b.feature.opposite && a.source === b.target && a.target === b.source;
}

/** Returns `pattern` and the patterns of its nested conditions, recursively. */
export function flattenPatterns(pattern: Pattern): Pattern[] {
  const collectPatterns = (condition: Condition): Pattern[] => {
    if (condition.kind === 'True') return [];
    if (condition.kind === 'NestedCondition') return flattenPatterns(condition.pattern);
    return (condition.kind === 'Not' ? [condition.child] : [condition.left, condition.right]).flatMap(collectPatterns);
  };
  return [pattern, ...collectPatterns(pattern.formula)];
}

/** Returns `rule` and its multi-rules, recursively. */
export function flattenRules(rule: Rule): Rule[] {
  return [rule, ...rule.multiRules.flatMap(flattenRules)];
}
