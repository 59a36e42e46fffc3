import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { COMMANDS, FEATURES, TOOLS } from '../../engine/hosts/features';
import { describeTool } from '../../engine/hosts/mcp/describe-tool';
import { toolReference } from '../support/tool-reference';

const described = TOOLS.map(describeTool);

test('docs/tools.md is what the declarations give (npm run docs writes it)', async () => {
  await expect(toolReference(described)).toMatchFileSnapshot('../../docs/tools.md');
});

test('the tool list stays under 5,000 tokens without its output schemas', () => {
  const list = JSON.stringify(described.map(({ outputSchema, ...rest }) => rest));
  expect(getEncoding('o200k_base').encode(list).length).toBeLessThan(5000);
});

test('every tool has a command, and no two tools, commands or queries share a name', () => {
  // A command may serve a variant of its tool, under the same title.
  expect(COMMANDS.map(({ tool }) => tool.title)).toEqual(expect.arrayContaining(TOOLS.map(({ title }) => title)));
  const calls = [...TOOLS.map(({ name }) => name), ...FEATURES.flatMap(({ queries }) => Object.keys(queries))];
  for (const names of [calls, COMMANDS.map(({ name }) => name)]) expect(names).toEqual([...new Set(names)]);
});
