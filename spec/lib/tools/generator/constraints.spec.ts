import test from 'ava';
import fc from 'fast-check';
import {
  certifyConstraints,
  generateConstraints,
  generateInstance,
  load,
  metrics,
  OclError,
} from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../../support/ecore-text.js';

const LIBRARY = 'samples/library/library.ecore';
const library = await load([LIBRARY]);
const createRulesInput = (text: string) => ({ name: 'rules.ocl', text });
const createEcoreInput = (...classes: string[]) => ({ name: 'm.ecore', text: buildEPackage(...classes) });
const isGenerated = ({ name }: { name: string }) => /::rule\d+$/.test(name);

for (const dialect of ['standard', 'use'] as const) {
  test(`generateConstraints output compiles without warnings and evaluates in the ${dialect} dialect`, async (t) => {
    const model = await load([LIBRARY], { dialect });
    const { text } = generateConstraints(model, { count: 300, weights: { undefined: 1 } });
    const report = (
      await load([LIBRARY, createRulesInput(text), generateInstance(model, { objects: 30 })], { dialect })
    ).validate();
    t.deepEqual([...report.errors, ...report.warnings], []);
    const generated = report.constraints.filter(isGenerated);
    t.is(generated.length, 300);
    t.true(generated.some(({ failed }) => failed === 0) && generated.some(({ failed }) => failed > 0));
    t.notRegex(text, /[(|] ?([\w.]+) (=|<>) \1\)/);
  });
}

test('generateConstraints is deterministic for a seed and differs between seeds', (t) => {
  const generateText = (seed: number) => generateConstraints(library, { seed }).text;
  t.is(generateText(5), generateText(5));
  t.not(generateText(5), generateText(6));
});

test('generateConstraints output has exactly the requested metrics', async (t) => {
  const createNatArbitrary = (max: number) => fc.integer({ min: 0, max });
  const shapes = fc
    .tuple(
      createNatArbitrary(3),
      createNatArbitrary(4),
      createNatArbitrary(4),
      createNatArbitrary(2),
      createNatArbitrary(12),
    )
    .map(([quantifiers, navigations, logicalOperators, extra, slack]) => {
      const depth = Math.min(quantifiers, 1 + extra);
      const size = 6 + 6 * quantifiers + 2 * navigations + 5 * logicalOperators + slack;
      return { size, quantifiers, navigations, logicalOperators, depth };
    });
  const assertShape = async (shape: Record<string, number>, omitted: string[], seed: number) => {
    const requested = Object.fromEntries(Object.entries(shape).filter(([name]) => !omitted.includes(name)));
    const { text } = generateConstraints(library, { ...requested, count: 6, conflicts: 1, seed });
    const measured = metrics(await load([LIBRARY, createRulesInput(text)])).expressions.filter(isGenerated);
    t.is(measured.length, 6);
    for (const measurement of measured) t.like(measurement, { kind: 'inv', ...requested });
  };
  const omitted = fc.subarray(['size', 'quantifiers', 'navigations', 'logicalOperators', 'depth']);
  await fc.assert(fc.asyncProperty(shapes, omitted, fc.nat(), assertShape), { seed: 1, numRuns: 40 });
});

test('generateConstraints uses every size in a range and none outside it', async (t) => {
  const { text } = generateConstraints(library, { count: 60, size: [10, 14] });
  const sizes = metrics(await load([LIBRARY, createRulesInput(text)]))
    .expressions.filter(isGenerated)
    .map(({ size }) => size);
  t.deepEqual([...new Set(sizes)].sort(), [10, 11, 12, 13, 14]);
});

