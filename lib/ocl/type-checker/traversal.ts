import type { AccessPath, Bound, Expr, Routine, Variable } from './typed-tree.js';

const NO_VARIABLES: readonly Variable[] = [];

type ChildMapper = (child: Expr, boundVariables: readonly Variable[]) => Expr;

/**
 * Returns a copy of `expr` with each child mapped by `replace`. `boundVariables` are the variables that `expr` binds in
 * that child, such as the variable of a `let` in its body.
 */
export function mapChildren(expr: Expr, replace: ChildMapper): Expr {
  const fields = mapChildFields(expr, replace);
  return fields ? ({ ...expr, ...fields } as Expr) : expr;
}

/** Returns the fields of `expr` that hold children, with each child mapped by `replace`, or `undefined` for a leaf. */
function mapChildFields(expr: Expr, replace: ChildMapper): Partial<Expr> | undefined {
  const replaceUnbound = (child: Expr): Expr => replace(child, NO_VARIABLES);
  switch (expr.kind) {
    case 'literal':
    case 'variable':
    case 'extent':
      return undefined;
    case 'let':
      return { value: replaceUnbound(expr.value), body: replace(expr.body, [expr.variable]) };
    case 'if':
      return {
        condition: replaceUnbound(expr.condition),
        then: replaceUnbound(expr.then),
        else: replaceUnbound(expr.else),
      };
    case 'logic':
    case 'call':
    case 'invoke':
    case 'tuple':
    case 'temporal':
      return { operands: expr.operands.map(replaceUnbound) };
    case 'collection':
      return {
        parts: expr.parts.map(({ first, last }) => ({
          first: replaceUnbound(first),
          last: last && replaceUnbound(last),
        })),
      };
    case 'iteration': {
      const source = replaceUnbound(expr.source);
      const accumulator = expr.accumulator && {
        ...expr.accumulator,
        initial: replaceUnbound(expr.accumulator.initial),
      };
      const boundVariables = accumulator ? [expr.variable, accumulator.variable] : [expr.variable];
      return { source, accumulator, body: replace(expr.body, boundVariables) };
    }
    case 'lookup': {
      const source = replaceUnbound(expr.source);
      const replaceKey = (key: Expr): Expr => replace(key, [expr.variable]);
      return { source, paths: expr.paths.map((path) => mapPathTerms(path, replaceKey, replaceUnbound)) };
    }
    case 'aggregate': {
      const replaceKey = (key: Expr): Expr => replace(key, [expr.variable]);
      return {
        source: replaceUnbound(expr.source),
        terms: expr.terms.map(({ path, excluded, sign }) => ({
          path: mapPathTerms(path, replaceKey, replaceUnbound),
          excluded: excluded.map(replaceUnbound),
          sign,
        })),
        value: replaceKey(expr.value),
        fallback: replaceUnbound(expr.fallback),
      };
    }
    case 'reachable':
      return {
        source: replaceUnbound(expr.source),
        step: replace(expr.step, [expr.variable]),
        target: replaceUnbound(expr.target),
      };
    default:
      return { source: replaceUnbound(expr.source) };
  }
}

function mapPathTerms(
  path: AccessPath,
  replaceKey: (key: Expr) => Expr,
  replaceProbe: (probe: Expr) => Expr,
): AccessPath {
  const replaceBound = ({ key, operator, probe }: Bound): Bound => ({
    key: replaceKey(key),
    operator,
    probe: replaceProbe(probe),
  });
  return {
    equalities: path.equalities.map(({ keys, probes }) => ({
      keys: keys.map((term) => ({ ...term, expr: replaceKey(term.expr) })),
      probes: probes.map((term) => ({ ...term, expr: replaceProbe(term.expr) })),
    })),
    bounds: path.bounds.map(replaceBound),
    secondaryBound: path.secondaryBound && replaceBound(path.secondaryBound),
    filter: path.filter && replaceKey(path.filter),
    guard: path.guard && replaceProbe(path.guard),
  };
}

export function forEachChild(expr: Expr, visit: (child: Expr, boundVariables: readonly Variable[]) => void): void {
  mapChildFields(expr, (child, boundVariables) => (visit(child, boundVariables), child));
}

/** Whether `predicate` is true for `expr` or any of its descendants. */
export function containsNode(expr: Expr, predicate: (node: Expr) => boolean): boolean {
  let found = predicate(expr);
  if (!found) forEachChild(expr, (child) => void (found ||= containsNode(child, predicate)));
  return found;
}

/** Returns the operations and derived properties with an OCL body that `root` can call, directly or transitively. */
export function collectReachableRoutines(root: Expr): Routine[] {
  const routines = new Set<Routine>();
  const visitNode = (expr: Expr): void => {
    if (expr.kind === 'invoke' && !expr.routine.isAbstract) routines.add(expr.routine);
    forEachChild(expr, visitNode);
  };
  visitNode(root);
  for (const routine of routines) visitNode(routine.getBody());
  return [...routines];
}

const freeVariableCache = new WeakMap<Expr, ReadonlySet<Variable>>();

/** Returns the variables that `expr` uses but does not declare. */
export function getFreeVariables(expr: Expr): ReadonlySet<Variable> {
  const cached = freeVariableCache.get(expr);
  if (cached) return cached;
  const variables = new Set(expr.kind === 'variable' ? [expr.variable] : NO_VARIABLES);
  forEachChild(expr, (child, boundVariables) => {
    for (const variable of getFreeVariables(child)) if (!boundVariables.includes(variable)) variables.add(variable);
  });
  freeVariableCache.set(expr, variables);
  return variables;
}

export function substituteVariable(expr: Expr, variable: Variable, value: Expr): Expr {
  if (!getFreeVariables(expr).has(variable)) return expr;
  return expr.kind === 'variable' ? value : mapChildren(expr, (child) => substituteVariable(child, variable, value));
}
