import type { Classifier, Package } from '../../../metamodel/elements.js';
import type { Workspace } from '../../io/loading/workspace.js';
import { DIALECTS } from '../../ocl/stdlib/dialect.js';
import type { Import, OclDocument } from '../../ocl/syntax/syntax-tree.js';
import { defineComputedEnds } from '../../ocl/type-checker/derived-ends.js';
import { defineDerivedUnions } from '../../ocl/type-checker/derived-unions.js';
import { getRootPackage, Namespace } from '../../ocl/type-checker/namespace.js';
import { formatPath, getPathSpan } from '../../ocl/type-checker/type-names.js';
import { computeOnce } from '../../ocl/type-checker/routines.js';
import { ConstraintRegistry, type Rule } from './constraint-registry.js';
import { addDocumentConstraints } from './document-constraints.js';
import { addEmbeddedConstraints, demoteProseRules } from './embedded-constraints.js';
import { declareMissingDerivations } from './missing-values.js';
import { qualifyAmbiguousNames } from './rule-names.js';

/** Returns the packages or the classifier that `oclImport` names. */
function resolveImport(
  { metamodel, importedPackages }: Workspace,
  oclImport: Import,
): readonly (Package | Classifier)[] {
  const packages = importedPackages.get(oclImport) ?? [];
  const fragmentName = /#\/.*\/([^/]+)$/.exec(oclImport.uri)?.[1];
  const names = oclImport.path?.map(({ text }) => text);
  if (!names) {
    const classifier = packages[0]?.classifiers.find(({ name }) => name === fragmentName);
    return classifier && packages[0].name !== fragmentName ? [classifier] : packages;
  }
  const namespace = new Namespace(metamodel, packages[0], packages);
  return [...namespace.findPackages(names), ...namespace.findClassifiers(names)].slice(0, 1);
}

export function createDocumentNamespace(workspace: Workspace, { imports }: OclDocument): Namespace {
  const aliases = new Map<string, Package | Classifier>();
  const imported = imports.flatMap((oclImport) => {
    const elements = resolveImport(workspace, oclImport);
    if (oclImport.alias && elements.length > 0) aliases.set(oclImport.alias.text, elements[0]);
    return elements.map((element) => (element.kind === 'package' ? element : element.package!));
  });
  return new Namespace(workspace.metamodel, undefined, imported, aliases, workspace.ecore);
}

function reportUnknownImports(workspace: Workspace, document: OclDocument, registry: ConstraintRegistry): void {
  for (const oclImport of document.imports) {
    const { path } = oclImport;
    if (!path || formatPath(path) === 'ocl' || resolveImport(workspace, oclImport).length > 0) continue;
    const message = `There is no package or classifier '${formatPath(path)}'. Name its metamodel among the files.`;
    registry.collectDeclarationErrors(() => registry.createScope(document.text).throwError(getPathSpan(path), message));
  }
}

/**
 * Creates the registry of all constraints, derivations and operation bodies in the loaded files (`workspace`). Each is
 * type-checked on first use. The callback `defineHostRoutines` adds the operations and derived properties that plugins
 * implement in JavaScript.
 */
export function collectConstraints(
  workspace: Workspace,
  defineHostRoutines?: (registry: ConstraintRegistry) => void,
): ConstraintRegistry {
  const { metamodel, ecore, packageAliases } = workspace;
  const queryNamespace = new Namespace(
    metamodel,
    workspace.metamodelsAreData ? ecore : undefined,
    [],
    undefined,
    ecore,
  );
  const registry = new ConstraintRegistry(metamodel, DIALECTS[workspace.dialect], queryNamespace);
  const valueTypes = metamodel.packages
    .flatMap(({ classifiers }) => classifiers)
    .filter(({ kind }) => kind !== 'class');
  const owners = [
    ...[...metamodel.classes, ...valueTypes].map((type) => [type, type.package!] as const),
    ...metamodel.packages.flatMap((parent) => parent.associations.map((association) => [association, parent] as const)),
  ];
  const tentativeRules: Rule[] = [];
  for (const [owner, ownerPackage] of owners) {
    const aliases = packageAliases.get(getRootPackage(ownerPackage));
    addEmbeddedConstraints(
      registry,
      owner,
      new Namespace(metamodel, ownerPackage, [...(aliases?.values() ?? [])], aliases, ecore),
      workspace.isDialectForced,
      tentativeRules,
    );
  }
  for (const document of workspace.oclDocuments) {
    reportUnknownImports(workspace, document, registry);
    addDocumentConstraints(registry, document, createDocumentNamespace(workspace, document));
  }
  defineHostRoutines?.(registry);
  defineComputedEnds(metamodel, registry.members);
  defineDerivedUnions(metamodel, registry.members);
  declareMissingDerivations(metamodel, registry.members);
  qualifyAmbiguousNames(registry.invariants, registry.conditions, registry.unchecked);
  if (!workspace.metamodelsAreData) registry.getMetamodelState = computeOnce(workspace.loadMetamodelState);
  demoteProseRules(registry, tentativeRules);
  return registry;
}
