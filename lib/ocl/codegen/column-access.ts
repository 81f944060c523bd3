// Emits the code that reads objects from a `State`, the immutable in-memory model. A `State` stores each feature as a
// column that is indexed by object id and split into fixed-size arrays (pages).
import { isMany, type Feature } from '../../../metamodel/elements.js';
import {
  getAssignedFlagFormat,
  getColumnFormat,
  PAGE_BITS,
  SLOT_MASK,
  type ColumnFormat,
} from '../../../metamodel/state/pages.js';
import { js, type Code } from '../stdlib/code.js';
import type { Emitter, Operand } from './emitter.js';
import { emitSession } from './expressions.js';
import type { FeatureRead, ObjectAccess } from './object-access.js';

function emitPage(
  emitter: Emitter,
  { object, feature, atPre }: FeatureRead,
  format: ColumnFormat = getColumnFormat(feature),
): Code {
  const column = emitter.prelude.declareOnce(feature.name, js`${emitSession(atPre)}.getColumn(${format.index})`);
  return js`${column}[${object} >> ${PAGE_BITS}]`;
}

function emitCell(emitter: Emitter, read: FeatureRead, format?: ColumnFormat): Code {
  return js`${emitPage(emitter, read, format)}[${read.object} & ${SLOT_MASK}]`;
}

/**
 * Emits a read of a many-valued reference. Returns the array (`page`) that stores the targets for a block of
 * consecutive object ids, and the start and exclusive end offsets of the targets of `read.object` in that array.
 */
function emitTargetRange(emitter: Emitter, read: FeatureRead): [Code, Code, Code] {
  const page = emitter.declareConst('page', emitPage(emitter, read));
  const slot = emitter.declareConst('slot', js`${read.object} & ${SLOT_MASK}`);
  return [page, js`${page}[${slot}]`, js`${page}[${slot} + 1]`];
}

const hasObjectLayout = (feature: Feature): boolean => getColumnFormat(feature).layout === 'objects';

function emitList(emitter: Emitter, read: FeatureRead): Operand {
  const { feature, object, atPre } = read;
  const lists = emitter.prelude.declareOnce(feature.name, js`${emitSession(atPre)}.getCollectionCache(${feature.id})`);
  const nullable = feature.unsettable && emitter.target.dialect.unsetCollectionIsNull;
  const list = js`${lists}.getCollection(${object})`;
  const code = nullable ? js`${emitCell(emitter, read, getAssignedFlagFormat(feature))} === 1 ? ${list} : null` : list;
  return {
    code: emitter.declareConst(feature.name, code),
    nullable,
    containsNull: !hasObjectLayout(feature) || feature.allowsNullElements,
  };
}

export const COLUMN_ACCESS: ObjectAccess = {
  isImmutable: true,

  emitValue(emitter, read) {
    const { feature } = read;
    if (isMany(feature)) return emitList(emitter, read);
    const { layout } = getColumnFormat(feature);
    const cell = emitter.declareConst(feature.name, emitCell(emitter, read));
    if (layout === 'object')
      return { code: emitter.declareConst(feature.name, js`${cell} < 0 ? null : ${cell}`), nullable: true };
    if (layout === 'flag') return { code: emitter.declareConst(feature.name, js`${cell} === 1`) };
    return { code: cell, nullable: layout === 'value', containsNull: layout === 'value' };
  },

  emitForEach(emitter, read, sink) {
    const visitNullable = (code: Code): void => sink({ code, nullable: true, containsNull: true });
    if (!hasObjectLayout(read.feature)) return emitter.writeArrayLoop(emitCell(emitter, read), visitNullable);
    if (read.feature.allowsNullElements)
      return emitter.writeArrayLoop(js`${emitList(emitter, read).code}.items`, visitNullable);
    const [page, start, end] = emitTargetRange(emitter, read);
    const [index, stop] = [emitter.prelude.createName('index'), emitter.declareConst('end', end)];
    emitter.writeLoop(js`for (let ${index} = ${start}; ${index} < ${stop}; ${index}++)`, () =>
      sink({ code: emitter.declareConst(read.feature.name, js`${page}[${index}]`) }),
    );
  },

  emitSize(emitter, read) {
    if (!hasObjectLayout(read.feature)) return js`${emitCell(emitter, read)}.length`;
    const [, start, end] = emitTargetRange(emitter, read);
    return js`${end} - ${start}`;
  },

  emitExtent: (emitter, type, atPre) =>
    js`${emitSession(atPre)}.getExtent(${emitter.prelude.internConstant(type, type.name)})`,

  emitClassTest(emitter, object, type, exact) {
    const classId = js`${emitter.prelude.declareOnce('classIds', js`session.getClassIdsByPage()`)}[${object} >> ${PAGE_BITS}]`;
    if (exact || type.descendants.length === 1) return js`${classId} === ${type.id}`;
    return js`${emitter.prelude.declareOnce(type.name, js`session.getSubclassMask(${type.id})`)}[${classId}] === 1`;
  },

  emitExistenceTest: (_, object, atPre) => js`${emitSession(atPre)}.hasObject(${object})`,

  emitReflection({ prelude }, { query, atPre, unsettableFeature, type }, source) {
    const session = emitSession(atPre);
    const state = js`${session}.getOwningState(${source})`;
    switch (query) {
      case 'container':
        return js`${state}.getContainer(${source})`;
      case 'contents':
        return js`new Collection('OrderedSet', ${state}.getContents(${source}))`;
      case 'metaObject':
        return js`session.state.data.metaObjects[session.classOf(${source}).id]`;
      case 'resource':
        return js`${state}.getDocument(${source}).name || null`;
      case 'isAssigned':
        return js`${state}.isAssigned(${source}, ${prelude.internConstant(unsettableFeature!, 'feature')})`;
      case 'shadow':
        return js`session.getShadowObject(${prelude.internConstant(type, 'type')}, ${source})`;
      case 'isNew':
        return js`!session.pre.state.has(${source})`;
      case 'type':
        return js`getRuntimeType(${source}, (object) => session.classOf(object))`;
      case 'text':
        return js`formatPlainText(${source}, (object) => session.getObjectName(object))`;
    }
  },
};
