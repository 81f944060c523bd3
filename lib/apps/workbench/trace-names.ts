import { getObjectName } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Binding, Cause, Step, StepChange } from '../../tools/model-checker/explore.js';
import { findShortName } from './objects.js';

const STRING_LITERAL = String.raw`'(?:[^'\\]|\\.)*'`;
/**
 * Matches the part after `#` in a `file#fragment` object name, such as `//@books[title='A, B']`, within a printed OCL
 * value. The match ends at whitespace, a comma or a closing bracket, except inside `[...]`.
 */
const FRAGMENT = String.raw`(?:\[(?:${STRING_LITERAL}|[^\]])*\]|[^\s,}\])])+`;

/**
 * The unique short names that the steps and the diagrams of an exploration use for the objects of its initial state.
 * They replace the `file#fragment` names that the model checker reports.
 */
export class TraceNames {
  private readonly namesByObject = new Map<ObjectId, string>();
  private readonly objectsByName = new Map<string, ObjectId>();
  private readonly namesByReportedName = new Map<string, string>();
  /** Matches a string literal or a `file#fragment` name. */
  private readonly tokenPattern: RegExp;

  constructor(initialState: State) {
    const objectsByBaseName = new Map<string, ObjectId[]>();
    for (const object of initialState.getObjects())
      getOrCompute(objectsByBaseName, getBaseName(initialState, object), () => []).push(object);
    for (const [baseName, objects] of objectsByBaseName) {
      objects.forEach((object, index) => {
        const name = objects.length > 1 ? `${baseName} #${index + 1}` : baseName;
        this.namesByObject.set(object, name);
        this.objectsByName.set(name, object);
        this.namesByReportedName.set(getObjectName(initialState, object), name);
      });
    }
    const prefixes = initialState.data.documents.map(({ name }) => `${name.replace(/[^\w]/g, '\\$&')}#${FRAGMENT}`);
    this.tokenPattern = RegExp([STRING_LITERAL, ...prefixes].join('|'), 'g');
  }

  findName(object: ObjectId): string | undefined {
    return this.namesByObject.get(object);
  }

  findObject(name: string): ObjectId | undefined {
    return this.objectsByName.get(name);
  }

  renameCause({ expression, value, bindings, trace, causes }: Cause): Cause {
    return {
      expression,
      value: this.renameValue(value),
      bindings: bindings?.map((binding) => this.renameBinding(binding)),
      trace: trace && { ...trace, steps: trace.steps.map((step) => this.renameStep(step)) },
      causes: causes.map((cause) => this.renameCause(cause)),
    };
  }

  private renameStep(step: Step): Step {
    return {
      ...step,
      match: step.match.map((binding) => this.renameBinding(binding)),
      changes: step.changes.map((change) => this.renameChange(change)),
    };
  }

  private renameChange(change: StepChange): StepChange {
    const object = this.renameValue(change.object);
    if (change.kind === 'set')
      return { ...change, object, before: this.renameValue(change.before), after: this.renameValue(change.after) };
    return 'target' in change ? { ...change, object, target: this.renameValue(change.target) } : { ...change, object };
  }

  private renameBinding({ name, value }: Binding): Binding {
    return { name, value: this.renameValue(value) };
  }

  /**
   * Replaces each `file#fragment` object name in `text` with the object's short display name. `text` is either one such
   * name or an OCL literal that may contain some.
   */
  private renameValue(text: string): string {
    const names = this.namesByReportedName;
    return names.get(text) ?? text.replace(this.tokenPattern, (token) => names.get(token) ?? token);
  }
}

/**
 * Returns a short, not necessarily unique name for `object`. A numeric name is prefixed with the class name, so that it
 * is not mistaken for an Integer.
 */
function getBaseName(state: State, object: ObjectId): string {
  const [className, shortName] = [state.getClass(object).name, findShortName(state, object)];
  if (shortName === undefined) return className;
  return /^-?\d+$/.test(shortName) ? `${className} ${shortName}` : shortName;
}
