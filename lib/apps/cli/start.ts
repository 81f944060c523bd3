#!/usr/bin/env node
// The CLI's entry point. It runs the bundle of main.ts with a V8 code cache created at build time, which cuts the run
// time of a short command by a third. V8 rejects a cache from another V8 version, and then compiles as usual.
import { createRequire } from 'node:module';

// Use `require`: an ES import of a Node module evaluates all of its lazy exports.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

const bundle = new URL('command.js', import.meta.url);
const bytecode = new URL('command.bytecode', import.meta.url);
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
// `cachedData` is a V8 code cache that is created at build time and published with the package. It embeds `filename`,
// so pass a fixed name instead of a path on the build machine.
const script = new Script(readFileSync(bundle, 'utf8'), { filename: 'oclkit/dist/command.js', cachedData });

// Write the V8 code cache at exit, when it includes every function that this run has lazily compiled.
if (process.env.OCLKIT_SAVE_BYTECODE) process.on('exit', () => writeFileSync(bytecode, script.createCachedData()));

script.runInThisContext()(require, bundle.href);
