// Generates JavaScript nested loops that enumerate the matches of a Henshin graph pattern in a state. Each edge,
// attribute or condition is tested as soon as the nodes and parameters that it reads are bound.
import { conforms } from '../../../../metamodel/conformance.js';
import { isMany, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { Attribute, Condition, Edge, Pattern, Position, RuleNode } from '../../../../xmi/henshin/rule.js';
import { CodeWriter, type Prelude } from '../../../ocl/codegen/code-writer.js';
import { js, type Code } from '../../../ocl/stdlib/code.js';
import type { Graph } from '../graph/graph.js';
import { CLASS_SLOT, CONTAINER_SLOT, CONTAINING_FEATURE_SLOT, NONE } from '../graph/layout.js';
import type { TargetReader } from './derived-references.js';
import { createIndexAttribute, getLinkIndexCell, isLinkAtIndex } from './edge-indexes.js';
import type { ParameterScope } from './parameters.js';
import { Script } from './script.js';
import { createSearchPlan, type PlanStep } from './search-plan.js';

export interface MatchScope {
  /** For each pattern node matched so far, the variable of the generated code that holds the id of its object. */
  readonly objects: Map<RuleNode, Code>;
  readonly parameters: ParameterScope;
  /**
   * The Henshin rule's attribute conditions (Boolean JavaScript expressions over its parameters, such as `x > 0`) for
   * which no test has been emitted yet, because they read a parameter that has no value yet.
   */
  readonly pendingConditions: Set<Script>;
}

/**
 * Tries to emit the code that checks one edge, attribute or node type of a pattern. Returns false, and emits nothing,
 * if a node or parameter that the check reads is not bound yet.
 */
type PendingTest = () => boolean;

/**
 * An attribute value or edge index in a Henshin pattern, written as the JavaScript expression `script`. If `script` is
 * just the name of an unbound parameter, matching binds that parameter; otherwise the matched value must equal its
 * result.
 */
interface ValueConstraint {
  readonly nodes: readonly RuleNode[];
  readonly feature: Feature;
  readonly script: Script;
  emitCell(): Code;
  emitEqualityTest(cell: Code): Code;
}

export class PatternWriter extends CodeWriter {
  /**
   * The Henshin rule's attribute conditions (Boolean expressions over its parameters, such as `age > 18`) for which
   * this writer has already emitted a test.
   */
  readonly testedConditions: Set<Script> = new Set();

  constructor(
    prelude: Prelude,
    private readonly initialGraph: Graph,
    private readonly targetReaders: ReadonlyMap<Edge, TargetReader>,
  ) {
    super(prelude);
  }

  /**
   * Emits the loops that match `pattern`, and adds its nodes and parameters to `scope`. `writeBody` emits the code to
   * run for each match.
   */
  writeMatchLoops(pattern: Pattern, scope: MatchScope, injective: boolean, writeBody: () => void): void {
    const { objects } = scope;
    const plan = createSearchPlan(pattern, objects.keys(), this.initialGraph);
    const constraints = [
      ...pattern.attributes.map((attribute) => this.createAttributeConstraint(attribute, scope)),
      ...pattern.positions.map((position) => this.createIndexConstraint(position, scope)),
    ];
    const label = this.prelude.createName('pattern');
    let rejectStatement = js`break ${label};`;
    const writeGuard = (condition: Code): true => (this.writeLine(js`if (!(${condition})) ${rejectStatement}`), true);
    const traversedEdges = new Set(plan.map(({ traversal }) => traversal?.feature && traversal.edge));

    let tests: PendingTest[] = [
      ...pattern.narrowed.map(
        ({ node, type }) =>
          () =>
            writeGuard(this.emitClassTest(objects.get(node)!, type)),
      ),
      ...pattern.edges
        .filter((edge) => !traversedEdges.has(edge))
        .map(
          (edge) => () =>
            objects.has(edge.source) && objects.has(edge.target) && writeGuard(this.emitLinkTest(edge, scope)),
        ),
      ...constraints.map(({ nodes, feature, script, emitCell, emitEqualityTest }) => () => {
        if (!nodes.every((node) => objects.has(node))) return false;
        const name = script.soleName;
        if (scope.parameters.isUnbound(name)) {
          return !!scope.parameters.bindings.set(name, { cell: this.declareConst(name, emitCell()), feature });
        }
        return (
          scope.parameters.canEvaluate(script) &&
          writeGuard(emitEqualityTest(scope.parameters.emitCellValue(script, feature)))
        );
      }),
    ];
    const writeTests = (): void => {
      for (let previousCount = Infinity; tests.length < previousCount; tests = tests.filter((test) => !test()))
        previousCount = tests.length;
    };
    const writePlanStep = (stepIndex: number): void => {
      writeTests();
      if (stepIndex < plan.length) {
        return this.writeCandidateLoop(plan[stepIndex], scope, (object, inLoop) => {
          if (inLoop) rejectStatement = js`continue;`;
          this.writeNodeGuards(plan[stepIndex], object, scope, injective, writeGuard);
          writePlanStep(stepIndex + 1);
        });
      }
      // All pattern nodes are matched at this point. If a JavaScript expression (`script`) in the pattern still cannot
      // be evaluated, it reads a rule parameter that never gets a value, and `emitScriptValue` throws the error for
      // that.
      for (const { script } of constraints)
        if (!scope.parameters.canEvaluate(script)) scope.parameters.emitScriptValue(script);
      for (const script of scope.pendingConditions) {
        if (!scope.parameters.canEvaluate(script)) continue;
        writeGuard(scope.parameters.emitScriptValue(script));
        scope.pendingConditions.delete(script);
        this.testedConditions.add(script);
      }
      if (pattern.formula.kind !== 'True') writeGuard(this.emitCondition(pattern.formula, scope));
      writeBody();
    };
    this.writeBlock(js`${label}:`, () => writePlanStep(0));
  }

  private createAttributeConstraint({ node, feature, value }: Attribute, { objects }: MatchScope): ValueConstraint {
    const emitCell = (): Code => this.emitFeatureCell(objects.get(node)!, feature);
    return {
      nodes: [node],
      feature,
      script: new Script(value),
      emitCell,
      emitEqualityTest: (other) => js`${emitCell()} === ${other}`,
    };
  }

  private createIndexConstraint(position: Position, { objects }: MatchScope): ValueConstraint {
    const { source, feature, target, index } = position;
    const emitLinkArguments = (): Code =>
      js`graph, ${objects.get(source)!}, ${this.prelude.internConstant(feature, feature.name)}, ${objects.get(target)!}`;
    return {
      nodes: [source, target],
      feature: createIndexAttribute(position),
      script: new Script(index),
      emitCell: () => js`${this.prelude.internConstant(getLinkIndexCell, 'getLinkIndexCell')}(${emitLinkArguments()})`,
      emitEqualityTest: (cell) =>
        js`${this.prelude.internConstant(isLinkAtIndex, 'isLinkAtIndex')}(${emitLinkArguments()}, ${cell})`,
    };
  }

  private writeCandidateLoop(
    { node, traversal }: PlanStep,
    scope: MatchScope,
    writeBody: (object: Code, inLoop: boolean) => void,
  ): void {
    const name = node.name ?? node.type.name;
    if (!traversal)
      return this.writeArrayLoop(
        js`graph.getExtent(${node.type.id})`,
        (object) => (this.writeLine(js`budget.countStep();`), writeBody(object, true)),
      );
    const from = scope.objects.get(traversal.from)!;
    if (traversal.edge.isDerived)
      return this.writeArrayLoop(this.emitDerivedTargets(traversal.edge, from), (object) => writeBody(object, true));
    if (!traversal.feature) return writeBody(this.declareConst(name, this.emitSlotAccess(from, CONTAINER_SLOT)), false);
    if (!isMany(traversal.feature))
      return writeBody(this.declareConst(name, this.emitFeatureCell(from, traversal.feature)), false);
    const [list, offset] = [
      this.declareConst('list', this.emitFeatureCell(from, traversal.feature)),
      this.prelude.createName('offset'),
    ];
    const end = this.declareConst('end', js`${list} + graph.heap[${list}]`);
    this.writeLine(js`budget.countStep();`);
    this.writeLoop(js`for (let ${offset} = ${list} + 1; ${offset} <= ${end}; ${offset}++)`, () =>
      writeBody(this.declareConst(name, js`graph.heap[${offset}]`), true),
    );
  }

  private writeNodeGuards(
    { node, traversal }: PlanStep,
    object: Code,
    scope: MatchScope,
    injective: boolean,
    writeGuard: (condition: Code) => void,
  ): void {
    if (traversal && !(traversal.feature && isMany(traversal.feature))) writeGuard(js`${object} !== ${NONE}`);
    const conformsStatically =
      !traversal || (traversal.feature && conforms(traversal.feature.type as Class, node.type));
    if (!conformsStatically) writeGuard(this.emitClassTest(object, node.type));
    for (const [other, code] of injective ? scope.objects : []) {
      const { classes } = this.initialGraph.frame.layout.metamodel;
      const canCoincide = classes.some((type) => conforms(type, node.type) && conforms(type, other.type));
      if (canCoincide) writeGuard(js`${object} !== ${code}`);
    }
    scope.objects.set(node, object);
  }

  private emitCondition(condition: Condition, scope: MatchScope): Code {
    switch (condition.kind) {
      case 'True':
        return js`true`;
      case 'Not':
        return js`!${this.emitCondition(condition.child, scope)}`;
      case 'Xor':
        return js`(${this.emitCondition(condition.left, scope)} !== ${this.emitCondition(condition.right, scope)})`;
      case 'And':
      case 'Or': {
        const holds = this.declareLet('holds', this.emitCondition(condition.left, scope));
        const needsRightOperand = condition.kind === 'And' ? holds : js`!${holds}`;
        this.writeBlock(js`if (${needsRightOperand})`, () =>
          this.writeLine(js`${holds} = ${this.emitCondition(condition.right, scope)};`),
        );
        return holds;
      }
      case 'NestedCondition': {
        const [found, label] = [this.declareLet('found', js`false`), this.prelude.createName('condition')];
        const innerScope = {
          objects: new Map(scope.objects),
          parameters: scope.parameters.createChildScope(),
          pendingConditions: new Set(scope.pendingConditions),
        };
        // A nested application condition is always matched injectively (the argument `true`), regardless of the Henshin
        // rule's setting: its nodes must match objects that differ from all those matched so far.
        this.writeBlock(js`${label}:`, () =>
          this.writeMatchLoops(condition.pattern, innerScope, true, () =>
            this.writeLine(js`${found} = true; break ${label};`),
          ),
        );
        return found;
      }
    }
  }

  private emitDerivedTargets(edge: Edge, source: Code): Code {
    this.writeLine(js`budget.countStep();`);
    return js`${this.prelude.internConstant(this.targetReaders.get(edge)!, edge.feature.name)}(graph, ${source})`;
  }

  private emitLinkTest(edge: Edge, { objects }: MatchScope): Code {
    const { source, feature, target } = edge;
    const [from, to] = [objects.get(source)!, objects.get(target)!];
    if (edge.isDerived) return js`${this.emitDerivedTargets(edge, from)}.includes(${to})`;
    if (feature.containment) {
      return js`${this.emitSlotAccess(to, CONTAINER_SLOT)} === ${from} && ${this.emitSlotAccess(to, CONTAINING_FEATURE_SLOT)} === ${feature.id}`;
    }
    const cell = this.emitFeatureCell(from, feature);
    return isMany(feature) ? js`graph.listContains(${cell}, ${to})` : js`${cell} === ${to}`;
  }

  private emitClassTest(object: Code, type: Class): Code {
    const subclassFlags = this.prelude.internConstant(this.initialGraph.frame.layout.getSubclassFlags(type), type.name);
    return js`${subclassFlags}[${this.emitSlotAccess(object, CLASS_SLOT)}] === 1`;
  }

  private emitFeatureCell(object: Code, feature: Feature): Code {
    return this.emitSlotAccess(object, this.initialGraph.slots[feature.id]);
  }

  private emitSlotAccess(object: Code, slot: number): Code {
    return js`graph.cells[${object} * ${this.initialGraph.stride} + ${slot}]`;
  }
}
