// Seeded mutation of a text. Edits replace whole tokens, so that most mutants get past the first syntax check.
import fc from 'fast-check';

const TOKEN = /\w+|\s+|[^]/g;
const LINE = /.*\n|.+/g;
const QUOTED = /"[^"]*"|[^"]+|"/g;

const SPECIAL_TOKENS = [
  ...`( ) { } [ ] < > ' " \\ | . -> :: ; , @pre ? * - .. -- /* & # / % = ! ^ _' :=`.split(' '),
  ...'null invalid self __proto__ constructor 0 -1 1e999 99999999999999999999 Set{} OclAny'.split(' '),
  ...['', '""', '\n', '\0', '\u001b', '\ud800', '😀'],
];

const editArbitrary = fc.record({
  unit: fc.constantFrom(TOKEN, TOKEN, TOKEN, LINE, QUOTED),
  kind: fc.constantFrom('drop', 'copy', 'replace', 'rename', 'rename', 'rename', 'oddity'),
  index: fc.nat(),
  from: fc.nat(),
  oddity: fc.constantFrom(...SPECIAL_TOKENS),
});

const classifyToken = (token: string) => /^[A-Z]/.test(token) + token[0].replace(/[a-z]/i, 'a').replace(/\d/, '0');

export function generateMutants(text: string, count: number, seed: number): string[] {
  return fc
    .sample(fc.array(editArbitrary, { minLength: 1, maxLength: 2 }), { numRuns: count, seed, unbiased: true })
    .map((edits) =>
      edits.reduce((mutant, { unit, kind, index, from, oddity }) => {
        const tokens: string[] = mutant.match(unit) ?? [' '];
        const original = tokens[index % tokens.length];
        const candidates =
          kind === 'rename' ? tokens.filter((token) => classifyToken(token) === classifyToken(original)) : tokens;
        const other = candidates[from % candidates.length];
        tokens[index % tokens.length] = { drop: '', copy: original + original, replace: other, rename: other, oddity }[
          kind
        ];
        return tokens.join('');
      }, text),
    );
}
