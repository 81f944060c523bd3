// Evaluates random rules on random states with the optimizer on and off.
import { generateConstraints, generateInstance, load } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../../support/ecore-text.js';

const many = { upperBound: -1 };

// The optional features and the subclass make null and invalid results occur.
const METAMODEL = {
  name: 'm.ecore',
  text: buildEPackage(
    buildEClass(
      'Team',
      {},
      buildEAttribute('name', 'EString'),
      buildEAttribute('budget', 'EDouble'),
      buildEReference('members', 'Person', { ...many, eOpposite: '#//Person/team' }),
      buildEReference('lead', 'Person'),
    ),
    buildEClass(
      'Person',
      {},
      buildEAttribute('name', 'EString'),
      buildEAttribute('age', 'EInt'),
      buildEAttribute('rank', 'EIntegerObject'),
      buildEAttribute('score', 'EDouble'),
      buildEAttribute('pay', 'EBigDecimal'),
      buildEAttribute('active', 'EBoolean'),
      buildEAttribute('vetted', 'EBooleanObject'),
      buildEAttribute('tags', 'EString', { ...many, unique: false }),
      buildEReference('team', 'Team', { eOpposite: '#//Team/members' }),
      buildEReference('boss', 'Person'),
      buildEReference('friends', 'Person', { ...many, ordered: false }),
    ),
    buildEClass('Trainee', { eSuperTypes: '#//Person' }, buildEReference('mentor', 'Person')),
  ),
};

/** Small rules match the optimizer's patterns most often. Larger rules combine several patterns. */
const SHAPES = [
  { depth: 1, logicalOperators: [0, 2], weights: { joins: 20, lets: 4, conditionals: 4, undefined: 1 } },
  { depth: 2, logicalOperators: [0, 2], weights: { joins: 12, lets: 3, collections: 2, undefined: 2 } },
  {
    depth: [1, 2],
    quantifiers: 0,
    logicalOperators: [0, 1],
    weights: { joins: 3, iterate: 60, collections: 3, undefined: 1 },
  },
  { depth: 1, quantifiers: 0, logicalOperators: [0, 3], weights: { joins: 10, collections: 6, lets: 6, undefined: 1 } },
] as const;

const SPECIAL_DOUBLES = ['NaN', 'Infinity', '-0.0', 'NaN', '-Infinity', '0.0'];

/** Replaces every second EDouble value of the XMI `text` with one of `SPECIAL_DOUBLES`. */
function insertSpecialDoubles(text: string): string {
  let count = 0;
  return text.replace(/(?<= (?:budget|score)=")[^"]*/g, (value) =>
    ++count % 2 ? value : SPECIAL_DOUBLES[(count / 2) % SPECIAL_DOUBLES.length],
  );
}

/**
 * Returns the sources of the rules whose optimized and unoptimized results differ on some object (`differing`), and the
 * number of rules that used an index (`indexed`).
 */
export async function compareOptimizedResults(seed: number, dialect: 'standard' | 'use', count: number) {
  const metamodel = await load([METAMODEL], { dialect });
  const { text } = generateConstraints(metamodel, { seed, count, ...SHAPES[seed % SHAPES.length] });
  // An index is built only for more than 24 objects. With 90 objects, every extent exceeds that.
  const instance = generateInstance(metamodel, { seed, objects: 90 });
  const inputs = [METAMODEL, { name: 'rules.ocl', text }, { ...instance, text: insertSpecialDoubles(instance.text) }];
  const [optimized, unoptimized] = await Promise.all(
    [true, false].map(async (planner) => (await load(inputs, { dialect, planner })).validate({ profile: planner })),
  );
  const [actual, expected] = [optimized, unoptimized].map(({ constraints, violations }) => {
    const results = new Map(constraints.map(({ name }) => [name, [] as string[]]));
    for (const { constraint, object, result } of violations) results.get(constraint)!.push(`${object} ${result}`);
    return results;
  });
  return {
    errors: [...optimized.errors, ...unoptimized.errors, ...unoptimized.warnings],
    differing: unoptimized.constraints
      .filter(({ name }) => `${actual.get(name)}` !== `${expected.get(name)}`)
      .map((constraint) => constraint.source),
    indexed: optimized.constraints.filter(({ indexes }) => indexes?.length).length,
    results: new Set(unoptimized.violations.map(({ result }) => result)),
  };
}
