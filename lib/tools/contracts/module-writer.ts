import { getOrCompute } from '../../../metamodel/support/cache.js';
import { Code, joinCode, js, quote } from '../../ocl/stdlib/code.js';
import { formatCode } from './code-formatting.js';
import { MODULE_FORMAT } from './runtime/contracts.js';

/**
 * The section titles of a generated module, in output order. A declaration may refer to a later section only from
 * inside a function body.
 */
const SECTIONS = {
  model: 'The model',
  reading: 'Input conversion',
  routines: 'Derived properties and queries',
  rules: 'The rules',
  assertions: 'Asserting the rules',
};

export type Section = keyof typeof SECTIONS;

export const MONITOR: Code = js`$monitor`;

export function joinLines(...parts: readonly (Code | false | undefined)[]): Code {
  return joinCode(filterCode(parts), js`\n`);
}

export function filterCode(parts: readonly (Code | false | undefined)[]): Code[] {
  return parts.filter((part) => part instanceof Code);
}

/**
 * Emits an object literal, omitting fields that are `false` or `undefined`. Keys are not escaped, so they must not come
 * from the model.
 */
export function emitObjectLiteral(fields: Record<string, Code | false | undefined>): Code {
  const parts = filterCode(Object.entries(fields).map(([key, value]) => value && js`${new Code(key)}: ${value}`));
  const singleLine = js`{ ${joinCode(parts)} }`;
  if (parts.length === 0) return js`{}`;
  return singleLine.source.length < 80 ? singleLine : js`{\n${joinCode(parts, js`,\n`)},\n}`;
}

export function emitArrayLiteral(items: readonly Code[]): Code {
  const singleLine = js`[${joinCode(items)}]`;
  return singleLine.source.length < 80 ? singleLine : js`[\n${joinCode(items, js`,\n`)},\n]`;
}

export function emitMemberAccess(object: Code, name: string): Code {
  return /^[a-zA-Z_]\w*$/.test(name) ? js`${object}.${new Code(name)}` : js`${object}[${quote(name)}]`;
}

/**
 * Collects the top-level declarations of a generated module. Each of their names has a `$` that is not followed by a
 * digit, as in `Account$balance`. It therefore cannot collide with a generated local name (`item$3`) or an import from
 * the runtime library (no `$`).
 */
export class ModuleWriter {
  private readonly sections = new Map(Object.keys(SECTIONS).map((section) => [section, [] as string[]]));
  private readonly usedNames = new Set([MONITOR.source]);
  private readonly namesByOwner = new Map<unknown, Map<string, Code>>();

  /** Creates a unique name from `path`: `Class$member` for a function, otherwise `$Class$member`. */
  createName(path: readonly string[], isFunction = false): Code {
    const segments = path.map((word) => word.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_'));
    const baseName = `${isFunction && segments.length > 1 ? '' : '$'}${segments.join('$')}`;
    let name = baseName;
    for (let count = 2; this.usedNames.has(name); count++) name = `${baseName}_${count}`;
    this.usedNames.add(name);
    return new Code(name);
  }

  addDeclaration(section: Section, declaration: Code): void {
    this.sections.get(section)!.push(formatCode(declaration));
  }

  /**
   * Returns the identifier of the declaration cached under (`owner`, `key`). The first request calls `createName` for
   * the identifier and then `emitOnce` to emit the declaration. The identifier is cached in between, so a recursive
   * declaration can refer to itself.
   */
  declareOnce(owner: unknown, key: string, createName: () => Code, emitOnce: (name: Code) => void): Code {
    const names = getOrCompute(this.namesByOwner, owner, () => new Map());
    if (!names.has(key)) emitOnce(names.set(key, createName()).get(key)!);
    return names.get(key)!;
  }

  declareConstant(owner: unknown, section: Section, path: readonly string[], emitValue: () => Code): Code {
    const emitOnce = (name: Code): void => this.addDeclaration(section, js`const ${name} = ${emitValue()};`);
    return this.declareOnce(owner, 'constant', () => this.createName(path), emitOnce);
  }

  declareFunction(
    owner: unknown,
    section: Section,
    path: readonly string[],
    emitDeclaration: (name: Code) => Code,
  ): Code {
    const emitOnce = (name: Code): void => this.addDeclaration(section, emitDeclaration(name));
    return this.declareOnce(owner, path.join('::'), () => this.createName(path, true), emitOnce);
  }

  /**
   * Emits the body of the generated module: a call of the runtime's `createContracts` with a callback that contains all
   * declarations and returns `definitions`.
   */
  emitSource(definitions: Code): string {
    const sections = Object.entries(SECTIONS).flatMap(([section, title]) => {
      const parts = this.sections.get(section)!;
      const isSingleLine = (part?: string): boolean => part?.includes('\n') === false;
      const spacedParts = parts.map((part, index) =>
        isSingleLine(part) && isSingleLine(parts[index - 1]) ? part : `\n${part}`,
      );
      return parts.length > 0 ? [`\n// ---- ${title}`, ...spacedParts] : [];
    });
    const body = [...sections, '', formatCode(js`return ${definitions};`)].join('\n').trimStart();
    return `createContracts(${MODULE_FORMAT}, (${MONITOR.source}) => {\n${body.replace(/(^|\n)(?!\n)/g, '$1  ')}\n})`;
  }
}
