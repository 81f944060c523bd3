// Scopes small enough to enumerate all of their states, and random OCL expressions over them.
import fc from 'fast-check';
import { load, type Model, type ScopeSpec } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference, buildInstance } from './ecore-text.js';

export interface ExhaustiveScope {
  inputs: { name: string; text: string }[];
  dialect: 'standard' | 'use';
  /** The finder's bounds on the number of objects. In `states`, each Integer attribute is null, 0 or 2. */
  scope: ScopeSpec;
  states: Model[];
}

export function computeCartesianProduct<T>(lists: T[][]): T[][] {
  return lists.reduce<T[][]>(
    (tuples, list) => tuples.flatMap((tuple) => list.map((element) => [...tuple, element])),
    [[]],
  );
}

const buildNodeClass = (ordered: boolean) =>
  buildEClass(
    'Node',
    {},
    buildEAttribute('n', 'EIntegerObject'),
    buildEAttribute('spare', 'EInt'),
    buildEReference('next', 'Node'),
    buildEReference('kids', 'Node', { upperBound: -1, ordered }),
  );

/** Enumerates all states of one or two nodes, in each order. If `ordered`, every permutation of `kids` is a separate state. */
export async function createExhaustiveScope(
  dialect: ExhaustiveScope['dialect'],
  ordered: boolean,
): Promise<ExhaustiveScope> {
  const inputs = [
    { name: 'm.ecore', text: buildEPackage(buildNodeClass(ordered), buildEClass('Leaf', { eSuperTypes: '#//Node' })) },
  ];
  const emptyModel = await load(inputs, { dialect });
  const loadRoot = (name: string) => emptyModel.withInstances([{ name: 'm.xmi', text: buildInstance(name) }]);
  const initialModels: Record<string, Model> = { Node: await loadRoot('Node'), Leaf: await loadRoot('Leaf') };
  const states = [['Node'], ['Node', 'Node'], ['Node', 'Leaf'], ['Leaf', 'Node']].flatMap((classes) => {
    const nodeIndexes = classes.map((_, index) => index);
    const lists = classes.length === 1 ? [[], [0]] : [[], [0], [1], [0, 1], ...(ordered ? [[1, 0]] : [])];
    const nodeValues = computeCartesianProduct<unknown>([[null, 0, 2], [null, ...nodeIndexes], lists]) as [
      number | null,
      number | null,
      number[],
    ][];
    return computeCartesianProduct(classes.map(() => nodeValues)).map((assignment) =>
      initialModels[classes[0]].edit((draft) => {
        const nodes = [...draft.all('Node'), ...classes.slice(1).map((name) => draft.create(name))];
        assignment.forEach(([n, next, kids], index) =>
          Object.assign(nodes[index], {
            n,
            next: next === null ? null : nodes[next],
            kids: kids.map((kid) => nodes[kid]),
          }),
        );
      }),
    );
  });
  return { inputs, dialect, scope: { Node: '1..2', Leaf: '0..1' }, states };
}

/**
 * Productions by sort. `#` followed by a letter is a nonterminal of that sort. `x` is the innermost variable, and `me`
 * the outermost.
 */
