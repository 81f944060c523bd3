import type { Statement } from './script-syntax.js';
import type { Syntax } from '../../ocl/syntax/syntax-tree.js';

type SyntaxNode = Statement | Syntax;

/**
 * Returns every JavaScript object in the syntax tree `root`, in preorder: not only statements and expressions, but also
 * arrays, declarations and name tokens.
 */
export function listSyntaxParts(root: unknown): object[] {
  return typeof root === 'object' && root !== null ? [root, ...Object.values(root).flatMap(listSyntaxParts)] : [];
}

/** Returns the statements and expressions of the given `kind` in the syntax tree `root`. */
export function listNodesOfKind<Kind extends SyntaxNode['kind']>(
  root: unknown,
  kind: Kind,
): (SyntaxNode & { kind: Kind })[] {
  return listSyntaxParts(root).filter(
    (part): part is SyntaxNode & { kind: Kind } => (part as SyntaxNode).kind === kind,
  );
}
