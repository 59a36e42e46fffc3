import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { badArgument } from '../../base/errors';
import type { Task } from '../../base/task';
import { REVIEW_INSTRUCTIONS } from '../../features/predict';
import type { Workspace } from '../../store/workspace';
import { callTool, type Tool } from '../../toolkit/tool';
import { TOOLS } from '../features';
import { describeTool } from './describe-tool';

/** The part of the server that runs on the engine's thread, so that the protocol's thread loads no feature. */
export const MCP_QUERIES = {
  mcpCatalog: (_input: object): { tools: McpTool[]; instructions: string } => ({
    tools: TOOLS.map(describeTool),
    instructions: REVIEW_INSTRUCTIONS,
  }),

  async mcpCall(
    { name, input }: { name: string; input: Record<string, unknown> },
    workspace: Workspace,
    task: Task,
  ): Promise<CallToolResult> {
    const tool: Tool | undefined = TOOLS.find((candidate) => candidate.name === name);
    if (!tool)
      throw badArgument(
        undefined,
        `There is no tool named ${name}. The tools are ${TOOLS.map((known) => known.name).join(', ')}.`,
      );
    const reply = await callTool(tool, input, workspace, task);
    const { texts, meta } = tool.present?.(reply) ?? { texts: [JSON.stringify(reply)] };
    return { content: texts.map((text) => ({ type: 'text', text })), structuredContent: reply, _meta: meta };
  },
};
