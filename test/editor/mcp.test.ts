import { expect } from 'vitest';
import { test } from './support/fixture';
import { invokeTool } from './support/tools';

test("the editor starts the MCP server, and a tool answers about the workspace's folder", async ({ editor }) => {
  const reply = await invokeTool(editor, 'scan_project', { limit: 1 });
  expect(reply).toMatchObject({ scanned: 6, files: [{ file: 'src/pricing.js' }] });
});
