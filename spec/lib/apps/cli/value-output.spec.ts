import test from 'ava';
import { runOclkit } from '../../../support/command.js';

const evaluateAs = async (format: string, expression: string) =>
  (await runOclkit(['eval', '--format', format, '--', expression])).stdout;

test('CSV has a column for each tuple part, and no text in it is a formula', async (t) => {
  const rows = "Sequence{Tuple{n = -1, text = '=A1, \"b\"'}, Tuple{n = 2, text = '-x'}, Tuple{n = 3, text = 'a;=b'}}";
  t.is(await evaluateAs('csv', rows), `n,text\n-1,"'=A1, ""b"""\n2,'-x\n3,"a;=b"\n`);
  t.is(await evaluateAs('csv', 'Sequence{Tuple{a = Map{1 <- 2}, b = 1}}->select(b > 1)'), 'a,b\n');
});

test('CSV has the column value for other elements', async (t) => {
  const values = 'Sequence{true, null, -0.12345678901234567890123, Sequence{1, 2}}';
  t.is(await evaluateAs('csv', values), 'value\ntrue\n""\n-0.12345678901234567890123\n"[1,2]"\n');
});

test('JSON has the value as data, with a string for a number that a double cannot hold', async (t) => {
  const { data } = JSON.parse(
    await evaluateAs('json', "Tuple{big = 9007199254740993, items = Set{2, 1}, map = Map{'a' <- 0.5}}"),
  );
  t.deepEqual(data, { big: '9007199254740993', items: [1, 2], map: [{ key: 'a', value: 0.5 }] });
});
