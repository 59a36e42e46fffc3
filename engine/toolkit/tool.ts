import { z } from 'zod';
import { badArgument } from '../base/errors';
import type { Task } from '../base/task';
import { consistently } from '../store/consistency';
import type { Workspace } from '../store/workspace';

/** A tool is declared once. The MCP server, the command line, the editor and docs/tools.md all read this. */
export interface Tool<
  Name extends string = string,
  In extends z.ZodObject = z.ZodObject,
  Out extends z.ZodObject = z.ZodObject,
> {
  name: Name;
  title: string;
  /** For an agent that must choose: when to use it, and when something else is better. */
  description: string;
  input: In;
  output: Out;
  /** It may send source to a model service. Every other tool is annotated read-only. */
  callsModel?: true;
  run(input: z.output<In>, workspace: Workspace, task: Task): Promise<z.output<Out>>;
  /** The MCP text blocks and `_meta`, where they are not simply the reply as JSON. */
  present?(reply: z.output<Out>): { texts: string[]; meta?: Record<string, unknown> };
}

export function defineTool<Name extends string, In extends z.ZodObject, Out extends z.ZodObject>(
  tool: Tool<Name, In, Out>,
): Tool<Name, In, Out> {
  return tool;
}

export type InputOf<T extends Tool> = z.input<T['input']>;
export type ReplyOf<T extends Tool> = z.output<T['output']>;

interface Parameter {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
}

/** A tool's parameters as JSON Schema. */
export function inputSchema(tool: Tool): {
  type: 'object';
  properties: Record<string, Parameter>;
  required?: string[];
} {
  const { properties = {}, required } = z.toJSONSchema(tool.input, { io: 'input' });
  for (const parameter of Object.values(properties) as Parameter[]) {
    // Every integer gets this bound, which tells a reader nothing.
    if (parameter.maximum === Number.MAX_SAFE_INTEGER) delete parameter.maximum;
  }
  return { type: 'object', properties: properties as Record<string, Parameter>, required };
}

function describeIssue(tool: Tool, issue: z.core.$ZodIssue, given: Record<string, unknown>): string {
  const name = String(issue.path[0] ?? 'arguments');
  const { type, minimum, maximum, description = '' } = inputSchema(tool).properties[name] ?? {};
  if (issue.path.length === 1 && given[name] === undefined) return `${name} is required. ${description}`.trim();
  const range = `must be ${type === 'integer' ? 'a whole number' : 'a number'} from ${minimum} ${maximum === undefined ? 'up' : `to ${maximum}`}`;
  const got = JSON.stringify(given[name])?.slice(0, 80);
  return `${name}: ${minimum === undefined ? issue.message : range}${got ? ` (got ${got})` : ''}.`;
}

/** Checks arguments and fills in the defaults. Agents send null, "" or [] for "not given", so they count as that. */
export function checkInput<T extends Tool>(tool: T, input: unknown): z.output<T['input']> {
  const isOptional = (name: string): boolean =>
    (tool.input.shape[name] as z.ZodType | undefined)?.safeParse(undefined).success ?? false;
  const isLeftOut = (name: string, value: unknown): boolean =>
    value === null ||
    value === undefined ||
    ((value === '' || (Array.isArray(value) && value.length === 0)) && isOptional(name));
  const given = Object.fromEntries(Object.entries(input ?? {}).filter(([name, value]) => !isLeftOut(name, value)));
  const valid = Object.keys(tool.input.shape);
  const unknown = Object.keys(given).filter((name) => !valid.includes(name));
  if (unknown.length > 0) {
    throw badArgument(
      undefined,
      `${tool.name} has no parameter ${unknown.join(', ')}. It takes ${valid.join(', ') || 'none'}.`,
    );
  }
  const result = tool.input.safeParse(given);
  if (result.success) return result.data as z.output<T['input']>;
  throw badArgument(
    undefined,
    result.error.issues
      .slice(0, 5)
      .map((issue) => describeIssue(tool, issue, given))
      .join(' '),
  );
}

export async function callTool<T extends Tool>(
  tool: T,
  input: InputOf<T>,
  workspace: Workspace,
  task: Task = {},
): Promise<ReplyOf<T>> {
  return (await consistently(() => tool.run(checkInput(tool, input), workspace, task))) as ReplyOf<T>;
}
