// Writes docs/tools.md from the tools as an MCP client sees them.

const INTRODUCTION = `# Tools

<!-- Written by \`npm run docs\` from the declarations in engine/features. -->

\`faultline mcp [--root DIR]...\` serves these over MCP, on standard input and output. Each is also a command of the
[command line](command-line.md).

- Lines start at 1. Paths in replies use \`/\` and are relative to the project. Scores run from 0 to 1.
- \`directory\` defaults to the first root. A file outside every root belongs to the nearest git root, else the nearest
  \`package.json\`, else its own folder.
- A reply is JSON in the first text block, and the same object as \`structuredContent\`. \`dependencies\` and \`symbols\` put
  their \`results\` array in the text block.
- Whatever was skipped, unresolved or cut is counted in the reply. A bad argument is a tool error that says what is valid.
- Every call sees the files as they are now. No tool writes into the project or runs its code.
- Long calls send progress and can be cancelled.`;

const cell = (text) => String(text).replaceAll('|', '\\|');

function shapeOf(schema) {
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.join(' | ');
  if (schema.anyOf) return schema.anyOf.map(shapeOf).join(' | ');
  if (schema.type === 'array') return `[${shapeOf(schema.items)}]`;
  if (!schema.properties) return [schema.type ?? 'any'].flat().join(' | ');
  const fields = Object.entries<any>(schema.properties).map(([name, field]) => {
    const inner = field.properties || field.items?.properties ? `: ${shapeOf(field)}` : '';
    return `${name}${schema.required?.includes(name) ? '' : '?'}${inner}`;
  });
  return `{ ${fields.join(', ')} }`;
}

function section({ name, description, inputSchema, outputSchema }) {
  const parameters = Object.entries<any>(inputSchema.properties).map(([parameter, schema]) => {
    const range = schema.maximum === undefined ? '' : `, ${schema.minimum} to ${schema.maximum}`;
    const initial = inputSchema.required?.includes(parameter) ? 'required' : (schema.default ?? '');
    return `| \`${parameter}\` | ${cell(shapeOf(schema))}${range} | ${initial} | ${cell(schema.description ?? '')} |`;
  });
  const fields = Object.entries<any>(outputSchema.properties).map(([field, schema]) => {
    const optional = outputSchema.required?.includes(field) ? '' : '?';
    return `| \`${field}${optional}\` | \`${cell(shapeOf(schema))}\` ${cell(schema.description ?? '')} |`;
  });
  return [
    `## \`${name}\``,
    description,
    parameters.length > 0
      ? ['| Parameter | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...parameters].join('\n')
      : 'It has no parameters.',
    ['| Reply field | Form |', '| --- | --- |', ...fields].join('\n'),
  ].join('\n\n');
}

export const toolReference = (tools) => `${[INTRODUCTION, ...tools.map(section)].join('\n\n')}\n`;
