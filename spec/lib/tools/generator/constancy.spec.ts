import test from 'ava';
import { generateConstraints, generateInstance, load, type Model } from '../../../../lib/index.js';
import { getCore } from '../../../../lib/model/model-core.js';
import { parseExpression } from '../../../../lib/ocl/syntax/expression-grammar.js';
import { printExpression } from '../../../../lib/ocl/syntax/printer/format.js';
import { checkExpression } from '../../../../lib/ocl/type-checker/expressions.js';
import {
  buildBinary,
  buildCall,
  buildIteration,
  buildKeyword,
  buildLet,
  buildPropertyAccess,
  buildString,
  buildVariable,
  type Term,
} from '../../../../lib/tools/generator/constraints/terms.js';
import { createConstraintGenerator } from '../../../../lib/tools/generator/generate-constraints.js';
import { ConditionLinker } from '../../../../lib/tools/generator/sampling/condition-linker.js';
import { createOclText } from '../../../../metamodel/support/source.js';
import { BOOLEAN, createCollectionType, STRING } from '../../../../metamodel/types.js';
import type { Outcome } from '../../../../metamodel/values.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../../support/ecore-text.js';

const FLEET = {
  name: 'fleet.ecore',
  text: buildEPackage(
    buildEClass('Fleet', {}, buildEReference('ships', 'Ship', { upperBound: -1, containment: true })),
    buildEClass(
      'Ship',
      {},
      buildEAttribute('name', 'EString'),
      buildEAttribute('callSign', 'EString', { lowerBound: 1 }),
      buildEAttribute('draught', 'EDouble'),
      buildEReference('escorts', 'Ship', { upperBound: -1 }),
      buildEReference('crew', 'Sailor', { upperBound: -1, containment: true }),
    ),
    buildEClass('Tanker', { eSuperTypes: '#//Ship' }, buildEAttribute('tanks', 'EInt', { upperBound: -1 })),
    buildEClass(
      'Sailor',
      {},
      buildEAttribute('age', 'EInt'),
      buildEAttribute('aboard', 'EBoolean'),
      buildEReference('mentor', 'Sailor'),
    ),
  ),
};
const CLUBS = {
  name: 'clubs.use',
  text: `model Clubs
    enum Level { junior, senior }
    class Player attributes name : String level : Level rating : Integer end
    class Club attributes budget : Real end
    associationclass Membership between Player[*] role players Club[0..2] role clubs attributes fee : Integer end`,
};

/** Returns the expressions that every object of five instances satisfies, or none does. */
async function collectConstantConstraints(input: typeof FLEET, metamodel: Model, count: number): Promise<string[]> {
  const { text, constraints } = generateConstraints(metamodel, { count });
  const model = await load([input, { name: 'rules.ocl', text }]);
  const outcomes = new Set<string>();
  for (const seed of [1, 2, 3, 4, 5]) {
    const populated = await model.withInstances([generateInstance(metamodel, { objects: 50, seed })]);
    for (const { name, checked, failed } of populated.validate({ limit: 0 }).constraints) {
      if (failed > 0) outcomes.add(`${name} failed`);
      if (failed < checked) outcomes.add(`${name} passed`);
    }
  }
  return constraints
    .filter(({ name }) => !outcomes.has(`${name} failed`) || !outcomes.has(`${name} passed`))
    .map(({ expression }) => expression);
}

for (const input of [FLEET, CLUBS]) {
  test(`fewer than 10% of the constraints generated for ${input.name} are constant on five instances`, async (t) => {
    const constant = await collectConstantConstraints(input, await load([input]), 200);
    t.true(constant.length < 20, constant.join('\n'));
  });
}

test('generateConstraints tests no element that it has just added or removed, and no required value for null', async (t) => {
  const { constraints } = generateConstraints(await load([FLEET]), { count: 1500, weights: { collections: 4 } });
  const constantTests = [
    /(?:in|ex)cluding\(([\w.]+)\)->(?:includes|excludes|count)\(\1\)/,
    /\.(callSign|age)( <> null|\.oclIsUndefined)/,
  ];
  t.true(constraints.some(({ expression }) => /excluding\([\w.]+\)->(in|ex)cludes/.test(expression)));
  t.deepEqual(
    constraints.map(({ expression }) => expression).filter((text) => constantTests.some((regex) => regex.test(text))),
    [],
  );
});

