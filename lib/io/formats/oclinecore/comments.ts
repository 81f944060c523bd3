// Block comments, which OCLinEcore stores as GenModel documentation.

/**
 * Returns the text of the block comments in `trivia` (the whitespace and comments before a declaration), without their
 * delimiters and leading asterisks.
 */
export function readDocumentation(trivia: string): string {
  const comments = [...trivia.matchAll(/--[^\r\n]*|\/\*([^]*?)\*\//g)].flatMap(([, content]) => content ?? []);
  const stripLine = (line: string): string => line.replace(/^\s*(\*+ ?)?/, '').trimEnd();
  return comments
    .map((comment) =>
      comment
        .split(/\r\n?|\n/)
        .map(stripLine)
        .join('\n')
        .trim(),
    )
    .join('\n');
}

/**
 * Returns the lines of a block comment from which `readDocumentation` yields exactly `documentation`, or `undefined` if
 * no comment can represent that text.
 */
export function formatComment(documentation: string): string[] | undefined {
  const lines = documentation.split('\n');
  const comment =
    lines.length === 1 ? [`/** ${documentation} */`] : ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'];
  return documentation !== '' && readDocumentation(comment.join('\n')) === documentation ? comment : undefined;
}
