// Finds the occurrences of a name in OCL and their declarations, for references and renaming.
import { conforms } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import type { OclText, SourceLocation } from '../../../metamodel/support/source.js';
import type { Dialect } from '../../ocl/stdlib/dialect.js';
import type { Token } from '../../ocl/syntax/lexer.js';
import type { Syntax } from '../../ocl/syntax/syntax-tree.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';
import type { TextAnalyzer } from './analyzers.js';
import { tokenize } from './incomplete-text.js';
import { getTokenName, isNameToken, resolveToken } from './name-resolution.js';
import type { OclFragment } from './ocl-fragments.js';

export interface Occurrence {
  readonly location: SourceLocation;
  readonly length: number;
  /**
   * Set if this occurrence of the name is its declaration: `variable` for a variable, and `definition` for a property
   * or operation in a `def` clause.
   */
  readonly declares?: 'variable' | 'definition';
  /** The declarations that this occurrence of a name refers to: several if they override or overload each other. */
  readonly declarations: readonly SourceLocation[];
  /** True if an error in the OCL may have prevented this occurrence from being resolved to its declaration. */
  readonly isUncertain?: boolean;
}

const isSameLocation = (a: SourceLocation | undefined, b: SourceLocation): boolean =>
  a?.offset === b.offset && a.source.name === b.source.name;

const hasName = (token: Token, name: string): boolean => isNameToken(token) && getTokenName(token) === name;

/**
 * Returns the location of the first identifier `name` in `text`. If there is none before a lexical error, returns the
 * location of the error, because the text that could not be tokenized may contain one.
 */
export function findPossibleUse(text: OclText, name: string, dialect: Dialect): SourceLocation | undefined {
  if (!text.text.includes(name)) return undefined;
  const { tokens, errorOffset } = tokenize(text.text, dialect);
  const offset = tokens.find((token) => hasName(token, name))?.start ?? errorOffset;
  return offset === undefined ? undefined : text.getLocation(offset);
}

/**
 * Returns every occurrence of the identifier `name` in the OCL text `fragment`. If a lexical error may hide more, adds
 * an entry with `isUncertain` at the error.
 */
export function collectOccurrences(fragment: OclFragment, name: string): Occurrence[] {
  const { text, analyzer } = fragment;
  const { tokens, errorOffset } = tokenize(text.text, analyzer.dialect);
  const occurrences = resolveOccurrences(fragment, tokens, name);
  // A missing quote makes the lexer read code as strings and strings as code, and it fails only later, at
  // `errorOffset`. So a use of `name` anywhere in the text may have been missed: flag the result as uncertain.
  if (errorOffset !== undefined && text.text.includes(name))
    occurrences.push({ location: text.getLocation(errorOffset), length: 0, declarations: [], isUncertain: true });
  return occurrences;
}

function resolveOccurrences({ text, analyzer }: OclFragment, tokens: readonly Token[], name: string): Occurrence[] {
  if (!tokens.some((token) => hasName(token, name))) return [];
  const { replay, variableOffsets } = recordAnalysis(analyzer, text.text, name);
  const { scope, errors } = replay.analyze(text.text);
  const routines = scope.context.members.listRoutines().filter((routine) => routine.name === name);
  return tokens.flatMap((token, index): Occurrence | [] => {
    if (!hasName(token, name)) return [];
    const location = text.getLocation(token.start);
    const span = { location, length: text.getLocation(token.end).offset - location.offset };
    if (variableOffsets.has(token.start)) return { ...span, declares: 'variable', declarations: [location] };
    const previousText = tokens[index - 1]?.text;
    if (previousText === ':' && routines.some((routine) => isSameLocation(routine.location, location)))
      return { ...span, declares: 'definition', declarations: listRelatedDeclarations(location, routines) };
    const symbol = resolveToken(replay, text.text, tokens, index)?.symbol;
    const isClauseName = ['inv', 'def', 'pre', 'post', 'body'].includes(previousText);
    return {
      ...span,
      declarations: symbol?.location ? listRelatedDeclarations(symbol.location, routines) : [],
      isUncertain: !symbol && !isClauseName && errors.length > 0,
    };
  });
}

/**
 * Type-checks `text` once, recording each syntax node with its scope. Returns `replay`, an analyzer that reports the
 * recorded nodes without type-checking again, and the offsets at which variables called `name` are declared.
 */
function recordAnalysis(
  analyzer: TextAnalyzer,
  text: string,
  name: string,
): { replay: TextAnalyzer; variableOffsets: ReadonlySet<number | undefined> } {
  const calls: [Syntax, Scope][] = [];
  let isRecording = true;
  const analysis = analyzer.analyze(text, (syntax, scope) => void (isRecording && calls.push([syntax, scope])));
  isRecording = false;
  const replay: TextAnalyzer = {
    ...analyzer,
    analyze(_text, observer) {
      for (const [syntax, scope] of calls) observer?.(syntax, scope);
      return analysis;
    },
  };
  return { replay, variableOffsets: new Set(calls.map(([, scope]) => scope.findVariable(name)?.declaration?.start)) };
}

function haveCommonSubtype(a: Type, b: Type): boolean {
  return conforms(a, b) || conforms(b, a) || (a.kind === 'class' && a.descendants.some((type) => conforms(type, b)));
}

/**
 * Returns `location` and, if it is the declaration of one of the properties or operations in `routines`, the
 * declarations of all members related to that one by overriding or overloading.
 */
function listRelatedDeclarations(location: SourceLocation, routines: readonly Routine[]): SourceLocation[] {
  const related = new Set(routines.filter((routine) => isSameLocation(routine.location, location)));
  for (const { kind, owner } of related)
    for (const other of routines) if (other.kind === kind && haveCommonSubtype(owner, other.owner)) related.add(other);
  const features = [...related].flatMap(({ kind, owner, name }) =>
    kind === 'property' && owner.kind === 'class'
      ? owner.descendants.flatMap(({ allFeatures }) => allFeatures.filter((feature) => feature.name === name))
      : [],
  );
  return [location, ...[...related, ...new Set(features)].flatMap((member) => member.location ?? [])];
}
