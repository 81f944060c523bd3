// Reorders nested `forAll` or `exists` loops, like the joins of a database query, so that the outermost loop is one
// whose elements a hash index can look up by the value of a variable outside the loops.
import { buildCall } from '../type-checker/builders.js';
import { getFreeVariables } from '../type-checker/traversal.js';
import type { Expr, ExprOf } from '../type-checker/typed-tree.js';
import { normalizeCondition } from './conditions.js';
import type { OptimizerContext } from './context.js';

type Loop = ExprOf<'iteration'>;

const MAX_JOINED_LOOPS = 8;

/**
 * Returns `outermost` and the loops with the same iterator directly nested in it, as far as they can be reordered: no
 * source depends on another loop's variable or can be null or invalid.
 */
function collectCommutingLoops(outermost: Loop, { definedness }: OptimizerContext): Loop[] {
  const loops: Loop[] = [];
  for (
    let loop: Expr = outermost;
    loop.kind === 'iteration' && loop.iterator === outermost.iterator;
    loop = loop.body
  ) {
    const freeVariables = getFreeVariables(loop.source);
    const isDependent = loops.some(({ variable }) => freeVariables.has(variable));
    if (isDependent || !definedness.isDefined(loop.source) || loops.length === MAX_JOINED_LOOPS) break;
    definedness.declareBoundVariable(loop);
    loops.push(loop);
  }
  return loops;
}

/**
 * Reorders the nested `forAll` or `exists` loops of `expr`. The first loop whose element is compared by `=` with a
 * value from outside all of them becomes the outermost, so that it can use an index lookup.
 */
export function reorderJoin(expr: Expr, context: OptimizerContext): Expr {
  if (expr.kind !== 'iteration' || (expr.iterator !== 'forAll' && expr.iterator !== 'exists')) return expr;
  const loops = collectCommutingLoops(expr, context);
  if (loops.length < 2) return expr;
  const { body } = loops.at(-1)!;
  const condition = expr.iterator === 'exists' ? body : buildCall('not', body);
  const isOuterProbe = (probe: Expr): boolean => {
    const freeVariables = getFreeVariables(probe);
    return freeVariables.size > 0 && !loops.some(({ variable }) => freeVariables.has(variable));
  };
  const joined = loops.find(({ variable }) =>
    normalizeCondition(condition, variable, context).every((conjuncts) =>
      conjuncts.some((conjunct) => conjunct.kind === 'equality' && isOuterProbe(conjunct.probes[0].expr)),
    ),
  );
  if (!joined || joined === expr) return expr;
  const order = [joined, ...loops.filter((loop) => loop !== joined)];
  return order.reduceRight<Expr>((inner, loop) => ({ ...loop, body: inner }), body);
}
