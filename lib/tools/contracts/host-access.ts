// Emits the code through which compiled OCL reads the objects of the JavaScript program being checked (the host): plain
// objects and class instances, with arrays or Sets for many-valued features.
import { isMany, isReference } from '../../../metamodel/elements.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { createNullableOperand, type Emitter, type Operand, type Sink } from '../../ocl/codegen/emitter.js';
import type { FeatureRead, ObjectAccess } from '../../ocl/codegen/object-access.js';
import { joinCode, js, type Code } from '../../ocl/stdlib/code.js';
import { STATE_ONLY_REFLECTIONS, getExprLocation, type Routine } from '../../ocl/type-checker/typed-tree.js';
import { createInputOperand, mayBeSet, type InputEmitter } from './input-emitter.js';
import { isIntrinsic } from './intrinsics.js';
import { MONITOR } from './module-writer.js';
import type { TypeEmitter } from './type-emitter.js';

/**
 * For the emitter of each generated function: `self` is the identifier of the context object, and `lists` maps the code
 * that reads a many-valued feature of `self` inside a loop to the local variable that caches its result.
 */
export const selfContexts = new WeakMap<Emitter, { self: Code; lists: Map<string, Code> }>();

function emitCachedListRead(emitter: Emitter, object: Code, list: Code): Code {
  const { self, lists } = selfContexts.get(emitter) ?? {};
  if (!lists || object.source !== self!.source) return list;
  if (!lists.has(list.source)) {
    lists.set(list.source, emitter.prelude.createName('list'));
    emitter.startSlot.addLine(js`let ${lists.get(list.source)!};`);
  }
  return js`(${lists.get(list.source)!} ??= ${list})`;
}

/**
 * Creates the `ObjectAccess` that emits reads of the checked program's JavaScript objects. It never sees a `@pre` read,
 * because those are already rewritten to read values saved before the call.
 */
