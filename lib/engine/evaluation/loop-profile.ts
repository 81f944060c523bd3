// Counts how often each OCL iterator expression (loop) is evaluated and how many elements it visits, so that the
// `profile` option can report the loops that make a rule take quadratic time.
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getPosition } from '../../../metamodel/support/source.js';
import { INTEGER } from '../../../metamodel/types.js';
import { describeExpr } from '../../ocl/codegen/indexes.js';
import { js } from '../../ocl/stdlib/code.js';
import { buildCall, buildLetNode, buildLiteral } from '../../ocl/type-checker/builders.js';
import { containsNode, mapChildren } from '../../ocl/type-checker/traversal.js';
import { getExprLocation, type Expr, type ExprOf } from '../../ocl/type-checker/typed-tree.js';
import { Program } from './program.js';
import { Session } from './session.js';

/**
 * A loop is reported as quadratic if it is evaluated at least this many times, and visits at least this many elements
 * per evaluation on average.
 */
const MIN_REPORTED_COUNT = 100;

const SEARCH_ITERATORS = ['select', 'reject', 'forAll', 'exists', 'one', 'any'];

function explainLoop({ iterator, source }: ExprOf<'iteration'>): string {
  if (iterator === 'closure') return 'only a membership test of a closure is indexed';
  if (containsNode(source, ({ kind }) => kind === 'lookup')) return 'its index leaves that many candidates';
  if (!SEARCH_ITERATORS.includes(iterator)) return `${iterator} visits every element`;
  return 'its source is recomputed, or an alternative of its condition compares no key of the element with an outer value';
}

/** Returns an expression that increments `session.counters[index]` and then evaluates `expr`. */
function buildCountingExpr(index: number, expr: Expr): Expr {
  const call = buildCall('abs', buildLiteral(index, INTEGER)) as ExprOf<'call'>;
  const operation = { signature: 'Integer.increment() : Integer', code: () => js`session.counters[${index}]++` };
  const increment = { ...call, name: 'increment', overload: { ...call.overload, operation } };
  return buildLetNode({ name: 'count', type: INTEGER }, increment, expr);
}

/**
 * An evaluation session that instruments every OCL iterator expression. For the `n`th one, `counters[2n]` is the number
 * of times it was evaluated, and `counters[2n + 1]` the total number of elements that it visited.
 */
export class ProfilingSession extends Session {
  readonly counters: number[] = [];
  private readonly loops: ExprOf<'iteration'>[] = [];

  constructor({ program, state, pre }: Session) {
    super(new Program({ ...program.options, transformBody: (body) => this.instrumentLoops(body) }), state, pre);
  }

  private instrumentLoops(original: Expr): Expr {
    const expr = mapChildren(original, (child) => this.instrumentLoops(child));
    if (expr.kind !== 'iteration' || original.kind !== 'iteration') return expr;
    this.loops.push(original);
    const index = this.counters.push(0, 0) - 2;
    return { ...expr, source: buildCountingExpr(index, expr.source), body: buildCountingExpr(index + 1, expr.body) };
  }

  /**
   * Returns one message for each OCL iterator expression that was evaluated many times over many elements since
   * `counters` was reset. The message says why the optimizer could not replace the scan with an index lookup.
   */
  listQuadraticLoops(): string[] {
    return this.loops.flatMap((loop, index) => {
      const [runCount, iterationCount] = this.counters.slice(2 * index, 2 * index + 2);
      const averageLength = Math.round(iterationCount / runCount);
      if (runCount < MIN_REPORTED_COUNT || averageLength < MIN_REPORTED_COUNT) return [];
      const location = getExprLocation(loop) ?? getExprLocation(loop.body);
      const name = `${loop.iterator} over ${describeExpr(loop.source)}${location ? ` (line ${getPosition(location).line})` : ''}`;
      return [`${name} ran ${runCount} times over ${averageLength} elements on average: ${explainLoop(loop)}`];
    });
  }
}

const profilingSessions = new WeakMap<Session, ProfilingSession>();

export function getProfilingSession(session: Session): ProfilingSession {
  return getOrCompute(profilingSessions, session, () => new ProfilingSession(session));
}
