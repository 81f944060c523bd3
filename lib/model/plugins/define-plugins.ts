// Resolves each `Class::member` key of a plugin in the metamodel, and registers the plugin's JavaScript function as the
// implementation of that feature or operation.
import type { Class, TypedElement } from '../../../metamodel/elements.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { ANY, VOID } from '../../../metamodel/types.js';
import type { Signature } from '../../engine/constraints/clauses.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { createFeatureSignature } from '../../engine/constraints/embedded-constraints.js';
import type { HostRoutine } from '../../engine/constraints/host-routine.js';
import { Session } from '../../engine/evaluation/session.js';
import { canOverride, createRoutine, formatRoutineName } from '../../ocl/type-checker/routines.js';
import { createViewProvider } from './object-views.js';
import { linkPluginMember } from './plugin-call.js';
import type { Plugin } from './plugin.js';

const SECTIONS = ['features', 'operations'] as const;

interface ResolvedMember {
  readonly signature: Signature;
  readonly declaration?: TypedElement;
}

type ErrorThrower = (message: string) => never;

function resolveClass({ namespace, metamodel }: ConstraintRegistry, path: string[], throwError: ErrorThrower): Class {
  const classes = namespace.findClassifiers(path).filter((classifier) => classifier.kind === 'class');
  if (classes.length > 1) throwError(`Several classes are named '${path.join('::')}'. Name the package too.`);
  const formatHint = (): string =>
    formatSuggestion(
      path.at(-1)!,
      metamodel.classes.map(({ name }) => name),
    );
  return classes[0] ?? throwError(`There is no class '${path.join('::')}'.${formatHint()}`);
}

function resolveFeature(
  { members }: ConstraintRegistry,
  owner: Class,
  name: string,
  throwError: ErrorThrower,
): ResolvedMember[] {
  const features = members.getFeaturesByName(owner);
  const feature =
    features.get(name) ??
    throwError(`${owner.name} has no feature '${name}'.${formatSuggestion(name, features.keys())}`);
  // A plugin may not compute a stored (non-derived) feature for the class that declares it. It may do so for a
  // subclass, just as a Java subclass in EMF may override the getter.
  if (!feature.derived && !feature.transient && feature.owner === owner)
    throwError(`${owner.name}::${name} is stored in files, not derived.`);
  return [{ signature: createFeatureSignature(feature, owner), declaration: feature }];
}

/** Returns the signature of every overload of the operation `name` of `owner`. Calls `throwError` if there is none. */
function resolveOperation(
  { members }: ConstraintRegistry,
  owner: Class,
  name: string,
  throwError: ErrorThrower,
): ResolvedMember[] {
  const routines = members.findRoutines(owner, name, 'operation').filter(({ isStatic }) => !isStatic);
  if (routines.length === 0)
    throwError(
      `${owner.name} has no operation '${name}'.${formatSuggestion(name, members.listRoutineNames(owner, 'operation'))}`,
    );
  const overloads = routines.filter(
    (routine, index) => !routines.slice(0, index).some((other) => canOverride(other, routine)),
  );
  return overloads.map(({ parameters, type, location, documentation }) => ({
    signature: {
      kind: 'operation',
      name,
      owner,
      parameters,
      location,
      documentation,
      type: type === VOID ? ANY : type,
    },
    declaration: [...owner.ancestors]
      .flatMap(({ operations }) => operations)
      .find((operation) => operation.name === name && operation.parameters.length === parameters.length),
  }));
}

/**
 * Checks at run time that `plugin` has the shape of a `Plugin`. Returns a message for the first violation, or
 * `undefined`.
 */
export function findPluginDefect(plugin: unknown): string | undefined {
  if (typeof plugin !== 'object' || plugin === null || !SECTIONS.some((section) => section in plugin))
    return 'A plugin must be an object with `features` or `operations`.';
  const unknownKey = Object.keys(plugin).find((key) => !['name', ...SECTIONS].includes(key));
  if (unknownKey) return `A plugin has no property '${unknownKey}'.${formatSuggestion(unknownKey, SECTIONS)}`;
  for (const [key, compute] of SECTIONS.flatMap((section) => Object.entries((plugin as Plugin)[section] ?? {}))) {
    if (!/^.+::.+$/.test(key)) return `The key '${key}' of a plugin must have the form Class::member.`;
    if (typeof compute !== 'function') return `'${key}' of a plugin must be a function; received ${typeof compute}.`;
  }
  return undefined;
}

/**
 * Registers the functions of `plugins` as implementations of features and operations. A key that names no member of the
 * metamodel is recorded as an error in `registry`, and is not thrown.
 */
export function definePlugins(registry: ConstraintRegistry, plugins: readonly Plugin[]): void {
  const { members } = registry;
  const getViews = createViewProvider(members);
  for (const { name: pluginName, ...plugin } of plugins) {
    const throwError: ErrorThrower = (message) => {
      throw new OclError({ file: pluginName, message: `A plugin cannot be applied. ${message}` });
    };
    for (const section of SECTIONS) {
      const resolveMember = section === 'features' ? resolveFeature : resolveOperation;
      for (const [key, compute] of Object.entries(plugin[section] ?? {})) {
        registry.collectDeclarationErrors(() => {
          const path = key.split('::');
          const owner = resolveClass(registry, path.slice(0, -1), throwError);
          for (const { signature, declaration } of resolveMember(registry, owner, path.at(-1)!, throwError)) {
            const throwUnsupported = (): never => {
              const supplier = pluginName ? `the plugin ${pluginName}` : 'a plugin';
              const message = `${formatRoutineName(routine)} is computed by ${supplier}, and this tool needs its OCL.`;
              throw new OclError(createProblem(signature.location, message));
            };
            const routine: HostRoutine = {
              ...createRoutine({ ...signature, isAbstract: true }, throwUnsupported),
              link: (session) =>
                session instanceof Session
                  ? linkPluginMember({ routine, declaration, key, compute, pluginName }, getViews(session))
                  : throwUnsupported(),
            };
            const replacesOcl = members
              .findRoutines(owner, routine.name, routine.kind)
              .some((other) => other.owner === owner && !other.isAbstract && canOverride(routine, other));
            if (replacesOcl)
              registry.warnings.push({
                file: pluginName,
                message: `A plugin replaces the OCL of ${formatRoutineName(routine)}.`,
              });
            members.defineRoutine(routine);
          }
        });
      }
    }
  }
}
