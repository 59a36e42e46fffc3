import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { checkInput, type InputOf } from '../../toolkit/tool';
import { firstQuestion, MAX_ROUNDS } from '../predict';
import { planReview } from './plan';
import { topicOf } from './prompt';
import { reviewChanges } from './review-changes';

export interface ReviewPreview {
  /** The first round: one prompt for each part of the change. */
  prompts: string[];
  files: string[];
  mostCalls: number;
  /** Every first round has a saved answer. */
  saved: boolean;
  masked: number;
  /** Why there is nothing to review. */
  nothing?: string;
}

/** What a review would send first. It sends nothing. */
export async function previewReview(
  input: InputOf<typeof reviewChanges>,
  workspace: Workspace,
  task: Task,
): Promise<ReviewPreview> {
  const options = checkInput(reviewChanges, input);
  const { parts, model, nothing } = await planReview(workspace, options, task);
  const prepared = await Promise.all(parts.map((part) => model.prepare(firstQuestion(topicOf(part)))));
  return {
    prompts: prepared.map(({ text }) => text),
    files: [...new Set(parts.flatMap(({ diffs }) => diffs.map(({ file }) => file)))],
    mostCalls: Math.min(options.maxCalls, parts.length * MAX_ROUNDS),
    saved: prepared.every((question) => model.saved(question)),
    masked: prepared.reduce((sum, { masked }) => sum + masked, 0),
    nothing,
  };
}
