import type { Command } from 'commander';
import { defineBench } from './bench.js';
import { defineCompile } from './compile.js';
import { defineConvert } from './convert.js';
import { defineDiff } from './diff.js';
import { defineEval } from './eval.js';
import { defineExplore } from './explore.js';
import { defineFind } from './find.js';
import { defineGenerate } from './generate.js';
import { defineInit } from './init.js';
import { defineLsp } from './lsp.js';
import { defineMetrics } from './metrics.js';
import { defineRepl } from './repl.js';
import { defineRun } from './run.js';
import { defineTransition } from './transition.js';
import { defineUi } from './ui.js';
import { defineValidate } from './validate.js';

/**
 * The functions that define the commands, by their heading in `--help`. Every run imports the modules of all commands,
 * so each command loads its own dependencies with `await import(...)` in its action.
 */
export const COMMANDS: Readonly<Record<string, readonly ((program: Command) => void)[]>> = {
  'Checking and querying:': [defineValidate, defineEval, defineDiff, defineTransition, defineRun],
  'Setting up:': [defineInit],
  'Writing rules:': [defineRepl, defineLsp, defineUi],
  'Searching:': [defineExplore, defineFind],
  'Translating:': [defineConvert, defineCompile],
  'Benchmarking:': [defineBench, defineGenerate, defineMetrics],
};
