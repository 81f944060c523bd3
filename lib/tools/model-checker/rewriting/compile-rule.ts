import type { Edge, Rule, RuleNode } from '../../../../xmi/henshin/rule.js';
import { Prelude } from '../../../ocl/codegen/code-writer.js';
import { joinCode, js, type Code } from '../../../ocl/stdlib/code.js';
import type { Graph } from '../graph/graph.js';
import { NONE } from '../graph/layout.js';
import type { Budget } from '../space/budget.js';
import type { Action } from '../space/state-space.js';
import type { TargetReader } from './derived-references.js';
import { createIndexAttribute } from './edge-indexes.js';
import type { InputParameter } from './input-parameters.js';
import { applyMatch, createIndexedRule, hasDanglingLinks, type Match } from './match.js';
import { ParameterScope } from './parameters.js';
import { PatternWriter, type MatchScope } from './pattern-writer.js';
import { Script } from './script.js';

type Matcher = (graph: Graph, onMatch: (match: Match) => void) => void;

export interface RuleContext {
  readonly initialGraph: Graph;
  readonly budget: Budget;
  readonly inputs: readonly InputParameter[];
  readonly targetReaders: ReadonlyMap<Edge, TargetReader>;
}

/**
 * Compiles the Henshin `rule` to a function that applies each of its matches to a state in turn, undoing each
 * afterwards. Throws an `OclError` if a parameter or a JavaScript expression in the rule is invalid.
 */
export function compileRule(
  rule: Rule,
  { initialGraph, budget, inputs, targetReaders }: RuleContext,
): Action['forEachResult'] {
  const prelude = new Prelude();
  const writer = new PatternWriter(prelude, initialGraph, targetReaders);
  const parameters = new ParameterScope(prelude, initialGraph.frame.layout);
  const writeInputLoops = (index: number): void => {
    if (index < inputs.length) {
      const { feature, cells } = inputs[index];
      return writer.writeArrayLoop(prelude.internConstant(cells, feature.name), (cell) => {
        writer.writeLine(js`budget.countStep();`);
        parameters.bindings.set(feature.name, { cell, feature });
        writeInputLoops(index + 1);
      });
    }
    writeRule(
      writer,
      rule,
      { objects: new Map(), parameters, pendingConditions: new Set() },
      new Set(),
      [],
      initialGraph,
      (match) => js`onMatch(${match});`,
    );
  };
  writeInputLoops(0);
  const source = [`'use strict';`, ...prelude.lines, 'return (graph, onMatch) => {', ...writer.lines, '};'].join('\n');
  const matcher = new Function('constants', 'budget', 'hasDanglingLinks', source)(
    prelude.constants,
    budget,
    hasDanglingLinks,
  ) as Matcher;
  return (graph, visit) =>
    matcher(graph, (match) => {
      graph.beginTransaction();
      applyMatch(graph, match);
      visit(match);
      graph.rollBack();
    });
}

/**
 * Emits the loops that match the Henshin rule `rule` and its multi-rules (nested rules). `emitOnMatch` supplies the
 * code to run for each match. The match omits the parameters in `outerNames`, whose values the matches of the enclosing
 * rules already hold.
 */
function writeRule(
  writer: PatternWriter,
  rule: Rule,
  outerScope: MatchScope,
  outerNames: ReadonlySet<string>,
  outerNodes: readonly RuleNode[],
  initialGraph: Graph,
  emitOnMatch: (match: Code) => Code,
): void {
  const conditions = rule.attributeConditions.map((text) => new Script(text));
  const parameters = outerScope.parameters.createChildScope(rule.parameters.map(({ name }) => name));
  const scope = { objects: new Map(outerScope.objects), parameters, pendingConditions: new Set(conditions) };
  const nodes = [...outerNodes, ...rule.lhs.nodes, ...rule.createdNodes];
  writer.writeMatchLoops(rule.lhs, scope, rule.injective, () => {
    // Each of `conditions` (the Henshin rule's JavaScript guards) is emitted as soon as the match gives values to all
    // the parameters that it reads. One that was never emitted therefore reads a parameter that gets no value.
    // `emitScriptValue` is called only to throw the error for that parameter.
    for (const script of conditions) if (!writer.testedConditions.has(script)) parameters.emitScriptValue(script);
    const innerMatches =
      rule.multiRules.length > 0 ? writer.declareConst('inner', js`[]`) : writer.prelude.declareOnce('none', js`[]`);
    for (const multiRule of rule.multiRules)
      writeRule(
        writer,
        multiRule,
        scope,
        new Set(parameters.bindings.keys()),
        nodes,
        initialGraph,
        (match) => js`${innerMatches}.push(${match});`,
      );

    const boundParameters = [...parameters.bindings].filter(([name]) => !outerNames.has(name));
    const indexedRule = createIndexedRule(
      rule,
      nodes,
      boundParameters.map(([name, { feature }]) => ({ name, feature })),
    );
    const objects = nodes.map((node) => scope.objects.get(node) ?? js`${NONE}`);
    const values = [
      ...rule.assigned.map(({ feature, value }) => parameters.emitCellValue(new Script(value), feature)),
      ...rule.unset.map(({ feature }) => js`${initialGraph.frame.layout.valueTable.internDefaultValue(feature)}`),
      ...boundParameters.map(([, { cell }]) => cell),
      ...rule.moves.map((edgeMove) =>
        parameters.emitCellValue(new Script(edgeMove.index), createIndexAttribute(edgeMove)),
      ),
    ];
    const match = writer.declareConst(
      'match',
      js`{ indexedRule: ${writer.prelude.internConstant(indexedRule, 'rule')}, objects: [${joinCode(objects)}], values: [${joinCode(values)}], innerMatches: ${innerMatches} }`,
    );
    const canDangle = rule.checkDangling && rule.deletedNodes.length > 0;
    writer.writeLine(
      canDangle ? js`if (!hasDanglingLinks(graph, ${match})) ${emitOnMatch(match)}` : emitOnMatch(match),
    );
  });
}
