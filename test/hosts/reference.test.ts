import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { TOOLS } from '../../engine/hosts/features';
import { describeTool } from '../../engine/hosts/mcp/describe-tool';
import { toolReference } from '../support/tool-reference';

const described = TOOLS.map(describeTool);

test('docs/tools.md is what the declarations give (npm run docs writes it)', async () => {
  await expect(toolReference(described)).toMatchFileSnapshot('../../docs/tools.md');
});

test('the tool list stays under 4,000 tokens without its output schemas', () => {
  const list = JSON.stringify(described.map(({ outputSchema, ...rest }) => rest));
  expect(getEncoding('o200k_base').encode(list).length).toBeLessThan(4000);
});

test('each description names another way to the answer', () => {
  for (const { name, description } of described) {
    const others = described.filter((other) => other.name !== name).map((other) => other.name);
    expect(description, name).toMatch(new RegExp([...others, 'text search'].join('|')));
  }
});
