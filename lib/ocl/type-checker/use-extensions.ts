// Type-checks two constructs of USE: data type constructors, such as `Point(1, 2)`, and `oclIsInState` tests on state
// machines.
import { listStateMachines, type StructuredType } from '../../../metamodel/elements.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatType, STRING } from '../../../metamodel/types.js';
import { TYPE_TAG } from '../../../metamodel/values.js';
import type { Access } from '../syntax/syntax-tree.js';
import { buildCall, buildFeatureRead, buildLiteral } from './builders.js';
import { checkAssignment, checkExpression } from './expressions.js';
import type { Scope } from './scope.js';
import type { Expr } from './typed-tree.js';

function findStructuredType({ path }: Access, scope: Scope): StructuredType | undefined {
  const [classifier] = scope.context.namespace.findClassifiers(path.map(({ text }) => text));
  return classifier?.kind === 'datatype' ? classifier.structure : undefined;
}

/**
 * Type-checks a call of a USE data type constructor, such as `Point(1, 2)`. Returns `undefined` if `access` does not
 * name such a data type.
 */
export function checkConstructorCall(access: Access, scope: Scope): Expr | undefined {
  const type = findStructuredType(access, scope);
  if (!type) return undefined;
  const { name, abstract, attributes, tag } = type.definition;
  const args = access.arguments!.values;
  if (abstract) scope.throwError(access, `${name} is abstract, so it has no values of its own.`);
  if (args.length !== attributes.length) {
    const signature = attributes.map((attribute) => `${attribute.name} : ${formatType(attribute.type)}`).join(', ');
    scope.throwError(access, `${name} takes (${signature}), but is given ${args.length} arguments.`);
  }
  const operands = type.parts.map((part) => {
    if (part.name === TYPE_TAG) return buildLiteral(tag, STRING);
    const argument = args[attributes.findIndex((attribute) => attribute.name === part.name)];
    if (!argument) return buildLiteral(null, part.type);
    return checkAssignment(checkExpression(argument, scope), part.type, `'${part.name}'`, argument, scope);
  });
  return { kind: 'tuple', operands, type };
}

/** Type-checks `source.oclIsInState(name)`, also spelled `oclInState`. Returns `undefined` for any other access. */
export function checkStateTest(source: Expr, access: Access, scope: Scope): Expr | undefined {
  const name = access.path.at(-1)!;
  if (!/^ocl(Is)?InState$/.test(name.text) || source.type.kind !== 'class') return undefined;
  const machines = listStateMachines(source.type);
  if (machines.length === 0)
    scope.throwError(name, `${source.type.name} has no state machine. Only those of USE models are read.`);
  const [argument, extra] = access.arguments?.values ?? [];
  if (argument?.kind !== 'access' || argument.source || extra) scope.throwError(name, `Write ${name.text}(state).`);
  const state = argument.path.at(-1)!;
  const machineName = argument.path.at(-2)?.text;
  const candidates = machines.filter(
    (machine) => machine.states.has(state.text) && machine.name === (machineName ?? machine.name),
  );
  if (candidates.length === 0) {
    const hint = formatSuggestion(
      state.text,
      machines.flatMap(({ states }) => [...states.keys()]),
    );
    scope.throwError(argument, `${source.type.name} has no state '${state.text}'.${hint}`);
  }
  if (candidates.length > 1)
    scope.throwError(state, `Several state machines have this state. Write ${candidates[0].name}::${state.text}.`);
  return buildCall(
    '=',
    buildFeatureRead(source, candidates[0].feature, access.atPre),
    buildLiteral(state.text, STRING),
  );
}
