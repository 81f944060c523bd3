// Translates feature reads, operation calls and reflective queries on objects.
import { isReference, type Type } from '../../../../metamodel/elements.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { STATE_ONLY_REFLECTIONS, type ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { not, TRUE } from '../logic/circuit.js';
import { buildCollection } from '../terms/collections.js';
import { mergeTerms } from '../terms/merge.js';
import { toOneHot } from '../terms/numbers.js';
import {
  Atom,
  createConstant,
  enumerateCombinations,
  failIf,
  isAtomOfType,
  encodeIsUndefined,
  encodeIsValue,
  UntranslatableError,
  type GuardedTerm,
  type Term,
} from '../terms/term.js';
import { translatePointwise } from './pointwise.js';
import type { Bindings, Translator } from './translator.js';

/**
 * If the arguments of an operation call have at most this many combinations of possible values, the body is translated
 * once per combination, with constant arguments. Recursive calls then repeat the same arguments and reuse the memoized
 * translation.
 */
const MAX_SPLIT_CALLS = 64;

/**
 * Applies `translateAtom` to each object (`Atom`) that the symbolic value `source` can be, and returns a value that
 * selects the matching result. Where `source` is not an object of `type`, the result is invalid (null in a dialect
 * without invalid).
 */
export function mapAtoms(
  translator: Translator,
  source: Term,
  type: Type | undefined,
  translateAtom: (atom: Atom) => Term,
): Term {
  const { circuit } = translator;
  const translateCase = ({ when, value }: { when: number; value: unknown }): GuardedTerm => {
    const applies = value instanceof Atom && (!type || isAtomOfType(value, type));
    return {
      when,
      value: applies
        ? translator.translateGuarded(when, () => translateAtom(value))
        : createConstant(circuit.failureValue),
    };
  };
  return mergeTerms(circuit, toOneHot(circuit, source).cases.map(translateCase));
}

export function translateInvoke(
  translator: Translator,
  { routine, operands }: ExprOf<'invoke'>,
  bindings: Bindings,
  asSet: boolean,
): Term {
  const { circuit } = translator;
  const [source, ...args] = operands.map((operand) => translator.translateTerm(operand, bindings));
  const options = args.map((arg) =>
    arg.form === 'oneHot'
      ? arg.cases.map(({ when, value }) => ({ when, value: createConstant(value) }))
      : [{ when: TRUE, value: arg }],
  );
  const shouldSplit = options.reduce((product, { length }) => product * length, 1) <= MAX_SPLIT_CALLS;
  const argumentCases = shouldSplit ? enumerateCombinations(circuit, options) : [{ when: TRUE, value: args }];
  const translateCallOn = (self: Term): Term =>
    mergeTerms(
      circuit,
      argumentCases.map(({ when, value }) => ({
        when,
        value: value.some((arg) => encodeIsValue(arg, undefined) === TRUE)
          ? createConstant(undefined)
          : translator.translateGuarded(when, () => translator.inlineCall(routine, self, value, asSet)),
      })),
    );
  const invalid = circuit.orAll(args.map((arg) => encodeIsValue(arg, undefined)));
  const features = routine.isStatic && routine.owner.kind === 'class' ? routine.owner.features : [];
  if (routine.kind === 'property' && features.some(({ name, derived }) => name === routine.name && !derived))
    throw new OclError({ message: `The finder cannot choose a value for the static attribute '${routine.name}'.` });
  if (routine.isStatic) return failIf(circuit, invalid, translateCallOn(createConstant(null)));
  if (routine.owner.kind === 'class')
    return failIf(
      circuit,
      invalid,
      mapAtoms(translator, source, routine.owner, (atom) => translateCallOn(atom.term)),
    );
  const fails = circuit.or(invalid, encodeIsUndefined(circuit, source));
  return fails === TRUE
    ? createConstant(circuit.failureValue)
    : failIf(
        circuit,
        fails,
        translator.translateGuarded(not(fails), () => translateCallOn(source)),
      );
}

export function translateReflect(translator: Translator, expr: ExprOf<'reflect'>, source: Term): Term {
  const { circuit, state } = translator;
  switch (expr.query) {
    case 'container':
      return mapAtoms(translator, source, undefined, (atom) => state.getContainer(atom));
    case 'contents':
      return mapAtoms(translator, source, undefined, (atom) => translateContents(translator, atom));
    case 'metaObject':
      return mapAtoms(translator, source, undefined, (atom) =>
        createConstant(state.getMetaObject(atom) ?? circuit.failureValue),
      );
    case 'resource':
    case 'isAssigned':
    case 'shadow':
      throw new UntranslatableError(STATE_ONLY_REFLECTIONS[expr.query]);
    case 'isNew':
      throw new UntranslatableError('oclIsNew(), because it searches for a single state');
  }
  if (source.form !== 'oneHot') {
    if (expr.query === 'text' && containsObjects(source)) throw new UntranslatableError('the text of an object');
    return translatePointwise(translator, expr, [source]);
  }
  const options = source.cases.map(({ when, value }): GuardedTerm => {
    if (!(value instanceof Atom)) return { when, value: translatePointwise(translator, expr, [createConstant(value)]) };
    if (expr.query === 'text') throw new UntranslatableError('the text of an object');
    return { when, value: createConstant(value.type) };
  });
  return mergeTerms(circuit, options);
}

function containsObjects(term: Term): boolean {
  if (term.form === 'oneHot') return term.cases.some(({ value }) => value instanceof Atom);
  return term.form === 'collection'
    ? term.items.some(({ value }) => containsObjects(value))
    : term.form === 'tuple' && term.parts.some(containsObjects);
}

function translateContents({ circuit, state }: Translator, atom: Atom): Term {
  const features = atom.type.allFeatures.filter((feature) => feature.containment && isReference(feature));
  const items = features.flatMap((feature) => {
    const value = state.readFeature(atom, feature);
    return value.form === 'collection' ? value.items : [{ when: not(encodeIsValue(value, null)), value }];
  });
  return buildCollection(circuit, 'OrderedSet', items);
}
