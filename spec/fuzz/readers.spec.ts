// Every mutated sample must produce a result or errors with a source location. FUZZ_RUNS sets the number of mutants and
// FUZZ_SEED the seed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import {
  explore,
  formatDocument,
  formatExpression,
  load,
  OclError,
  open,
  queryService,
  type Model,
  type Problem,
} from '../../lib/index.js';
import { PROJECT_ROOT } from '../support/directories.js';
import { generateMutants } from './mutation.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 25);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const readSample = (directory: string, name: string) => ({
  name,
  text: readFileSync(join(PROJECT_ROOT, 'samples', directory, name), 'utf8'),
});

/**
 * Runs `processMutant` on mutants of `text`. Returns each distinct crash or error without a line number, followed by
 * the changed lines of a mutant that triggers it.
 */
async function collectFuzzFailures(
  text: string,
  processMutant: (mutant: string) => Promise<readonly Problem[]>,
): Promise<string[]> {
  const failures = new Map<string, string>();
  for (const mutant of generateMutants(text, RUNS, SEED)) {
    const getChangedLines = () => mutant.split('\n').filter((line) => !text.split('\n').includes(line));
    try {
      const problems = await processMutant(mutant).catch((error) => {
        if (error instanceof OclError) return error.problems;
        throw error;
      });
      for (const { message, line } of problems) {
        if (!(line! >= 1) && !/given up after|Only the first/.test(message))
          failures.set(`No line: ${message.replace(/'.*'/, "'…'")}`, getChangedLines().join('\n'));
      }
    } catch (error) {
      failures.set((error as Error).stack!.split('\n', 3).join('\n'), getChangedLines().join('\n'));
    }
  }
  return [...failures].map((failure) => failure.join('\n'));
}

async function exerciseModel(model: Model, hasHenshinRules: boolean): Promise<readonly Problem[]> {
  const { errors } = model.validate({ explain: true });
  if (hasHenshinRules && errors.length === 0) await explore(model, { maxStates: 20 });
  return errors;
}

for (const [directory, ...names] of [
  ['library', 'library.ecore', 'library.ocl', 'invalid.xmi'],
  ['civil-status', 'people.ecore', 'people.ocl', 'married.xmi'],
  ['contracts/collections', 'collections.ecore', 'collections.ocl'],
  ['shop', 'shop.oclinecore', 'order.xmi'],
  ['shop', 'shop.emf'],
  ['bank', 'bank.use', 'accounts.soil'],
  ['exam', 'exam.use', 'term.soil'],
  ['network', 'network.use', 'campus.soil'],
  ['benchmark/exams', 'model.uml', 'state.uml'],
  ['benchmark/bank', 'model.uml', 'state.uml'],
  ['pacman', 'pacman.ecore', 'board.xmi', 'faulty.henshin'],
]) {
  const files = names.map((name) => readSample(directory, name));
  for (const file of files) {
    test.serial(`open: mutants of ${directory}/${file.name} produce a result or an error with a line`, async (t) => {
      const failures = await collectFuzzFailures(file.text, async (text) => {
        const model = await open(files.map((other) => (other === file ? { name: file.name, text } : other)));
        const errors = await exerciseModel(model, directory === 'pacman');
        if (file.name.endsWith('.ocl')) formatDocument({ name: file.name, text });
        return errors;
      });
      t.deepEqual(failures, []);
    });
  }
}

const library = await load(['library.ecore', 'valid.xmi'].map((name) => readSample('library', name)));
const libraryEcore = readSample('library', 'library.ecore');

for (const [name, model, otherFile] of [
  ['valid.json', library, libraryEcore],
  ['valid.sirius.json', library, libraryEcore],
  ['library.json', await load([libraryEcore]), readSample('library', 'valid.xmi')],
] as const) {
  test.serial(`open: mutants of ${name} produce a result or an error with a line`, async (t) => {
    const failures = await collectFuzzFailures([...(await model.serialize(name))].join(''), async (text) =>
      exerciseModel(await open([otherFile, { name, text }]), false),
    );
    t.deepEqual(failures, []);
  });
}

for (const expression of [
  'books->select(b : Book | b.copies > 1 and b.title.size() < 9)->sortedBy(title)->collect(authors.name)->asSet()',
  "let t : Tuple(a : Integer, b : String) = Tuple{a = 1, b = 'x'} in if t.a div 2 = 0 then t.b.at(1) else null endif",
  'Sequence{1..4, 7}->iterate(n; sum : Real = 0.5 | sum + n / 2).max(3).floor().toString().toInteger()',
  "Map{1 <- 'a', 2 <- 'b'}->including(3, 'c')->keys()->product(Bag{Audience::adults})->isUnique(first)",
  'members.loans->closure(book.loans)->forAll(x, y | x.oclAsType(Loan).book?.title = y.oclContainer().oclType().name)',
]) {
  test.serial(`evaluate: mutants of ${expression.slice(0, 30)}… produce a value or an error with a line`, async (t) => {
    const failures = await collectFuzzFailures(expression, async (text) => {
      queryService(library, { self: '/' }).completions(text, text.length >> 1);
      const { type } = library.evaluate(text, { self: '/' });
      t.is(library.evaluate(formatExpression(text), { self: '/' }).type, type, text);
      return [];
    });
    t.deepEqual(failures, []);
  });
}
