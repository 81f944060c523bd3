import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createIdentifier, js, type Code } from '../stdlib/code.js';

/** A reserved position in the output, to which lines can be added after later code has been emitted. */
export interface Slot {
  addLine(code: Code): void;
}

/**
 * The code that precedes a generated function: constants, caches and indexes, which are initialized once when the
 * function is instantiated for a model state. It also allocates the unique identifiers of the generated code.
 */
export class Prelude {
  readonly constants: unknown[] = [];
  readonly lines: string[] = [];
  private readonly namesByKey = new Map<unknown, Code>();
  private nameCount = 0;

  createName(hint: string): Code {
    return createIdentifier(hint, ++this.nameCount);
  }

  /**
   * Returns an identifier by which generated code can refer to `value`, an object that has no JavaScript literal, such
   * as a metamodel class. The generated code receives `value` in the `constants` array.
   */
  internConstant(value: unknown, hint = 'constant'): Code {
    return getOrCompute(this.namesByKey, value, () =>
      this.declareOnce(hint, js`constants[${this.constants.push(value) - 1}]`),
    );
  }

  /** Declares a constant for the value of `code` and returns its identifier. Identical code shares one declaration. */
  declareOnce(hint: string, code: Code): Code {
    return this.getOrDeclare(`=${code.source}`, hint, (name) => js`const ${name} = ${code};`);
  }

  /** Returns the identifier for `key`, calling `emitDeclaration` to declare it on first use. */
  getOrDeclare(key: string, hint: string, emitDeclaration: (name: Code) => Code): Code {
    if (!this.namesByKey.has(key)) {
      const name = this.createName(hint);
      this.namesByKey.set(key, name);
      this.addLine(emitDeclaration(name));
    }
    return this.namesByKey.get(key)!;
  }

  addLine(code: Code): void {
    this.lines.push(code.source);
  }
}

/** Accumulates the JavaScript statements of one generated function. */
export class CodeWriter {
  readonly lines: string[] = [];
  /** The number of generated loops that enclose the next line to be written. */
  loopDepth = 0;

  constructor(readonly prelude: Prelude) {}

  writeLine(code: Code): void {
    this.lines.push(code.source);
  }

  reserveSlot(): Slot {
    const index = this.lines.push('') - 1;
    return { addLine: (code) => void (this.lines[index] += `${this.lines[index] && '\n'}${code.source}`) };
  }

  writeBlock<T>(header: Code, writeBody: () => T): T {
    this.writeLine(js`${header} {`);
    const result = writeBody();
    this.writeLine(js`}`);
    return result;
  }

  writeLoop(header: Code, writeBody: () => void): void {
    this.loopDepth++;
    this.writeBlock(header, writeBody);
    this.loopDepth--;
  }

  /** Writes `const name = code;` and returns `name`, a unique identifier that starts with `hint`. */
  declareConst(hint: string, code: Code): Code {
    const name = this.prelude.createName(hint);
    this.writeLine(js`const ${name} = ${code};`);
    return name;
  }

  /** Writes `let name = initial;` and returns `name`, a unique identifier that starts with `hint`. */
  declareLet(hint: string, initial: Code = js`undefined`): Code {
    const name = this.prelude.createName(hint);
    this.writeLine(js`let ${name} = ${initial};`);
    return name;
  }

  /** Writes an indexed `for` loop over `array`. */
  writeArrayLoop(array: Code, writeBody: (item: Code) => void): void {
    const [items, index] = [this.declareConst('items', array), this.prelude.createName('index')];
    this.writeLoop(js`for (let ${index} = 0; ${index} < ${items}.length; ${index}++)`, () =>
      writeBody(this.declareConst('item', js`${items}[${index}]`)),
    );
  }
}
