// Translates the JavaScript expressions in the attributes and conditions of Henshin rules. The source text is never
// executed: code is regenerated from an allowlist of syntax nodes, and any other node is rejected.
import { parse, type AnyNode, type CallExpression, type MemberExpression } from 'acorn';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../../metamodel/support/source.js';
import { Code, joinCode, js, quote } from '../../../ocl/stdlib/code.js';

const createTokenTable = (text: string): Map<string, Code> =>
  new Map(text.split(' ').map((token) => [token, new Code(token)]));

const UNARY_OPERATORS = createTokenTable('- + ! ~');
const BINARY_OPERATORS = createTokenTable('+ - * / % < <= > >= == != === !== && || & | ^ << >> >>>');
const MATH_FUNCTIONS = createTokenTable('abs ceil floor max min pow round sign sqrt trunc');
const STRING_METHODS = new Map([
  ...createTokenTable(
    'charAt concat endsWith includes indexOf lastIndexOf slice startsWith substring toLowerCase toUpperCase trim',
  ),
  ['contains', js`includes`],
]);

export interface ScriptScope {
  /** Emits the value of the identifier `name`, which is at `offset` in the script. */
  emitVariable(name: string, offset: number): Code;
  /**
   * Emits code that evaluates to `value` if it is a string (or an array, if `allowList` is true), and otherwise throws.
   */
  emitStringCheck(value: Code, offset: number, allowList: boolean): Code;
}

export class Script {
  private readonly tree: AnyNode;
  /** The identifiers that the script reads. */
  readonly referencedNames: Set<string> = new Set();

  /**
   * Throws an `OclError` unless `source` is a single JavaScript expression that uses only the allowed operators, `Math`
   * functions and string methods.
   */
  constructor(readonly source: OclText) {
    this.tree = this.parseExpression();
    this.translateNode({
      emitVariable: (name) => (this.referencedNames.add(name), js`0`),
      emitStringCheck: (value) => value,
    });
  }

  /** The identifier that the script consists of, or `undefined` if it is any other expression. */
  get soleName(): string | undefined {
    return this.tree.type === 'Identifier' ? this.tree.name : undefined;
  }

  throwError(offset: number, message: string): never {
    throw new OclError(createProblem(this.source.getLocation(offset), message));
  }

  translateNode(scope: ScriptScope, node: AnyNode = this.tree): Code {
    const translateChild = (child: AnyNode): Code => this.translateNode(scope, child);
    switch (node.type) {
      case 'Literal':
        if (node.regex || node.bigint) break;
        return quote(node.value as string | number | boolean | null);
      case 'Identifier':
        return scope.emitVariable(node.name, node.start);
      case 'UnaryExpression':
        return js`(${UNARY_OPERATORS.get(node.operator) ?? this.throwUnsupported(node, `The operator '${node.operator}'`)} ${translateChild(node.argument)})`;
      case 'BinaryExpression':
      case 'LogicalExpression': {
        const operator =
          BINARY_OPERATORS.get(node.operator) ?? this.throwUnsupported(node, `The operator '${node.operator}'`);
        return js`(${translateChild(node.left)} ${operator} ${translateChild(node.right)})`;
      }
      case 'ConditionalExpression':
        return js`(${translateChild(node.test)} ? ${translateChild(node.consequent)} : ${translateChild(node.alternate)})`;
      case 'ArrayExpression':
        return js`[${joinCode(node.elements.map((element) => translateChild(element ?? this.throwUnsupported(node, 'A gap in a list'))))}]`;
      case 'MemberExpression':
        if (getMemberName(node) !== 'length') this.throwUnsupported(node, `'${this.getNodeText(node)}'`);
        return js`${scope.emitStringCheck(translateChild(node.object), node.start, true)}.length`;
      case 'CallExpression':
        return this.translateCall(scope, node);
    }
    const kind = node.type.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    return this.throwUnsupported(node, `The ${kind} '${this.getNodeText(node)}'`);
  }

  private translateCall(scope: ScriptScope, { callee, arguments: args }: CallExpression): Code {
    const rejectCall = (): never => this.throwUnsupported(callee, `The call of '${this.getNodeText(callee)}'`);
    if (callee.type !== 'MemberExpression') return rejectCall();
    const name = getMemberName(callee);
    const emitArguments = (): Code => joinCode(args.map((argument) => this.translateNode(scope, argument)));
    if (this.getNodeText(callee.object) === 'Math')
      return js`Math.${MATH_FUNCTIONS.get(name) ?? rejectCall()}(${emitArguments()})`;
    const emitReceiver = (): Code =>
      scope.emitStringCheck(this.translateNode(scope, callee.object), callee.start, false);
    if (name === 'equals' && args.length === 1) return js`(${emitReceiver()} === ${emitArguments()})`;
    if (name === 'isEmpty' && args.length === 0) return js`(${emitReceiver()} === '')`;
    if (name === 'length' && args.length === 0) return js`${emitReceiver()}.length`;
    const method = STRING_METHODS.get(name) ?? rejectCall();
    return js`${emitReceiver()}.${method}(${emitArguments()})`;
  }

  private parseExpression(): AnyNode {
    let statements;
    try {
      statements = parse(this.source.text, { ecmaVersion: 2020 }).body.filter(({ type }) => type !== 'EmptyStatement');
    } catch (error) {
      const { message, pos = 0 } = error as Error & { pos?: number };
      this.throwError(pos, `This is not JavaScript. ${message.replace(/ \(\d+:\d+\)$/, '')}.`);
    }
    const [first] = statements;
    if (statements.length === 1 && first.type === 'ExpressionStatement') return first.expression;
    return this.throwError(statements[1]?.start ?? 0, 'This must be one expression.');
  }

  private getNodeText({ start, end }: AnyNode): string {
    return this.source.text.slice(start, end);
  }

  private throwUnsupported(node: AnyNode, description: string): never {
    return this.throwError(node.start, `${description} is outside the JavaScript that rules may use.`);
  }
}

function getMemberName({ computed, property }: MemberExpression): string {
  return !computed && property.type === 'Identifier' ? property.name : '';
}
