// Builders for the XML text of small UML models and states. An element's ID is its name, and a feature's ID is
// `Class.name`.
import { buildElement } from './ecore-text.js';

type Attributes = Record<string, string | number | boolean>;

const PRIMITIVES = 'pathmap://UML_LIBRARIES/UMLPrimitiveTypes.library.uml';
const NAMESPACES = {
  'xmlns:xmi': 'http://www.omg.org/spec/XMI/20131001',
  'xmlns:uml': 'http://www.eclipse.org/uml2/5.0.0/UML',
};

export function buildUmlModel(...members: string[]): string {
  return buildElement('uml:Model', { ...NAMESPACES, name: 'M' }, members.join('\n'));
}

export function buildPackagedElement(
  metaclass: string,
  name: string,
  details: Attributes = {},
  ...children: string[]
): string {
  return buildElement(
    'packagedElement',
    { 'xmi:type': `uml:${metaclass}`, 'xmi:id': name, name, ...details },
    ...children,
  );
}

/**
 * Builds a property named by the last segment of `id`. `typeAndBounds` is a type with optional bounds, as in
 * `Person[0..*]`.
 */
export function buildProperty(
  role: string,
  id: string,
  typeAndBounds: string,
  details: Attributes = {},
  ...children: string[]
): string {
  const [, type, lower, upper] = /^(\w+)(?:\[(\d+)\.\.(.+)\])?$/.exec(typeAndBounds)!;
  const isPrimitive = ['String', 'Integer', 'Real', 'Boolean'].includes(type);
  return buildElement(
    role,
    { 'xmi:id': id, name: id.split('.').at(-1)!, ...(isPrimitive ? {} : { type }), ...details },
    ...(isPrimitive ? [buildElement('type', { href: `${PRIMITIVES}#${type}` })] : []),
    ...(lower ? [buildElement('lowerValue', { value: lower }), buildElement('upperValue', { value: upper })] : []),
    ...children,
  );
}

export function buildOpaqueExpression(role: string, body: string, language = 'OCL'): string {
  const text = body.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return buildElement(
    role,
    { 'xmi:type': 'uml:OpaqueExpression' },
    `<language>${language}</language><body>${text}</body>`,
  );
}

export function buildOwnedRule(name: string, body: string, details: Attributes = {}, language?: string): string {
  return buildElement(
    'ownedRule',
    { 'xmi:id': name, name, ...details },
    buildOpaqueExpression('specification', body, language),
  );
}

type SlotValue = string | number | boolean | { instance: string };

/**
 * Builds an instance specification on a single line. `model` is the file that defines `classifier`, if that is a
 * different file.
 */
export function buildInstanceSpecification(
  classifier: string,
  name: string,
  slots: Record<string, SlotValue | SlotValue[]> = {},
  model = '',
): string {
  const metaclasses = { string: 'LiteralString', number: 'LiteralInteger', boolean: 'LiteralBoolean' };
  const buildValue = (slotValue: SlotValue) =>
    typeof slotValue === 'object'
      ? buildElement('value', { 'xmi:type': 'uml:InstanceValue', ...slotValue })
      : buildElement('value', { 'xmi:type': `uml:${metaclasses[typeof slotValue as 'string']}`, value: slotValue });
  const slotElements = Object.entries(slots).map(([feature, values]) =>
    buildElement(
      'slot',
      {},
      buildElement('definingFeature', { href: `${model}#${feature}` }),
      ...[values].flat().map(buildValue),
    ),
  );
  const type = buildElement('classifier', { href: `${model}#${classifier}` });
  return buildPackagedElement('InstanceSpecification', name, {}, type, ...slotElements).replaceAll('\n', '');
}