test('generateConstraints gives a root class its share of the constraints if `classes` names it', async (t) => {
  const { constraints } = generateConstraints(await load([FLEET]), { count: 60, classes: ['Fleet', 'Sailor'] });
  t.true(constraints.filter(({ context }) => context === 'Fleet').length >= 15);
});

test('generateConstraints generates constraints for a class that cannot be instantiated', async (t) => {
  const text = buildEPackage(buildEClass('Shape', { abstract: true }, buildEAttribute('sides', 'EInt')));
  t.is(generateConstraints(await load([{ name: 'm.ecore', text }]), { count: 20 }).constraints.length, 20);
});

test('ConstancyFilter scores a varying condition 1, and 0 inside 20 loops, which exceed its step limit', async (t) => {
  const { metamodelView, constancyFilter } = createConstraintGenerator(await load([FLEET]), {});
  const sailor = metamodelView.classes.find(({ name }) => name === 'Sailor')!;
  const aboard = metamodelView.getProperties(sailor).find(({ name }) => name === 'aboard')!;
  const typeReference = metamodelView.findTypeReference(sailor)!;
  const extent = buildCall(typeReference, 'allInstances', [], createCollectionType('Set', sailor));
  const scoreAtDepth = (depth: number): number => {
    let condition = buildPropertyAccess(buildKeyword('self', sailor), aboard);
    for (let index = 0; index < depth; index++)
      condition = buildIteration(extent, 'forAll', [buildVariable(`s${index}`, sailor, extent)], condition, BOOLEAN);
    return constancyFilter.scoreVariation(condition, sailor);
  };
  t.deepEqual([0, 2, 20].map(scoreAtDepth), [1, 1, 0]);
});

test('ConditionLinker throws once strings that double in each `let` exceed the step limit', async (t) => {
  const { engine, session } = getCore(await load([FLEET]));
  const buildDoublings = (value: Term, count: number): Term => {
    if (count === 0) return buildBinary(value, '<>', buildString(''));
    const variable = buildVariable(`s${count}`, STRING, value);
    return buildLet(variable, value, buildDoublings(buildCall(variable, 'concat', [variable], STRING), count - 1));
  };
  const linker = new ConditionLinker(engine);
  linker.setStepLimit(1000);
  t.true(linker.linkCondition(buildDoublings(buildString('a'), 5))(session, 0));
  t.throws(() => linker.linkCondition(buildDoublings(buildString('a'), 12))(session, 0), { message: /step limit/ });
});

for (const input of [FLEET, CLUBS]) {
  test(`ConditionLinker gives the results of the compiled text of each candidate for ${input.name}`, async (t) => {
    const metamodel = await load([input]);
    const model = await metamodel.withInstances([generateInstance(metamodel, { objects: 20 })]);
    const { engine, session } = getCore(model);
    const weights = { undefined: 3, lets: 4, iterate: 4, closures: 4, conditionals: 3 };
    const generator = createConstraintGenerator(model, { weights });
    const linker = new ConditionLinker(engine);
    const outcomes = new Set<Outcome>();
    generator.constancyFilter.scoreVariation = (term, context) => {
      const self = { name: 'self', type: context };
      const text = createOclText({ name: 'candidate', text: printExpression(term.syntax) });
      const scope = engine.registry.createScope(text, { warnings: [] }).addSelf(self);
      const body = checkExpression(parseExpression(text), scope);
      const compiled = session.linkFunction({ name: 'candidate', parameters: [self], body, repetition: 'per object' });
      const linked = linker.linkCondition(term);
      linker.setStepLimit(Infinity);
      const objects = [...session.state.getExtent(context)];
      const expected = objects.map((object) => compiled(object));
      t.deepEqual(
        objects.map((object) => linked(session, object)),
        expected,
        text.text,
      );
      for (const outcome of expected) outcomes.add(outcome);
      return 1;
    };
    Array.from({ length: 400 }, generator.createConstraintSupplier(false, generator.contexts)!);
    t.true(outcomes.has(true) && outcomes.has(false) && outcomes.size > 2);
  });
}

test('generateConstraints accepts a candidate that is nested too deeply to evaluate', async (t) => {
  const model = await load(['samples/library/library.ecore']);
  t.is(generateConstraints(model, { count: 2, depth: 20, weights: { joins: 10 } }).constraints.length, 2);
});
