import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { buildSync } from 'esbuild';
import { runOclkit, runProcess } from '../../../support/command.js';
import { getModelFiles } from '../../../support/contract-samples.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';

const BANK = getModelFiles('bank');

async function createProject(files: Record<string, string>): Promise<string> {
  const cwd = createTempDirectory(files);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(PROJECT_ROOT, join(cwd, 'node_modules/oclkit'), 'junction');
  await runOclkit(['compile', ...BANK, '--output', 'contracts.mjs'], { cwd });
  return cwd;
}

test('a compiled module runs with --disallow-code-generation-from-strings', async (t) => {
  const main = `import { check } from './contracts.mjs';
    console.log(check('Account', { balance: -1, overdraft: null }).map((violation) => violation.constraint).join());`;
  const cwd = await createProject({ 'main.mjs': main });
  const result = await runProcess(process.execPath, ['--disallow-code-generation-from-strings', 'main.mjs'], { cwd });
  t.deepEqual(result, { status: 0, stdout: 'Account::covered\n', stderr: '' });
  t.regex(
    readFileSync(join(cwd, 'contracts.mjs'), 'utf8'),
    /\/\/ inv Account::covered: balance >= 0.*\n {2}function .*\n {4}\w/,
  );
});

test('a compiled module with a high-precision decimal literal imports only oclkit/runtime', async (t) => {
  const main = `import { check } from './exact.mjs';
    console.log([1, 0].map((balance) => check('Account', { balance }).length).join());`;
  const ocl = 'context Account inv: balance + 0.10000000000000000000001 > 1.1';
  const cwd = await createProject({ 'main.mjs': main, 'exact.ocl': ocl });
  await runOclkit(['compile', BANK[0], 'exact.ocl', '--output', 'exact.mjs'], { cwd });
  const sources = readFileSync(join(cwd, 'exact.mjs'), 'utf8').match(/(?<=from ').*(?=')/g);
  t.deepEqual(new Set(sources), new Set(['oclkit/runtime']));
  const result = await runProcess(process.execPath, ['--disallow-code-generation-from-strings', 'main.mjs'], { cwd });
  t.deepEqual(result, { status: 0, stdout: '0,1\n', stderr: '' });
});

test('a compiled module bundles to under 70 kB without dependencies or the parser', async (t) => {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [join(await createProject({}), 'contracts.mjs')],
    absWorkingDir: PROJECT_ROOT,
    format: 'esm',
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
  });
  t.deepEqual(
    Object.keys(metafile.inputs).filter((file) => !/^dist\/|contracts\.mjs$/.test(file)),
    [],
  );
  t.true(outputFiles[0].text.length < 70_000, String(outputFiles[0].text.length));
  t.notRegex(outputFiles[0].text, /\bFunction\(|\beval\(|DecimalError/);
});

test('the compiled type declarations accept valid calls and reject invalid ones', async (t) => {
  const main = `import { assertions, check, configure, constraints, contract, queries, weave } from './contracts.mjs';
    import type * as bank from './contracts.mjs';
    import * as unusual from './unusual.mjs';
    @contract class Account { @contract('deposit') put(amount: number): number { return amount; } }
    @contract('Customer') abstract class Client { protected constructor() {} }
    const result: number = assertions.Account.before.deposit(new Account(), 1)(5);
    const holds: boolean = constraints['Account::deposit::credited']({}, result)();
    configure({ getters: { 'Account::balance': (account: Account) => account.put(Number(holds)) } });
    new (weave({ Account }).classes.Account)().put(check('Account', { balance: '5' })[0].constraint.length);
    class Encapsulated {
      private balance = 0;
      overdraft: Encapsulated | null = null;
      nickname?: string;
      @contract('Account::withdraw') take(amount: number) {
        assertions.Account.invariants(this);
        return assertions.Account.before.withdraw(this, amount)(this.balance);
      }
    }
    class Savings implements bank.Account { balance = 0n; owner: bank.Customer | null = null; }
    queries['Customer::wealth']({ $type: 'Customer', accounts: new Set([new Savings(), new Encapsulated()]) });
    constraints['Account::covered']({ balance: '5' } as object);
    const names: [bank.ClassName, bank.OperationName] = ['Account', 'Customer::payInterest'];
    const subset: unusual.Subset = { color: 'red', days: [{ year: 2000 }] };
    const widened = { color: 'red' };
    const day: unusual.Date_ | null | undefined = unusual.queries['Set::firstDay'](widened);
    weave({ Account }, { methods: { 'Account::deposit': 'put' } });
    ${[
      "check('Acount', {});",
      "assertions.Account.before.deposit({}, 'much');",
      "@contract('Nope') class Unknown {}",
      "@contract('deposit') class NamedAsOperation {}",
      "class UnknownOperation { @contract('nope') put() {} }",
      "class NamedAsClass { @contract('Account') put() {} }",
      "class NamedAsFeature { @contract('balance') put() {} }",
      "class WrongOwner { @contract('Customer::deposit') put() {} }",
      "weave({ Account }, { methods: { 'Account::balance': 'put' } });",
      "constraints['Account::covered']({ balance: '5' });",
      "constraints['Account::covered'](5);",
      "queries['Customer::wealth']({ accounts: [1] });",
      "class TextBalance { balance = ''; verify() { assertions.Account.invariants(this); } }",
      "const blue: unusual.Subset = { color: 'blue' };",
    ]
      .map((statement) => `// @ts-expect-error\n${statement}`)
      .join('\n')}`;
  const unusualModel = `model Unusual
    enum Color { red, green }
    class Date attributes year : Integer end
    class Keys attributes toString : String end
    class string end
    class Set attributes color : Color days : Sequence(Date) operations firstDay() : Date = days->first() end
    class Subset < Set end`;
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'NodeNext',
    target: 'ES2023',
    typeRoots: [join(PROJECT_ROOT, 'node_modules/@types')],
    types: ['node'],
    skipDefaultLibCheck: true,
    paths: { 'oclkit/runtime': [join(PROJECT_ROOT, 'lib/tools/contracts/runtime/index.ts')] },
  };
  const cwd = await createProject({
    'main.mts': main,
    'unusual.use': unusualModel,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  await runOclkit(['compile', 'unusual.use', '--output', 'unusual.mjs'], { cwd });
  t.like(await runProcess(process.execPath, [join(PROJECT_ROOT, 'node_modules/typescript/bin/tsc')], { cwd }), {
    stdout: '',
    status: 0,
  });
});

test('compile writes nothing and reports an error for an invalid rule or output extension', async (t) => {
  const cwd = createTempDirectory({ 'bad.ocl': 'context Account\ninv: balanse > 0' });
  const failedRun = await runOclkit(['compile', BANK[0], 'bad.ocl', '-o', 'out.mjs'], { cwd });
  t.is(failedRun.status, 2);
  t.regex(failedRun.stderr, /bad\.ocl:2/);
  t.false(existsSync(join(cwd, 'out.mjs')));
  t.regex((await runOclkit(['compile', ...BANK, '-o', 'out.cjs'], { cwd })).stderr, /\.mjs or \.js/);
});
