import type { Problem } from '../../base/errors';
import type { Progress } from '../../base/task';
import type { AskEditorModel, EditorModelRequest } from '../../store/workspace';
import type { InputOf, ReplyOf } from '../../toolkit/tool';
import type { QUERIES, TOOLS } from '../features';

type Queries = typeof QUERIES;

/** Everything the editor can ask by name: the tools, and the queries that only it needs. */
export type Calls = { [T in (typeof TOOLS)[number] as T['name']]: { input: InputOf<T>; reply: ReplyOf<T> } } & {
  [Name in keyof Queries]: Queries[Name] extends (input: infer Input, ...rest: never[]) => infer Reply
    ? { input: Input; reply: Awaited<Reply> }
    : never;
};

export interface EngineState {
  roots: readonly string[];
  trusted: boolean;
}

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
}
