import test from 'ava';
import type { LoadOptions } from '../../../../lib/index.js';
import { createBossChain, loadStaff, STAFF } from '../../../support/staff.js';

async function explainFirstViolation(rule: string, options?: LoadOptions) {
  const model = await loadStaff(
    `context Person def: isOld() : Boolean = age > 40 context Firm inv: ${rule}`,
    STAFF,
    options,
  );
  return model.validate({ explain: true }).violations[0];
}

const CAUSES = `
  staff->forAll(p | p.age > 25) ==> For p = Person 'Cy': \`p.age > 25\` is false, as \`p.age\` is 20.
  staff->forAll(isOld()) ==> For Person 'Bob': \`age > 40\` is false, as \`age\` is 30.
  staff->isUnique(level) ==> Person 'Bob' and Person 'Cy' both give Level::junior.
  staff->one(age < 40) ==> It holds for both Person 'Bob' and Person 'Cy'.
  staff->exists(age > 99) ==> It holds for none of 3.
  staff.friends->includesAll(staff) ==> It lacks Set{Manager 'Ada', Person 'Bob'}.
  staff->forAll(p | p.boss.age > 0) ==> \`p.boss\` is null, and so has no 'age'.
  staff->collect(p | 1 / p.height)->sum() > 0 ==> For p = Person 'Cy': \`1 / p.height\` is invalid. It divides by zero.
  staff->iterate(p; sum : Real = 0 | sum + 1 / p.height) > 0 ==> For p = Person 'Cy': \`1 / p.height\` is invalid.
  let none = staff->any(age > 99) in none.age > 0 ==> No element fits.
  staff->last().oclAsType(Manager).budget > 0 ==> Person 'Cy' is no Manager.
  staff->at(9) <> null ==> 'at' has no result for
  staff->size() = 3 /* all */ implies staff->isEmpty() ==> \`staff->isEmpty()\` is false`;

test('the cause of a violation names the subexpression, the element and the reason', async (t) => {
  for (const line of CAUSES.trim().split('\n')) {
    const [rule, expected] = line.split('==>').map((part) => part.trim());
    const { cause, message } = await explainFirstViolation(rule);
    t.true(cause!.includes(expected), `${rule}: ${cause}`);
    t.is(message, cause!);
  }
});

test('an explanation has source locations and objects and omits operands that did not affect the result', async (t) => {
  const { explanation } = await explainFirstViolation('staff->notEmpty() and\nstaff->forAll(p | p.age > 25)');
  t.is(explanation!.because.length, 1);
  t.like(explanation!.because[0].because[0], { line: 2, column: 19, objects: ['firm.xmi#//@staff.2'] });
});

test('the cause traces an undefined value in the USE dialect to its origin', async (t) => {
  const { cause } = await explainFirstViolation('staff->first().boss.age + 1 > 0', { dialect: 'use' });
  t.regex(cause!, /`staff->first\(\)\.boss` is null, and so has no 'age'/);
});

test('an explanation truncates deep recursion and is absent without the explain option', async (t) => {
  const model = await loadStaff(
    'context Person def: ok() : Boolean = boss <> null and boss.ok() inv: ok()',
    createBossChain(3000),
  );
  t.true(JSON.stringify(model.validate({ explain: true, limit: 1 }).violations[0].explanation).length < 20_000);
  t.is(model.validate({ limit: 1 }).violations[0].cause, undefined);
});
