// Names generated constraints and prints them as a Complete OCL document.
import type { Class } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { printDocument } from '../../../ocl/syntax/printer/format.js';
import type { Access, Clause, Context, Syntax } from '../../../ocl/syntax/syntax-tree.js';
import { getRootPackage } from '../../../ocl/type-checker/namespace.js';
import type { Random } from '../random.js';
import type { UnnamedConstraint } from './constraint-generator.js';
import { getPackagePath, type MetamodelView } from './metamodel-view.js';
import { createName } from './terms.js';

/** One generated invariant. */
export interface GeneratedConstraint {
  /** The qualified name, `Class::name`, as used in validation reports. */
  readonly name: string;
  /** The name of the context class. */
  readonly context: string;
  /** The OCL text of the body. */
  readonly expression: string;
}

/** A pair of generated constraints that contradict each other by construction. */
export interface PlantedConflict {
  /** The name of the context class. No object of it can satisfy both constraints. */
  readonly context: string;
  /** The qualified names of the two generated constraints that contradict each other. */
  readonly constraints: readonly [string, string];
}

export interface NamedConstraint {
  readonly context: Class;
  readonly body: Syntax;
  name: string;
}

export const formatQualifiedName = ({ context, name }: NamedConstraint): string => `${context.name}::${name}`;

/**
 * Turns each of `candidates` into one invariant, or into two contradictory ones if it has a `negation`. Shuffles them,
 * groups them by class and names them `rule1`, `rule2` and so on, so that neither order nor name reveals the
 * contradictory pairs. Returns all invariants, and those pairs.
 */
export function assignConstraintNames(
  candidates: readonly UnnamedConstraint[],
  metamodelView: MetamodelView,
  random: Random,
): [NamedConstraint[], NamedConstraint[][]] {
  const groups = candidates.map(({ context, body, negation }) =>
    (negation ? [body, negation] : [body]).map((expression): NamedConstraint => ({
      context,
      body: expression,
      name: '',
    })),
  );
  const entries = random.toShuffled(groups.flat()).sort((a, b) => a.context.id - b.context.id);
  const usedNames = new Set(metamodelView.registry.invariants.map(({ name }) => name));
  let counter = 0;
  for (const entry of entries) {
    do entry.name = `rule${++counter}`;
    while (usedNames.has(formatQualifiedName(entry)));
  }
  return [entries, groups.filter((group) => group.length === 2)];
}

export function formatConstraintDocument(entries: readonly NamedConstraint[], metamodelView: MetamodelView): string {
  const { dialect, metamodel } = metamodelView.registry;
  const clauses = new Map<Class, Clause[]>();
  for (const { context, name, body } of entries) {
    getOrCompute(clauses, context, () => []).push({ keyword: 'inv', name: createName(name), body, start: 0, end: 0 });
  }
  const contexts = [...clauses].map(([type, classClauses]): Context => {
    const { path } = metamodelView.findTypeReference(type)!.syntax as Access;
    const packageNames = getPackagePath(type.package);
    const isInPackage = path.length === 1 && dialect.name !== 'use' && !packageNames.includes('');
    return {
      package: isInPackage ? packageNames.map(createName) : undefined,
      variables: [],
      path,
      clauses: classClauses,
      start: 0,
      end: 0,
    };
  });
  // Import by namespace URI rather than by path, so that the text does not depend on the output location.
  const roots = new Set(metamodelView.classes.map((type) => getRootPackage(type.package)));
  const imports = [...roots].flatMap((root) =>
    root.uri && metamodel.findPackageByUri(root.uri) === root ? [{ uri: root.uri, start: 0, end: 0 }] : [],
  );
  return printDocument({ imports, contexts }, { syntaxOptions: dialect.syntaxOptions });
}
