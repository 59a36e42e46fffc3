import type { Task } from '../base/task';
import type { Workspace } from '../store/workspace';
import type { Command } from './command';
import type { Tool } from './tool';

/** A question that only the editor asks. Its input and reply cross threads, so both are plain data. */
export type Query = (input: never, workspace: Workspace, task: Task) => unknown;

/** What a feature offers to the hosts: tools to agents, commands to the terminal, and queries to the editor. */
export interface Feature {
  tools: readonly Tool[];
  commands: readonly Command[];
  queries: Record<string, Query>;
}

export const defineFeature = <const F extends Feature>(feature: F): F => feature;
