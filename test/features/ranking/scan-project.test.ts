import { expect, test } from 'vitest';
import { connectMcp, openProject, runCli } from '../../support/tools';

const tangled = 'export function f(a) {\n  for (const x of a) if (x) for (const y of x) if (y && a) return y;\n}\n';

test('gives the same ranking in process, on the command line and over MCP', async () => {
  const { root, call } = openProject({ 'calm.js': 'export const a = 1;\n', 'tangled.js': tangled });
  const reply = await call('scan_project');
  expect(reply.files.map(({ file }) => file)).toEqual(['tangled.js', 'calm.js']);
  expect(JSON.parse(runCli(root, ['scan', '--json']).stdout)).toEqual(reply);
  const { client } = await connectMcp([root]);
  const result = await client.callTool({ name: 'scan_project' });
  expect(result.structuredContent).toEqual(reply);
  expect(JSON.parse(result.content[0].text)).toEqual(reply);
});
