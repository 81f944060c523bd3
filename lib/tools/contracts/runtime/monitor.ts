import { Collection, type Value } from '../../../../metamodel/values.js';
import type { ContractFailure, Getter, Selection, Settings } from './api.js';
import { CallTracker } from './call-tracker.js';
import { ClassRegistry, type JsClass } from './class-registry.js';
import {
  assertKnownKeys,
  assertOptionalFunction,
  ContractViolation,
  describeValue,
  formatFailure,
  KIND_NAMES,
  SetupError,
} from './errors.js';
import { ExtentRegistry } from './extents.js';
import { OverlapTracker } from './overlap-tracker.js';
import { Rule, type RuleDefinition } from './rule.js';

const FUNCTION_SETTINGS = ['onViolation', 'classOf', 'containerOf', 'contentsOf'] as const;

/** The part of an input converter that the `getters` setting configures. */
export interface GetterTarget {
  /** `Class::member`, the key in the `getters` setting. */
  readonly name: string;
  getter: Getter | undefined;
}

/** The flags of a rule group that summarize which of its rules are enabled. */
export interface RuleGroupStatus {
  readonly rules: readonly Rule[];
  enabled: boolean;
  allEnabled: boolean;
}

/**
 * The mutable state of one contract module: its rules, classes, settings and active calls. For use by generated code.
 */
export class Monitor {
  /** True while a rule is evaluated, so that the methods it calls are not checked recursively. */
  isChecking = false;
  /**
   * Set only during `check`, which validates every element of each list it reads. Maps each validated list to its
   * converter.
   */
  validatedLists: Map<unknown, GetterTarget> | undefined = undefined;
  readonly calls = new CallTracker();
  readonly overlaps = new OverlapTracker();
  readonly classes = new ClassRegistry();
  readonly converters: GetterTarget[] = [];
  readonly rules: Rule[] = [];
  readonly groups: RuleGroupStatus[] = [];
  extents = new ExtentRegistry(this.classes);
  private settings: Settings = {};

  addRule(definition: RuleDefinition): Rule {
    const rule = new Rule(definition);
    this.rules.push(rule);
    return rule;
  }

  configure(settings: Settings): void {
    assertKnownKeys(settings, 'setting', ['getters', 'defaults', 'extents', ...FUNCTION_SETTINGS]);
    for (const name of FUNCTION_SETTINGS) assertOptionalFunction(settings[name], `The setting ${name}`);
    const merged = { ...this.settings, ...settings };
    const getters = new Map(Object.entries(merged.getters ?? {}));
    for (const [name, getter] of getters) {
      this.resolveMember(name);
      assertOptionalFunction(getter, `The getter of ${name}`);
    }
    for (const [name, getter] of Object.entries(merged.defaults ?? {})) {
      if (name.split('::').length < 3)
        throw new SetupError(`The key '${name}' of defaults must have the form Class::operation::parameter.`);
      this.resolveMember(name.slice(0, name.lastIndexOf('::')));
      assertOptionalFunction(getter, `The default of ${name}`);
    }
    this.extents = new ExtentRegistry(this.classes, merged.extents);
    this.classes.setClassResolver(merged.classOf);
    // Avoid redundant writes: JavaScript engines treat a field as constant until it is reassigned.
    for (const converter of this.converters)
      if (converter.getter !== getters.get(converter.name)) converter.getter = getters.get(converter.name);
    this.settings = merged;
  }

  /** Returns the function in the `defaults` setting for `parameterName`, which is `Class::operation::parameter`. */
  findDefaultGetter(parameterName: string): Getter | undefined {
    return this.settings.defaults?.[parameterName as `${string}::${string}`];
  }

  /**
   * Resolves `Class::member` to the class and the member name. Throws a `SetupError` if the class does not declare the
   * member.
   */
  resolveMember(name: string): [JsClass, string] {
    const separatorIndex = name.lastIndexOf('::');
    if (separatorIndex < 0) throw new SetupError(`Name the class too, as in Class::${name}.`);
    const [type, member] = [this.classes.getClassByName(name.slice(0, separatorIndex)), name.slice(separatorIndex + 2)];
    if (type.members.includes(member)) return [type, member];
    const owner = [...type.ancestors].find(({ members }) => members.includes(member));
    const hint = owner ? `Write ${owner.name}::${member}.` : `It has ${type.members.join(', ') || 'nothing'}.`;
    throw new SetupError(`${type.name} does not declare '${member}'. ${hint}`);
  }

  /** Calls `evaluate` with nested checks suppressed and with `object` assumed to be an instance of `type`. */
  runEvaluation<Result>(object: object, type: JsClass, evaluate: (type: JsClass) => Result): Result {
    const { isChecking, classes } = this;
    const { assumedClass } = classes;
    this.isChecking = true;
    try {
      const actualType = classes.narrowClass(object, type);
      if (!actualType.hasCachedConstructor(object)) classes.assumedClass = { object, type: actualType };
      return evaluate(actualType);
    } finally {
      this.isChecking = isChecking;
      classes.assumedClass = assumedClass;
    }
  }

  reportFailure(failure: ContractFailure): void {
    if (this.settings.onViolation) this.settings.onViolation(failure);
    else if (failure.severity === 'error') throw new ContractViolation(failure);
    else console.warn(formatFailure(failure));
  }

  getContainer(object: object): Value {
    return (this.requireSetting('containerOf', 'oclContainer()')(object) ?? null) as Value;
  }

  getContents(object: object): Collection {
    return new Collection('OrderedSet', [
      ...new Set(this.requireSetting('contentsOf', 'oclContents()')(object)),
    ] as Value[]);
  }

  getObjectName(object: unknown): string {
    return describeValue(object);
  }

  private requireSetting<Name extends keyof Settings>(setting: Name, usage: string): NonNullable<Settings[Name]> {
    const value = this.settings[setting];
    if (value) return value;
    throw new SetupError(`${usage} needs the setting '${setting}', which was not configured.`);
  }
}

/**
 * Enables or disables the selected rules for assertions, decorators and weaving. `check` and `constraints` are not
 * affected.
 */
export function setRulesEnabled(monitor: Monitor, enabled: boolean, selection: Selection = {}): void {
  assertKnownKeys(selection, 'selector', ['kind', 'class']);
  const { kind, class: className } = selection;
  if (kind !== undefined && !Object.hasOwn(KIND_NAMES, kind)) {
    throw new SetupError(`There is no kind '${kind}'. There are ${Object.keys(KIND_NAMES).join(', ')}.`);
  }
  const type = className === undefined ? undefined : monitor.classes.getClassByName(className);
  for (const rule of monitor.rules) {
    const { kind: ruleKind, context } = rule.definition;
    if ((kind ?? ruleKind) === ruleKind && (type ?? context) === context) rule.enabled = enabled;
  }
  for (const group of monitor.groups) {
    group.enabled = group.rules.some((rule) => rule.enabled);
    group.allEnabled = group.rules.every((rule) => rule.enabled);
  }
}
