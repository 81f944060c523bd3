import test from 'ava';
import { formatProblems, loadUseModel } from '../../../support/use-text.js';

/** Validates a model in which `body`, on line 3, is never called. */
async function validateBody(body: string) {
  const model = await loadUseModel(`class A attributes n : Integer  r : Real operations
  run(other : A) begin ${body} end
  twice(k : Integer) : Integer begin result := 2 * k end
  hook()
end
class B < A attributes extra : Integer operations hook() begin end end
association Knows between A[*] role knower A[*] role known end`);
  return model.validate();
}

for (const [body, expected] of Object.entries({
  "self.n := 'one'": /The value of 'n'/,
  'self.m := 1': /A has no attribute 'm'/,
  'n := 1': /write self\.n/,
  'if n then end': /The condition/,
  'while false do self.n := missing end': /'missing'/,
  "declare k : Integer; if true then else k := 'one' end": /'k'/,
  'declare k : Nothing; k := k + 1': /Nothing/,
  'declare s : String; s := self.twice(1)': /'s'/,
  'other.twice(true)': /The argument 'k'/,
  'for a in known do a.n := a end': /The value of 'n'/,
  'for a in known do end; a.n := 1': /'a'/,
  'for a in n do end': /A loop needs a collection/,
  'insert (self, 1) into Knows': /The end 'known'/,
  'delete (self, other) from Know': /no association 'Know'/,
  'destroy n': /must be an object/,
  'new A between (self, other)': /not an association class/,
})) {
  test(`a body that is never called has a type error: ${body}`, async (t) => {
    const { valid, errors } = await validateBody(body);
    t.false(valid);
    t.like(errors, [{ line: 3 }]);
    t.is(errors.length, 1);
    t.regex(errors[0].message, expected);
  });
}

for (const body of [
  "x := 1; x := 'one'; self.n := x.size()",
  'other.hook(); other.extra := 1',
  "self.r := twice(n); self.r := 'Infinity'",
  'declare a : A; a := new B; insert (self, a) into Knows; destroy known',
  'self.n := let k = 1 in k + 1',
]) {
  test(`a body that can run has no type error: ${body}`, async (t) => {
    t.deepEqual(formatProblems((await validateBody(body)).errors), []);
  });
}
