import type { Wording } from '../base/errors';
import type { Task } from '../base/task';
import type { Workspace } from '../store/workspace';
import { callTool, type InputOf, type ReplyOf, type Tool } from './tool';

export const EXIT = { done: 0, found: 1, failed: 2 } as const;

export interface Output {
  text: string;
  exitCode?: number;
  /** For standard error, where the text must stay exact. */
  note?: string;
}

/** Copies standard input, up to about this size, to a file that goes with the process, and gives its path. */
export type SaveStandardInput = (maxBytes: number) => Promise<string>;

/** A flag that prints something other than the tool's reply, such as `--sarif`. */
interface Mode<T extends Tool> {
  flag: string;
  description: string;
  run(input: InputOf<T>, workspace: Workspace, task: Task): Promise<Output>;
}

/** A mode that prints the tool's reply in another format. */
export function formatMode<T extends Tool>(
  tool: T,
  flag: string,
  description: string,
  format: (reply: ReplyOf<T>) => Output,
): Mode<T> {
  return {
    flag,
    description,
    run: async (input, workspace, task) => format(await callTool(tool, input, workspace, task)),
  };
}

/** A tool on the command line. Its flags are the tool's parameters in kebab-case. */
export interface Command<T extends Tool = Tool> {
  name: string;
  summary: string;
  tool: T;
  /** The parameter given by position, as in `{ syntax: '<FILE...>', parameter: 'files' }`. */
  argument?: { syntax: string; parameter: string };
  /** Parameters that get no flag. */
  hidden?: string[];
  /** Each without the leading `faultline`. */
  examples: string[];
  /** For people. Pass all text of the project through `table` or `plain`. */
  render(reply: ReplyOf<T>): string;
  /** For the problems in a reply that `render` is to print. */
  wording?: Wording;
  exitCode?(reply: ReplyOf<T>): number;
  /** Changes the arguments before the tool sees them. */
  prepare?(input: InputOf<T>, saveStandardInput: SaveStandardInput): InputOf<T> | Promise<InputOf<T>>;
  modes?: Mode<T>[];
}

export function defineCommand<T extends Tool>(command: Command<T>): Command {
  return command;
}
