import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { checkInput, type InputOf } from '../../toolkit/tool';
import { planReview } from './plan';
import { filesOf, predictFailures } from './predict-failures';
import type { ProviderId } from './providers';
import { failureRows, type FailureRow } from './subjects';

export interface Preview {
  provider: ProviderId;
  /** Why no model can be asked as things stand. */
  obstacle?: string;
  /** One for each file that a model would be asked about. `saved` ones would cost no call. */
  prompts: { file: string; text: string; saved: boolean; masked: number }[];
  /** How many files would get a verdict. */
  files: number;
  failures: FailureRow[];
}

/** Exactly what `predict_failures` would send for these arguments. Nothing is sent. */
export async function previewPrompts(
  given: InputOf<typeof predictFailures>,
  workspace: Workspace,
  task: Task,
): Promise<Preview> {
  const input = checkInput(predictFailures, given);
  const { model, items, failures } = await planReview(workspace, { ...input, files: filesOf(input) }, task, true);
  const prompts = items.flatMap(({ subject, question }) => {
    if (!question || question.material.slice.sent.size === 0) return [];
    const saved = model.saved(question) !== undefined;
    return [{ file: subject.file.path, text: question.text, saved, masked: question.masked }];
  });
  return {
    provider: model.provider,
    obstacle: model.obstacle,
    prompts,
    files: items.length,
    failures: failureRows(failures, task),
  };
}
