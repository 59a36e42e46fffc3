import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { inputSchema, type Tool } from '../../toolkit/tool';

/** A tool as `tools/list` gives it. */
export function describeTool(tool: Tool): McpTool {
  // Read as input, the schema stays open to fields that a later release adds. Clients differ on `$schema` drafts.
  const { $schema: _draft, ...output } = z.toJSONSchema(tool.output, { io: 'input' });
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: inputSchema(tool),
    outputSchema: output as McpTool['outputSchema'],
    annotations: tool.callsModel
      ? { readOnlyHint: false, destructiveHint: false, openWorldHint: true }
      : { readOnlyHint: true, openWorldHint: false },
  };
}