const GRAMMAR: Record<string, { leaves: string[]; productions: string[] }> = {
  b: {
    leaves: ['x = me', 'x.n > 0', 'x.next = null', 'x.oclIsTypeOf(Leaf)', 'x.kids->isEmpty()'],
    productions: [
      ...['and', 'or', 'implies', 'xor', '='].map((operator) => `#b ${operator} #b`),
      ...['<', '<=', '=', '<>'].map((operator) => `#i ${operator} #i`),
      ...['forAll', 'exists', 'one'].map((iterator) => `#c->${iterator}(x | #b)`),
      ...[
        '#c->includes(#o)',
        '#c->includesAll(#c)',
        '#c->excludesAll(#c)',
        '#c->notEmpty()',
        '#c->isUnique(x | #i)',
        '#s->excludes(#i)',
      ],
      ...[
        'not #b',
        '#o = #o',
        '#c = #c',
        '#s = #s',
        '#s->asBag() = #s->asBag()',
        '#i.oclIsUndefined()',
        '#o.oclIsInvalid()',
        '#o.oclIsKindOf(Leaf)',
      ],
      ...[
        'if #b then #b else #b endif',
        'Tuple{a = #i, b = #o} = Tuple{a = #i, b = #o}',
        '#i / #i > 0.5',
        "#i.toString() + 'a' < '1b'",
      ],
    ],
  },
  i: {
    leaves: ['x.n', 'me.n', '1', '2', 'x.kids->size()'],
    productions: [
      ...['+', '-', '*'].map((operator) => `#i ${operator} #i`),
      ...[
        '#i.div(#i)',
        '#i.mod(#i)',
        '#i.abs()',
        '#i.max(#i)',
        '#o.n',
        '#c->size()',
        '#s->size()',
        '#s->count(#i)',
        '#s->indexOf(#i)',
      ],
      ...['sum', 'max', 'min', 'first', 'last'].map((name) => `#s->${name}()`),
      ...[
        '#s->at(#i)',
        '#s->iterate(k; all : Integer = 0 | 2 * all + k)',
        'if #b then #i else #i endif',
        'let k = #i in #i + k',
      ],
      ...[
        'Tuple{a = #i, b = #c}.a',
        '#c->product(#s)->size()',
        '#c.kids->asBag()->intersection(#c.kids->asBag())->size()',
      ],
    ],
  },
  o: {
    leaves: ['x', 'me', 'x.next'],
    productions: [
      '#o.next',
      '#o.oclAsType(Leaf)',
      '#c->any(x | #b)',
      '#c->asSequence()->last()',
      'if #b then #o else #o endif',
      '#c->sortedBy(x | #i)->first()',
    ],
  },
  c: {
    leaves: ['x.kids', 'me.kids', 'Node.allInstances()', 'x.next.oclAsSet()'],
    productions: [
      ...['select', 'reject'].map((iterator) => `#c->${iterator}(x | #b)`),
      ...['union', 'intersection'].map((name) => `#c->${name}(#c)`),
      ...[
        '#o.kids',
        '#c.kids',
        '#c.next',
        '#c->including(#o)',
        '#c->excluding(#o)',
        '#c->selectByKind(Leaf)',
        '#c->asSet()',
        '#c->asOrderedSet()',
      ],
      ...[
        '#c->closure(x | #c)->asSet()',
        '#c->closure(next)->asSet()',
        'Set{#o, #o}',
        '#c->asSet() - #c->asSet()',
        'if #b then #c->asSet() else #c->asSet() endif',
      ],
      '#c->iterate(x; all : Set(Node) = Set{} | if #b then all->including(x) else all endif)',
    ],
  },
  s: {
    leaves: ['x.kids.n->asSequence()', 'Sequence{x.n, 1}', 'Sequence{1..x.n}'],
    productions: [
      ...['append', 'prepend', 'excluding'].map((name) => `#s->${name}(#i)`),
      ...[
        '#c->collect(x | #i)->asSequence()',
        '#s->union(#s)',
        '#s->reverse()',
        '#s->subSequence(#i, #i)',
        '#s->insertAt(#i, #i)',
      ],
      ...['#s->asOrderedSet()->append(#i)->asSequence()', '#s->asSet()->asSequence()', 'Sequence{#s, #s}->flatten()'],
    ],
  },
};

function createExpressionArbitrary(sort: string, depth: number): fc.Arbitrary<string> {
  const { leaves, productions } = GRAMMAR[sort];
  const expandProduction = (production: string) =>
    fc.tuple(
      ...production
        .split(/(#\w)/)
        .map((piece) =>
          piece[0] === '#'
            ? createExpressionArbitrary(piece[1], depth - 1).map((inner) => `(${inner})`)
            : fc.constant(piece),
        ),
    );
  const leaf = fc.constantFrom(...leaves);
  if (depth === 0) return leaf;
  return fc.oneof(
    { weight: 1, arbitrary: leaf },
    {
      weight: 4,
      arbitrary: fc
        .constantFrom(...productions)
        .chain(expandProduction)
        .map((pieces) => pieces.join('')),
    },
  );
}

/** Generates Boolean and Integer expressions whose free variable is `me`. */
export const NODE_EXPRESSIONS = fc
  .oneof(createExpressionArbitrary('b', 3), createExpressionArbitrary('i', 3))
  .map((text) => `let x = me in ${text}`);

const PAIR_CONDITIONS = [
  (keys: string[][]) => `a <> b implies ${keys.map((pair) => pair.join(' <> ')).join(' or ')}`,
  (keys: string[][]) => `${keys.map((pair) => pair.join(' = ')).join(' and ')} implies b = a`,
  (keys: string[][]) => `not (a <> b and ${keys.map((pair) => pair.join(' = ')).join(' and ')})`,
  (keys: string[][]) => `a = b or ${keys.map((pair) => pair.join(' < ')).join(' or ')}`,
  (keys: string[][]) => keys.map((pair) => pair.join(' <> ')).join(' or '),
];
const KEYS = ['#.n', '#.next', '#.next.n', '#.kids', '#.kids->size()', '#.n + me.n', '#.next.next', '2.div(#.n)'];

const pairCondition = fc
  .tuple(fc.constantFrom(...PAIR_CONDITIONS), fc.array(fc.constantFrom(...KEYS), { minLength: 1, maxLength: 2 }))
  .map(([format, keys]) => format(keys.map((key) => ['a', 'b'].map((name) => `(${key.replace('#', name)})`))));
const collection = createExpressionArbitrary('c', 1).map((text) => `(let x = me in ${text})`);
const condition = createExpressionArbitrary('b', 2);

/** Generates Boolean expressions that quantify over the nodes, and whose free variable is `me`. */
export const QUANTIFIED_CONDITIONS = fc.oneof(
  fc.tuple(collection, pairCondition).map(([source, body]) => `${source}->forAll(a, b | ${body})`),
  fc.tuple(collection, pairCondition).map(([source, body]) => `not ${source}->exists(a, b | not (${body}))`),
  pairCondition.map((body) => `let a = me in Node.allInstances()->forAll(b | ${body})`),
  fc.tuple(collection, condition).map(([source, body]) => `${source}->forAll(x | ${body})`),
  fc.tuple(collection, condition).map(([source, body]) => `not ${source}->exists(x | ${body})`),
);
