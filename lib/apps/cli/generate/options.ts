import type { ModelOptions } from '../options.js';

export interface GenerateOptions extends ModelOptions {
  readonly output?: string;
  readonly seed?: number;
  readonly objects?: number;
  readonly format: 'text' | 'json';
}

export interface GenerateConstraintsOptions extends GenerateOptions {
  readonly count?: number;
  readonly conflicts?: number;
  readonly spec?: string;
  readonly certify?: boolean;
  readonly benchmark?: string;
}