export function createHostAccess(
  typeEmitter: TypeEmitter,
  inputEmitter: InputEmitter,
  getCallee: (routine: Routine) => Code,
): ObjectAccess {
  const emitListRead = (emitter: Emitter, { object, feature }: FeatureRead, asArray = false): Code => {
    const read = js`${inputEmitter.declareListReader(feature)}(${object})`;
    const list = asArray && mayBeSet(feature) ? js`ensureArray(${read})` : read;
    return emitter.declareConst(feature.name, emitter.loopDepth > 0 ? emitCachedListRead(emitter, object, list) : list);
  };

  const emitElementConversion = (emitter: Emitter, { object, feature }: FeatureRead, rawValue: Code): Operand => {
    const converter = inputEmitter.getFeatureConverter(feature);
    const code = emitter.declareConst('element', inputEmitter.emitElementConversion(converter, rawValue, object));
    return {
      code,
      nullable: converter.containsNull,
      containsNull: !['class', 'datatype'].includes(feature.type?.kind ?? ''),
    };
  };

  const emitLoop = (emitter: Emitter, read: FeatureRead, list: Code, sink: Sink): void => {
    if (!mayBeSet(read.feature))
      return emitter.writeArrayLoop(list, (item) => sink(emitElementConversion(emitter, read, item)));
    const rawValue = emitter.prelude.createName('rawValue');
    emitter.writeLoop(js`for (const ${rawValue} of ${list})`, () =>
      sink(emitElementConversion(emitter, read, rawValue)),
    );
  };

  return {
    isImmutable: false,

    emitValue(emitter, { object, feature }) {
      const converter = inputEmitter.getFeatureConverter(feature);
      // Emit the read of a single-valued feature inline. A helper function would count against the limited amount of
      // code that the JavaScript engine inlines into one function.
      const value = isMany(feature)
        ? js`${inputEmitter.declareCollectionReader(feature)}(${object})`
        : inputEmitter.emitConversion(
            converter,
            emitter.declareConst('rawValue', inputEmitter.emitRawRead(feature, object)),
            object,
          );
      return createInputOperand(converter, emitter.declareConst(feature.name, value));
    },

    emitForEach: (emitter, read, sink) => emitLoop(emitter, read, emitListRead(emitter, read), sink),

    emitSize(emitter, read) {
      const list = emitListRead(emitter, read);
      return mayBeSet(read.feature) ? js`${list}.length ?? ${list}.size` : js`${list}.length`;
    },

    emitIncludes(emitter, read, searchValue) {
      const list = emitListRead(emitter, read);
      const found = emitter.declareLet('found', js`false`);
      const emitScan = (): void =>
        emitLoop(emitter, read, list, ({ code }) =>
          emitter.writeBlock(js`if (${code} === ${searchValue})`, () =>
            emitter.writeLine(js`${found} = true;\nbreak;`),
          ),
        );
      // If the property holds a JavaScript `Set` of objects, `includes` can use `Set.has`. Attribute values must be
      // scanned instead, because each may need conversion to an OCL value or may have the wrong type.
      if (mayBeSet(read.feature) && isReference(read.feature)) {
        emitter.writeLine(js`if (${list} instanceof Set) ${found} = ${list}.has(${searchValue});`);
        emitter.writeBlock(js`else`, emitScan);
      } else emitScan();
      return found;
    },

    emitElementAt(emitter, read, position) {
      const items = emitListRead(emitter, read, true);
      const effectivePosition = position ?? js`${items}.length`;
      emitter.emitFailIf(
        position
          ? js`${effectivePosition} < 1 || ${effectivePosition} > ${items}.length`
          : js`${effectivePosition} === 0`,
      );
      return emitElementConversion(
        emitter,
        read,
        emitter.declareConst('rawValue', js`${items}[Number(${effectivePosition}) - 1]`),
      );
    },

    emitInvocation(emitter, { routine, operands }) {
      if (isIntrinsic(routine)) return routine.emitCall(emitter, operands);
      const [source, ...args] = operands;
      const self = routine.isStatic ? js`null` : emitter.emitNonNull(source).code;
      const argumentList = joinCode([self, ...args.map((arg) => emitter.emitValue(arg).code)]);
      const code = emitter.declareConst(routine.name, js`${getCallee(routine)}(${argumentList})`);
      return emitter.emitInvalidCheck({
        ...createNullableOperand(code),
        mayBeInvalid: emitter.target.dialect.failureValue === 'invalid',
      });
    },

    emitExtent: (_, type) => js`${MONITOR}.extents.getExtent(${typeEmitter.emitType(type)})`,

    emitClassTest(_, object, type, exact) {
      const [actualClass, expectedClass] = [js`${MONITOR}.classes.getClass(${object})`, typeEmitter.emitType(type)];
      if (exact) return js`${actualClass} === ${expectedClass}`;
      return js`(${expectedClass}.isCachedConstructor(${object}.constructor) || ${actualClass}.ancestors.has(${expectedClass}))`;
    },

    emitExistenceTest: () => js`true`,

    emitReflection(_, expr, source) {
      switch (expr.query) {
        case 'container':
          return js`${MONITOR}.getContainer(${source})`;
        case 'contents':
          return js`${MONITOR}.getContents(${source})`;
        case 'type':
          return js`getRuntimeType(${source}, (object) => ${MONITOR}.classes.getClass(object))`;
        case 'text':
          return js`formatPlainText(${source}, ${MONITOR}.getObjectName)`;
        case 'resource':
        case 'isAssigned':
        case 'shadow':
          throw new OclError(
            createProblem(getExprLocation(expr), `Contracts do not support ${STATE_ONLY_REFLECTIONS[expr.query]}.`),
          );
        default:
          throw new OclError(
            createProblem(getExprLocation(expr), "A program's objects have no eClass(). Use oclType()."),
          );
      }
    },
  };
}
