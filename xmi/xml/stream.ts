// Streaming parser for XML documents of any size.
import { LIMITS } from '../../metamodel/support/limits.js';
import { OclError } from '../../metamodel/support/ocl-error.js';
import { EntityTable, XmlError } from './entities.js';
import { StreamedTag, type StartTag, type XmlHandler } from './events.js';
import { AttributeListParser } from './saxes-parser.js';

const MESSAGE_REWRITES: readonly [RegExp, string][] = [
  [/entity name|undefined entity/, "An '&' starts no known entity. Write '&amp;' for the character itself."],
  [/unexpected close tag/, 'This end tag does not match the element that is open.'],
  [/unclosed tag: (.*)/, 'The file ends inside <$1>.'],
  [/must contain a root/, 'The file holds no element.'],
];

function rewriteParserMessage(message: string): string {
  const bareMessage = message.replace(/^\d+:\d+: /, '');
  const [pattern, replacement] = MESSAGE_REWRITES.find(([candidate]) => candidate.test(bareMessage)) ?? [];
  return pattern
    ? replacement!.replace('$1', pattern.exec(bareMessage)![1])
    : bareMessage[0].toUpperCase() + bareMessage.slice(1);
}

/**
 * Parses `chunks` and sends the events to `handler`. Throws an `OclError` if the XML is not well-formed or exceeds a
 * limit.
 */
export function streamXml(file: string, chunks: Iterable<string>, handler: XmlHandler): void {
  const tag = new StreamedTag(file);
  const parser = new AttributeListParser(tag);
  let depth = 0;
  parser.on('error', ({ message }) => {
    throw new XmlError(`This is not well-formed XML. ${rewriteParserMessage(message)}`);
  });
  parser.on('doctype', (doctype) => declareEntities(parser, doctype));
  parser.on('opentagstart', ({ name }) => {
    parser.beginTag(name);
    if (++depth > LIMITS.xmlNesting)
      throw new XmlError(`Elements are nested more than ${LIMITS.xmlNesting} levels deep.`);
  });
  parser.on('opentag', () => handler.openElement(tag));
  parser.on('text', (text) => handler.addText(text, parser.findTextOffset(text)));
  parser.on('cdata', (text) => handler.addText(text));
  parser.on('comment', (text) => handler.addTrivia?.(`<!--${text}-->`));
  parser.on('processinginstruction', ({ target, body }) => handler.addTrivia?.(`<?${target} ${body}?>`));
  parser.on('closetag', () => {
    depth--;
    handler.closeElement();
  });
  try {
    for (const chunk of chunks) parser.write(chunk);
    assertNoUnterminatedEntity(parser, tag);
    parser.close();
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    if (error.message.includes("An '&'")) throw new OclError(tag.createProblem(error.message));
    throw new OclError({ message: error.message, file, line: parser.line, column: Math.max(1, parser.column) });
  }
}

/**
 * Throws an error at `tag` if the input ended inside an entity name. That happens after an unescaped `&` with no later
 * `;`, because saxes then reads the rest of the file as the name.
 */
function assertNoUnterminatedEntity(parser: AttributeListParser, tag: StartTag): void {
  if (parser.entity === '') return;
  throw new OclError(tag.createProblem(`This is not well-formed XML. ${rewriteParserMessage('entity name')}`));
}

function declareEntities(parser: AttributeListParser, doctype: string): void {
  const entities = new EntityTable();
  entities.readDeclarations(doctype);
  for (const name of entities.getNames())
    Object.defineProperty(parser.ENTITIES, name, { get: () => entities.resolveReference(name) });
}
