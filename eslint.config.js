import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const forbid = (regex, message) => ({ 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] });

/** Everyday words that stand in for a technical term, such as `at` for `index` or `wanted` for `expected`. */
const VAGUE_NAME =
  '^(at|each|given|known|kept|most|least|wanted|folders?|places?|faults?|flaws?|whole|written|earlier|later|usual|sound)$';
/** A noun and a preposition, such as `typeOf` for `getType`. */
const VERBLESS_NAME = '[a-z](Of|For|In)$';
/** Predicates such as `isKindOf`, and the names that JavaScript or the public API fixes. */
const EXEMPT_FUNCTION_NAME = '^(is|has)[A-Z]|^(at|classOf|eObjectOf|indexOf|valueOf)$';

const namingConvention = [
  'error',
  {
    selector: ['variable', 'parameter', 'parameterProperty', 'classProperty'],
    format: null,
    custom: { regex: VAGUE_NAME, match: false },
  },
  {
    selector: ['function', 'classMethod'],
    format: null,
    custom: { regex: `${VAGUE_NAME}|${VERBLESS_NAME}`, match: false },
    filter: { regex: EXEMPT_FUNCTION_NAME, match: false },
  },
  { selector: 'typeLike', format: ['PascalCase'] },
];

export default defineConfig(
  { ignores: ['dist', 'build'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  { rules: { '@typescript-eslint/naming-convention': namingConvention } },
  {
    files: ['{lib,metamodel,xmi}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['metamodel/**'],
    rules: forbid('^node:|\\.\\./(lib|xmi)/', 'metamodel/ must not import lib/, xmi/ or Node modules.'),
  },
  { files: ['xmi/**'], rules: forbid('^node:|\\.\\./lib/', 'xmi/ must not import lib/ or Node modules.') },
);
