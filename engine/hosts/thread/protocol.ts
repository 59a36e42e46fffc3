import type { Problem } from '../../base/errors';
import type { Progress } from '../../base/task';
import type { AskEditorModel, EditorModelRequest } from '../../store/workspace';
import type { InputOf, ReplyOf } from '../../toolkit/tool';
import type { runCommandLine } from '../cli/program';
import type { QUERIES, TOOLS } from '../features';
import type { MCP_QUERIES } from '../mcp/tools';

type Queries = typeof QUERIES & typeof MCP_QUERIES & { commandLine: typeof runCommandLine };

/** Everything a host can ask by name: the tools, the editor's queries, the MCP server's, and a whole command line. */
export type Calls = { [T in (typeof TOOLS)[number] as T['name']]: { input: InputOf<T>; reply: ReplyOf<T> } } & {
  [Name in keyof Queries]: Queries[Name] extends (input: infer Input, ...rest: never[]) => infer Reply
    ? { input: Input; reply: Awaited<Reply> }
    : never;
};

export interface EngineState {
  roots: readonly string[];
  trusted: boolean;
}

export interface ThreadData extends EngineState {
  /** The host is the command line or the MCP server. */
  headless: boolean;
  /** Shared memory, which the host can read while the thread answers no message. */
  pulse: Int32Array;
}

/** Places in `pulse`: a count that rises while calls run and the thread is free to, and the newest call's id. */
export const PULSE = { beat: 0, lastBegun: 1 };

/** An error loses its class between threads, so a failure travels as data. */
export type Outcome = { reply: unknown } | { problem: Problem } | { error: string; stack?: string };

export interface EngineSide {
  call(id: number, name: string, input: unknown): Promise<Outcome>;
  cancel(id: number): void;
  configure(state: EngineState): void;
  setOverlay(file: string, text: string | undefined): void;
  dispose(): Promise<void>;
}

export interface HostSide {
  progress(id: number, progress: Progress): void;
  askEditorModel(id: number, request: EditorModelRequest): ReturnType<AskEditorModel>;
  cancelEditorModel(id: number): void;
  saveStandardInput(maxBytes: number): Promise<string>;
}
