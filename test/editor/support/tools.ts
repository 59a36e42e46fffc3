import { expect } from 'vitest';

/** Calls one of the MCP server's tools as an agent in the editor does. One that may call a model needs `confirm`. */
export async function invokeTool(editor, tool: string, input: object, { confirm = false } = {}) {
  const fullName = () =>
    editor.run(async (vscode, _, suffix) => {
      await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
      return vscode.lm.tools.find(({ name }) => name.endsWith(suffix))?.name;
    }, `faultline_${tool}`);
  await expect.poll(fullName).toBeDefined();
  const text = editor.run(
    async (vscode, _, { name, input }) => (await vscode.lm.invokeTool(name, { input })).content[0].value,
    { name: await fullName(), input },
  );
  if (confirm) await editor.answer('Yes');
  return JSON.parse(await text);
}
