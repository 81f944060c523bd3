// The code generation strategy (`ObjectAccess`) of incremental validation. The emitted code reads objects as usual, and
// also records each read in the dependency graph.
import { mapLeafTypes } from '../../../metamodel/conformance.js';
import type { Class } from '../../../metamodel/elements.js';
import { COLUMN_ACCESS } from '../../ocl/codegen/column-access.js';
import { createPartOperand, type Emitter } from '../../ocl/codegen/emitter.js';
import type { FeatureRead, ObjectAccess } from '../../ocl/codegen/object-access.js';
import { js, type Code } from '../../ocl/stdlib/code.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import { STATE_ONLY_REFLECTIONS, type Expr, type ExprOf } from '../../ocl/type-checker/typed-tree.js';

function emitReadRecord(emitter: Emitter, read: FeatureRead): FeatureRead {
  const cells = emitter.prelude.declareOnce('cells', js`session.recorder.getFeatureCells(${read.feature.id})`);
  emitter.writeLine(js`${cells}.read(${read.object});`);
  return read;
}

/**
 * Whether the expression converts a value that may contain objects to a string. An object is printed as its URI
 * fragment, such as `//@books.2`, which an edit of other objects can change.
 */
function printsObjects({ query, source }: ExprOf<'reflect'>): boolean {
  let found = false;
  mapLeafTypes(source.type, (leaf) => ((found ||= leaf.kind === 'class' || leaf.kind === 'any'), leaf));
  return query === 'text' && found;
}

const readsState = (expr: Expr): boolean =>
  containsNode(expr, ({ kind }) => kind === 'feature' || kind === 'invoke' || kind === 'extent' || kind === 'reflect');

/** If `expr` is `C.allInstances()`, possibly inside type conversions, returns the class `C`. */
function findExtentClass(expr: Expr): Class | undefined {
  if (expr.kind === 'convert') return findExtentClass(expr.source);
  return expr.kind === 'extent' ? expr.of : undefined;
}

/**
 * A search that the optimizer has turned into an index lookup, such as `Book.allInstances()->select(isbn = x)`, and the
 * class whose instances the index holds.
 */
export interface IndexSearch {
  readonly lookup: ExprOf<'lookup'>;
  readonly type: Class;
}

export const RECORDING_ACCESS: ObjectAccess = {
  isImmutable: false,
  emitValue: (emitter, read) => COLUMN_ACCESS.emitValue(emitter, emitReadRecord(emitter, read)),
  emitForEach: (emitter, read, sink) => COLUMN_ACCESS.emitForEach(emitter, emitReadRecord(emitter, read), sink),
  emitSize: (emitter, read) => COLUMN_ACCESS.emitSize(emitter, emitReadRecord(emitter, read)),
  emitExtent: (emitter, type) => js`session.readExtent(${emitter.prelude.internConstant(type, type.name)})`,
  emitClassTest: COLUMN_ACCESS.emitClassTest,
  emitExistenceTest: COLUMN_ACCESS.emitExistenceTest,

  emitReflection(emitter, expr, source) {
    if (expr.query === 'container') emitter.writeLine(js`session.recorder.containers.read(${source});`);
    if (expr.query === 'contents') emitter.writeLine(js`session.readContents(${source});`);
    if (printsObjects(expr) || expr.query in STATE_ONLY_REFLECTIONS)
      emitter.writeLine(js`session.recorder.graph.anyEditCells.read(0);`);
    return COLUMN_ACCESS.emitReflection(emitter, expr, source);
  },

  emitCandidates(emitter, lookup, emitProbe) {
    const { source, variable } = lookup;
    // `keys` are the expressions by which elements are indexed, such as `e.id` in `select(e | e.id = x)`. For
    // incremental validation, the optimizer produces a lookup with exactly one entry in `paths` and one equality in it,
    // even if the condition has `or` branches.
    const [{ keys }] = lookup.paths[0].equalities;
    const emitSearchConstant = (type: Class): Code =>
      emitter.prelude.internConstant({ lookup, type } satisfies IndexSearch, 'search');
    const extentClass = variable.type.kind === 'class' ? findExtentClass(source) : undefined;
    if (extentClass) return { code: js`session.findInExtent(${emitSearchConstant(extentClass)}, ${emitProbe()})` };
    // If the key expressions read nothing from the model, no edit can change an element's key. Returning `undefined`
    // selects the ordinary index, which tracks no dependencies.
    if (!keys.some(({ expr }) => readsState(expr))) return undefined;
    const collection = emitter.emitNonNull(source);
    if (variable.type.kind !== 'class') return { ...collection, code: js`${collection.code}.items` };
    return createPartOperand(
      collection,
      js`session.findInCollection(${emitSearchConstant(variable.type)}, ${collection.code}, ${emitProbe()})`,
    );
  },
};
