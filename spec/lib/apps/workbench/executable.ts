import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Returns the path in the environment variable `variableName`, or else that of the first `command` on the `PATH`. */
export function getExecutablePath(command: string, variableName: string): string {
  const candidatePaths = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, command));
  const executablePath = process.env[variableName] ?? candidatePaths.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`These tests need ${command} on the PATH, or its path in ${variableName}.`);
  return executablePath;
}
