import * as create from '../../../metamodel/element-factories.js';
import type { Class, Operation, StateTransition } from '../../../metamodel/elements.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { STRING } from '../../../metamodel/types.js';
import type { ModelScope } from './model-scope.js';
import type { StateMachineSyntax } from './model-syntax.js';

/**
 * Returns the own and inherited operations of `type`. It follows `supertypes`, since `ancestors` is not computed yet.
 */
function collectOperations(type: Class): Operation[] {
  const ancestors = new Set([type]);
  for (const { supertypes } of ancestors) for (const supertype of supertypes) ancestors.add(supertype);
  return [...ancestors].flatMap(({ operations }) => operations);
}

/**
 * Adds a protocol state machine to `type`, with an internal String attribute that holds each object's current state.
 */
export function readStateMachine(scope: ModelScope, syntax: StateMachineSyntax, type: Class): void {
  const states = new Map(syntax.states.map(({ name, invariant }) => [name.text, scope.getOclText(invariant)]));
  for (const name of syntax.transitions.flatMap(({ source, target }) => [source, target])) {
    if (!states.has(name.text))
      scope.reportError(name, `There is no state '${name.text}'.${formatSuggestion(name.text, states.keys())}`);
  }
  const initialState = syntax.states.find(({ kind }) => kind?.text === 'initial')?.name.text;
  const [initial, second] = syntax.transitions.filter(({ source }) => source.text === initialState);
  if (!initial || second)
    return scope.reportError(syntax.name, `${syntax.name.text} needs one initial state with exactly one transition.`);

  const operations = collectOperations(type);
  const transitions = syntax.transitions
    .filter((transition) => transition !== initial)
    .flatMap(({ source, target, guard, trigger, postcondition }): StateTransition[] => {
      const operation = operations.find(({ name }) => name === trigger?.text);
      if (!operation) {
        const hint = formatSuggestion(
          trigger?.text ?? '',
          operations.map(({ name }) => name),
        );
        return (
          scope.reportError(trigger ?? source, `A transition must name an operation of ${type.name}.${hint}`) ?? []
        );
      }
      const conditions = { guard: scope.getOclText(guard), postcondition: scope.getOclText(postcondition) };
      return [{ source: source.text, target: target.text, operation, ...conditions }];
    });
  const element = scope.createNamedElement(syntax.name);
  const feature = create.createFeature(type, {
    ...element,
    name: `state of ${element.name}`,
    type: STRING,
    defaultValue: initial.target.text,
    implicit: true,
  });
  (type.stateMachines ??= []).push({ ...element, feature, states, transitions });
}
