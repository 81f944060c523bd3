// A metamodel of nodes with every kind of feature, for the tests of loading and saving.
import { load, open, type Input, type Model } from '../../lib/index.js';
import { buildEAttribute, buildEClass, buildElement, buildEPackage, buildEReference } from './ecore-text.js';

const many = { upperBound: -1 };

export const GRAPH = {
  name: 'graph.ecore',
  text: buildEPackage(
    buildEClass(
      'Node',
      {},
      buildEAttribute('name', 'EString'),
      buildEAttribute('code', 'EString', { iD: true }),
      buildEAttribute('note', 'EString', { defaultValueLiteral: 'none' }),
      buildEAttribute('size', 'EInt', { unsettable: true }),
      buildEAttribute('long', 'ELong'),
      buildEAttribute('weight', 'EDouble'),
      buildEAttribute('price', 'EBigDecimal'),
      buildEAttribute('born', 'EDate'),
      buildEAttribute('colour', 'Colour'),
      buildEAttribute('tags', 'EString', many),
      buildEReference('children', 'Node', { ...many, containment: true, eOpposite: '#//Node/parent' }),
      buildEReference('parent', 'Node', { eOpposite: '#//Node/children' }),
      buildEReference('keyed', 'Node', { ...many, containment: true, eKeys: '#//Node/name' }),
      buildEReference('only', 'Node', { containment: true }),
      buildEReference('next', 'Node'),
      buildEReference('leaf', 'Leaf'),
      buildEReference('likes', 'Node', { ...many, eOpposite: '#//Node/likedBy' }),
      buildEReference('likedBy', 'Node', { ...many, eOpposite: '#//Node/likes' }),
    ),
    buildEClass('Leaf', { eSuperTypes: '#//Node' }),
    buildElement(
      'eClassifiers',
      { 'xsi:type': 'ecore:EEnum', name: 'Colour' },
      buildElement('eLiterals', { name: 'red', literal: 'RED', value: 5 }),
      buildElement('eLiterals', { name: 'blue', literal: 'BLUE' }),
    ),
  ),
};

export const loadGraph = (text: string, ...extraInputs: Input[]) =>
  load([GRAPH, { name: 'g.xmi', text }, ...extraInputs]);

/** Loads `text` as an instance of `GRAPH`, and returns one `line: message` row for each error. */
export async function formatLoadErrors(text: string, ...extraInputs: Input[]): Promise<string> {
  const { errors } = await open([GRAPH, { name: 'g.xmi', text }, ...extraInputs]);
  return errors.map(({ line, message }) => `${line}: ${message}`).join('\n');
}

/** Evaluates `expression`, and returns its value as an OCL literal. */
export const evaluateToText = (model: Model, expression: string, self?: string) =>
  model.evaluate(expression, { self }).text;
