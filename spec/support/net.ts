// A metamodel of nodes and tokens, for the Henshin rules in the model checker's tests.
import { load, type Model } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from './ecore-text.js';
import { buildHenshinModule, type RuleText } from './henshin-text.js';

const many = { upperBound: -1 };
const containmentList = { ...many, containment: true };

export const NET = buildEPackage(
  buildEClass('Net', {}, buildEReference('nodes', 'Node', containmentList), buildEAttribute('count', 'EInt')),
  buildEClass(
    'Node',
    {},
    buildEAttribute('id', 'EInt'),
    buildEAttribute('size', 'EInt'),
    buildEAttribute('on', 'EBoolean'),
    buildEAttribute('text', 'EString', { unsettable: true }),
    buildEAttribute('colour', 'Colour'),
    buildEAttribute('marks', 'EInt', many),
    buildEReference('links', 'Node', many),
    buildEReference('next', 'Node'),
    buildEReference('peers', 'Node', { ...many, eOpposite: '#//Node/peers' }),
    buildEReference('children', 'Node', containmentList),
    buildEReference('tokens', 'Token', { ...containmentList, eOpposite: '#//Token/node' }),
  ),
  buildEClass('Hub', { eSuperTypes: '#//Node' }),
  buildEClass(
    'Token',
    {},
    buildEAttribute('id', 'EInt'),
    buildEReference('node', 'Node', { eOpposite: '#//Node/tokens' }),
  ),
  buildElement(
    'eClassifiers',
    { 'xsi:type': 'ecore:EEnum', name: 'Colour' },
    buildElement('eLiterals', { name: 'red' }),
    buildElement('eLiterals', { name: 'green', value: 1 }),
  ),
);

export const buildNode = (attributes: Record<string, string | number | boolean> = {}, ...children: string[]): string =>
  buildElement('nodes', attributes, ...children);

export const buildToken = (id = 0): string => buildElement('tokens', { id });

export const createArray = <T>(count: number, createElement: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => createElement(index));

export const formatNodeReferences = (indexes: number[]): string =>
  indexes.map((index) => `//@nodes.${index}`).join(' ');

export function buildNetFiles(nodes: string[], ...rules: RuleText[]): Record<string, string> {
  return { 'm.ecore': NET, 'net.xmi': buildInstance('Net', ...nodes), 'rules.henshin': buildHenshinModule(...rules) };
}

export function loadNet(nodes: string[], ...rules: RuleText[]): Promise<Model> {
  return load(Object.entries(buildNetFiles(nodes, ...rules)).map(([name, text]) => ({ name, text })));
}

/** Moves a token along a link. */
export const MOVE: RuleText = {
  name: 'move',
  keep: ['a:Node', 'b:Node', 't:Token', 'a.links -> b'],
  before: ['a.tokens -> t'],
  after: ['b.tokens -> t'],
};

/** Increments `count` without bound. */
export const COUNT: RuleText = {
  name: 'count',
  parameters: ['n'],
  keep: ['net:Net'],
  before: ['net.count = n'],
  after: ['net.count = n + 1'],
};
