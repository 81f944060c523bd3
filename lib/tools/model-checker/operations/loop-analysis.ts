// Recognizes the SOIL `for` loops whose iterations commute, so that the model checker need not try every iteration
// order of a Set. The analysis is syntactic and conservative: it treats variables and features with the same name as
// aliases.
import { isMany, type Association } from '../../../../metamodel/elements.js';
import { INTEGER } from '../../../../metamodel/types.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import type { Loop, Operand, Statement } from '../../../io/use/script-syntax.js';
import type { Access, Declaration, Syntax } from '../../../ocl/syntax/syntax-tree.js';
import { listNodesOfKind, listSyntaxParts } from '../../../io/use/statement-traversal.js';

const getLastName = ({ path }: Access): string => path.at(-1)!.text;

function isVariableRead(operand: Operand | undefined, name: string): boolean {
  return operand?.kind === 'access' && !operand.source && !operand.arguments && getLastName(operand) === name;
}

const isSelf = (operand: Operand | undefined): boolean => operand?.kind === 'keyword' && operand.word === 'self';

/** If `value` is `a + b` or `a - b` and `isAccumulator(a)`, returns `b`. */
function findAddend(value: Operand, isAccumulator: (operand: Syntax) => boolean): Syntax | undefined {
  const isSum = value.kind === 'binary' && /^[-+]$/.test(value.operator.text);
  return isSum && isAccumulator(value.left) ? value.right : undefined;
}

/** Whether the association has no association class, and no end that is ordered, subsets or redefines another. */
function hasIndependentLinks({ ends, linkClass }: Association): boolean {
  return !linkClass && ends.every((end) => !end.ordered && end.subsets.length + end.redefines.length === 0);
}

/**
 * Whether every order of the iterations of `loop` has the same effect. True if the body only sets attributes of the
 * loop's current object, inserts or deletes links of that object, or adds to Integer variables or attributes of `self`,
 * and reads nothing that other iterations write. Also true if the body only destroys the current object.
 */
export function hasCommutingIterations(
  { variable: { text: element }, body }: Loop,
  { metamodel, members }: ConstraintRegistry,
  isIntegerVariable: (name: string) => boolean,
): boolean {
  if (body.kind === 'destroy') return body.objects.every((object) => isVariableRead(object, element));
  const evaluatedOperands: Operand[] = [];
  /**
   * The names that the loop body writes. `sharedNames` are written by all iterations, like a sum. `elementNames` are
   * attributes set on the loop variable, as in `x.name := ...`. For the iterations to commute, the body must not read
   * the former, and may read the latter only on the loop variable.
   */
  const [sharedNames, elementNames] = [new Set<string>(), new Set<string>()];
  const accumulatorNames = new Set<string>();
  const elementEndIndexes = new Map<Association, number>();

  const addAccumulation = (name: string, addend: Syntax | undefined): boolean => {
    accumulatorNames.add(name);
    sharedNames.add(name);
    return addend !== undefined && evaluatedOperands.push(addend) > 0;
  };
  const visitStatement = (statement: Statement | undefined): boolean => {
    switch (statement?.kind) {
      case undefined:
        return true;
      case 'block':
        return statement.statements.every(visitStatement);
      case 'branch':
        evaluatedOperands.push(statement.condition);
        return visitStatement(statement.then) && visitStatement(statement.else);
      case 'let': {
        const name = statement.name.text;
        const addend = findAddend(statement.value, (operand) => isVariableRead(operand, name));
        return isIntegerVariable(name) && addAccumulation(name, addend);
      }
      case 'set': {
        const { object, value } = statement;
        const name = statement.feature.text;
        if (isVariableRead(object, element)) return !!elementNames.add(name) && evaluatedOperands.push(value) > 0;
        const isInteger = metamodel.features.every((feature) => feature.name !== name || feature.type === INTEGER);
        const readsAttribute = (operand: Syntax): boolean =>
          operand.kind === 'access' && isSelf(operand.source) && !operand.arguments && getLastName(operand) === name;
        return isSelf(object) && isInteger && addAccumulation(name, findAddend(value, readsAttribute));
      }
      case 'insert':
      case 'delete': {
        const association = metamodel.associations.find(({ name }) => name === statement.association.text);
        const endIndex = statement.between.findIndex(({ object }) => isVariableRead(object, element));
        if (!association || !hasIndependentLinks(association) || !association.ends[endIndex]) return false;
        // If the loop variable is inserted at a to-one association end, several iterations may link their objects at
        // that end. Navigating to it then returns the one inserted first, so the loop depends on the iteration order.
        if (statement.kind === 'insert' && !isMany(association.ends[endIndex])) return false;
        if ((elementEndIndexes.get(association) ?? endIndex) !== endIndex) return false;
        elementEndIndexes.set(association, endIndex);
        for (const { name } of association.ends) sharedNames.add(name);
        evaluatedOperands.push(...statement.between.map(({ object }) => object));
        return true;
      }
      default:
        return false;
    }
  };
  if (!visitStatement(body) || [...accumulatorNames].some((name) => elementNames.has(name))) return false;

  // An operation or derived feature called in the SOIL `for` loop could read what other iterations write, and its body
  // is not analyzed. So add all their names to `sharedNames`: a loop that uses one of those names is treated as
  // dependent on the iteration order.
  for (const { name } of [...members.listRoutines(), ...metamodel.features.filter(({ derived }) => derived)])
    sharedNames.add(name);
  const isIndependentRead = (access: Access): boolean =>
    !sharedNames.has(getLastName(access)) &&
    (!elementNames.has(getLastName(access)) || isVariableRead(access.source, element));
  const shadowsElement = (part: object): boolean => (part as Partial<Declaration>).name?.text === element;
  return (
    listNodesOfKind(evaluatedOperands, 'new').length === 0 &&
    listNodesOfKind(evaluatedOperands, 'access').every(isIndependentRead) &&
    !listSyntaxParts(evaluatedOperands).some(shadowsElement)
  );
}
