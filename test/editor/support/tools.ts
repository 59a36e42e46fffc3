import { expect } from 'vitest';

/** Calls one of the MCP server's tools as an agent in the editor does. */
export async function invokeTool(editor, tool: string, input: object) {
  const fullName = () =>
    editor.run(async (vscode, _, suffix) => {
      await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
      return vscode.lm.tools.find(({ name }) => name.endsWith(suffix))?.name;
    }, `faultline_${tool}`);
  await expect.poll(fullName).toBeDefined();
  const text = await editor.run(
    async (vscode, _, { name, input }) => (await vscode.lm.invokeTool(name, { input })).content[0].value,
    { name: await fullName(), input },
  );
  return JSON.parse(text);
}