test('generateConstraints uses only the listed classes and features', (t) => {
  const { constraints } = generateConstraints(library, {
    count: 30,
    classes: ['Book'],
    features: ['Book::loans', 'days'],
  });
  for (const { context, expression } of constraints) {
    t.is(context, 'Book');
    for (const [, name] of expression.matchAll(/\.([a-z]\w*)\b(?!\()/gi))
      t.true(['loans', 'days'].includes(name), expression);
  }
});

test('generateConstraints creates conflict pairs that no object satisfies', async (t) => {
  const { text, conflicts } = generateConstraints(library, { count: 100, conflicts: 50 });
  const { constraints, violations } = (
    await load([LIBRARY, createRulesInput(text), generateInstance(library, { objects: 40 })])
  ).validate();
  t.is(conflicts.length, 50);
  for (const { constraints: pair } of conflicts) {
    const failing = new Set(
      violations.filter(({ constraint }) => pair.includes(constraint)).map(({ object }) => object),
    );
    t.is(failing.size, constraints.find(({ name }) => name === pair[0])!.checked);
  }
});

test('certifyConstraints returns a witness that violates only the planted conflicts', async (t) => {
  const { text, conflicts, witness } = await certifyConstraints(library, { count: 25, conflicts: 2 });
  const { constraints, structural } = (await load([LIBRARY, createRulesInput(text), witness])).validate();
  t.deepEqual(structural, []);
  t.is(constraints.filter((constraint) => isGenerated(constraint) && constraint.checked > 0).length, 25);
  const failing = constraints.filter(({ failed }) => failed > 0).map(({ name }) => name);
  t.deepEqual(failing.sort(), conflicts.map((conflict) => conflict.constraints[1]).sort());
  t.is(failing.length, 2);
});

test('generateConstraints escapes class and feature names that are keywords or contain quotes', async (t) => {
  const metamodel = createEcoreInput(
    buildEClass('String', {}, buildEAttribute('if', 'EInt'), buildEReference('s', 's', { upperBound: -1 })),
    buildEClass(
      's',
      {},
      buildEAttribute("it's", 'EString'),
      buildEAttribute('__proto__', 'EInt'),
      buildEReference('context', 'String'),
    ),
    buildEClass('self', { eSuperTypes: '#//s' }, buildEAttribute('inv', 'EBoolean')),
  );
  const { text } = generateConstraints(await load([metamodel]), { count: 150 });
  const model = await load([metamodel, createRulesInput(text)]);
  t.deepEqual(
    model.warnings().map(({ message }) => message),
    ["The name 'it's' is not a Java identifier."],
  );
});

test('generateConstraints throws a descriptive OclError for invalid options', async (t) => {
  const assertRejected = (options: object, message: RegExp, model = library) =>
    t.throws(() => generateConstraints(model, options), { instanceOf: OclError, message });
  assertRejected({ quantifiers: 1, depth: 0 }, /depth must be 0/);
  assertRejected({ count: 3, conflicts: 2 }, /take 4 constraints/);
  assertRejected({ size: [9, 3] }, /9 is above 3/);
  assertRejected({ size: 1e9 }, /from 0 to 2000/);
  assertRejected({ quantifier: 1 }, /Did you mean 'quantifiers'/);
  assertRejected({ classes: ['Bok'] }, /Did you mean 'Book'/);
  assertRejected({ features: ['Book::titel'] }, /Did you mean 'Book::title'/);
  assertRejected(
    { navigations: 1 },
    /has no reference/,
    await load([createEcoreInput(buildEClass('A', {}, buildEAttribute('n', 'EInt')))]),
  );
});

test('generateConstraints produces no tautological or redundant subexpressions', (t) => {
  const redundantPatterns = [
    /([\w.]+)->\w+\((\w+) \| \1->(in|ex)cludes\(\2\)\)/,
    /allInstances\(\)->(in|ex)cludes\(/,
    /\.loans\.member\b/,
    /size\(\) (>=|<) 0\b(?!\.)/,
    /\bif if\b|\belse (true|false) endif/,
    /\bnot [\w.]+->(is|not)Empty\(\)/,
  ];
  const { constraints } = generateConstraints(library, { count: 1000 });
  t.deepEqual(
    constraints
      .map(({ expression }) => expression)
      .filter((text) => redundantPatterns.some((pattern) => pattern.test(text))),
    [],
  );
});

test('generateConstraints nests at most two allInstances() loops unless depth requires more', async (t) => {
  const singleClassModel = await load([createEcoreInput(buildEClass('A', {}, buildEAttribute('n', 'EInt')))]);
  const hasThreeNestedLoops = (options: object) => {
    const { constraints } = generateConstraints(singleClassModel, { count: 200, ...options });
    return constraints.some(({ expression }) => /\ba3\b/.test(expression));
  };
  t.false(hasThreeNestedLoops({}));
  t.true(hasThreeNestedLoops({ depth: 3 }));
});

const SHELF = createEcoreInput(
  buildEClass('Shelf', {}, buildEReference('boxes', 'Box', { upperBound: -1, containment: true })),
  buildEClass('Box', {}, buildEAttribute('open', 'EBoolean'), buildEReference('lid', 'Lid')),
  buildEClass('Lid', {}, buildEAttribute('width', 'EInt')),
);
const shelf = await load([SHELF]);

test('generateConstraints succeeds at exactly the minimum size that its error reports', async (t) => {
  const specifications = [
    { quantifiers: 5, navigations: 1 },
    { logicalOperators: 4, navigations: 0, classes: ['Box'] },
    { quantifiers: 3, depth: 1, logicalOperators: 0, conflicts: 1 },
    { quantifiers: 0, depth: 2, navigations: 3, features: ['boxes', 'lid'] },
  ];
  for (const specification of specifications) {
    const { classes, conflicts, features, ...shape } = specification;
    const generateWithSize = (size: number) =>
      generateConstraints(shelf, { ...shape, classes, conflicts, features, size, count: 2 });
    const { message } = t.throws(() => generateWithSize(3), { instanceOf: OclError });
    const size = Number(/at least (\d+)/.exec(message)![1]);
    t.throws(() => generateWithSize(size - 1), { message: /at least/ });
    const model = await load([SHELF, createRulesInput(generateWithSize(size).text)]);
    t.deepEqual(model.warnings(), []);
    t.like(metrics(model).expressions, [
      { ...shape, size },
      { ...shape, size },
    ]);
  }
});

test('generateConstraints names only the conflicting options in its error', (t) => {
  const assertRejected = (options: object, message: string) =>
    t.throws(() => generateConstraints(shelf, options), { instanceOf: OclError, message });
  assertRejected(
    { size: 6, quantifiers: 2, logicalOperators: [0, 5] },
    'With quantifiers 2 and logicalOperators 0 to 5, a constraint on these classes needs a size of at least 8, but may have 6 at most.',
  );
  assertRejected(
    { size: [5, 50], quantifiers: 1, classes: ['Lid'], weights: { joins: 0 } },
    'The allowed features and constructs give no constraint on Lid with quantifiers 1.',
  );
});

test('the exhaustive search yields well-typed constraints of the minimum size in the USE dialect', async (t) => {
  const input = {
    name: 'm.use',
    text: `model M
      class Node attributes weight : Real end
      class Leaf < Node attributes label : String end
      association Edge between Node[0..1] role parent Node[*] role children ordered end`,
  };
  const shape = { quantifiers: 4, navigations: 2, logicalOperators: 1 };
  const metamodel = await load([input]);
  const { message } = t.throws(() => generateConstraints(metamodel, { ...shape, size: 5, conflicts: 2 }), {
    instanceOf: OclError,
  });
  const size = Number(/at least (\d+)/.exec(message)![1]);
  const { text } = generateConstraints(metamodel, { ...shape, size, count: 12, conflicts: 2 });
  const { expressions, errors } = metrics(await load([input, createRulesInput(text)]));
  t.deepEqual(errors, []);
  t.like(expressions, Array<object>(12).fill({ ...shape, size }));
});
