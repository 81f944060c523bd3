import test from 'ava';
import { openUseModel } from '../../../support/use-text.js';

test('every unknown name is reported, and the first 100 of a file get a suggestion', async (t) => {
  const invariants = Array.from({ length: 120 }, (_, index) => `inv rule${index}: self.weigth > 0`).join('\n');
  const model = await openUseModel(`class A attributes weight : Integer end\nconstraints context A\n${invariants}`);
  const { errors } = model.validate();
  t.is(errors.length, 120);
  t.is(errors.filter(({ message }) => message.includes("Did you mean 'weight'")).length, 100);
});
