import { downloadFile } from '../files/downloads.js';

/** The CSS properties that diagram.css sets on shapes and text. */
const SHAPE_PROPERTIES = 'fill stroke stroke-width stroke-dasharray stroke-linecap stroke-linejoin'.split(' ');
const TEXT_PROPERTIES = [
  ...SHAPE_PROPERTIES,
  ...'font-family font-size font-style font-weight text-anchor dominant-baseline text-decoration-line'.split(' '),
  ...'paint-order white-space'.split(' '),
];
/** The control characters that XML does not allow. */
const INVALID_XML_CHARACTERS = /[^\P{Cc}\t\n\r]/gu;

/** Downloads `svg` as a standalone file at its natural size, with the styles of the current theme inlined. */
export function downloadSvg(svg: SVGSVGElement, name: string): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const selector = 'path, rect, circle, text';
  const copiedElements = copy.querySelectorAll<SVGElement>(selector);
  svg.querySelectorAll(selector).forEach((element, index) => {
    const computedStyle = getComputedStyle(element);
    for (const property of element.matches('text') ? TEXT_PROPERTIES : SHAPE_PROPERTIES)
      copiedElements[index].style.setProperty(property, computedStyle.getPropertyValue(property));
  });
  for (const element of copy.querySelectorAll('.absent')) element.remove();
  for (const element of copy.querySelectorAll('[role]'))
    for (const attribute of ['role', 'tabindex']) element.removeAttribute(attribute);

  const { x, y, width, height } = svg.viewBox.baseVal;
  const background = document.createElementNS(svg.namespaceURI, 'rect');
  const fill = getComputedStyle(svg.parentElement!).backgroundColor;
  setAttributes(background, { x, y, width, height, fill });
  copy.prepend(background);
  setAttributes(copy, { width, height });
  const text = new XMLSerializer().serializeToString(copy).replace(INVALID_XML_CHARACTERS, '\uFFFD');
  downloadFile({ name, content: new Blob([text]) });
}

function setAttributes(element: Element, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
}
