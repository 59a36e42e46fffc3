import { messageOf } from '../../base/errors';
import { explainTo, type Task } from '../../base/task';
import type { Answer } from './answer';
import { consult, timeoutSeconds } from './consult';
import { problemOf, ProviderFailure } from './failure';
import type { Outcome } from './file-verdict';
import type { Question } from './plan';
import type { ProviderId } from './providers';
import type { Reviewer } from './providers/provider';
import { checkClaims } from './quote-check';
import { answers } from './saved/answers';
import { judge, unavailable } from './verdict';

const NOTHING_FITS =
  'The file is too long to review: not one of its lines fits in what may be sent. Give the source that it was built from.';

/** The model calls of one request. */
export class Batch {
  private readonly seconds = timeoutSeconds();
  /** A failure that every further call would repeat. */
  private stoppedBy?: ProviderFailure;

  constructor(
    private readonly reviewer: Reviewer<ProviderId>,
    private readonly refresh: boolean,
    private readonly task: Task,
  ) {}

  /** From a saved answer if one fits, else from one call. */
  async review(question: Question): Promise<Outcome> {
    const { reviewer } = this;
    if (question.material.slice.sent.size === 0) return this.failed(NOTHING_FITS);
    const saved = this.refresh ? undefined : answers.read(question.key);
    if (saved) return { ...this.answered(question, saved.answer), model: saved.model, cached: true };
    if (this.stoppedBy)
      return this.failed(
        `Not sent, after an earlier failure: ${explainTo(this.task, problemOf(this.stoppedBy, reviewer))}`,
      );

    const result = await consult(reviewer, question.prompt, this.seconds, this.task.signal);
    if (result instanceof ProviderFailure) {
      if (result.endsBatch) this.stoppedBy = result;
      return this.failed(explainTo(this.task, problemOf(result, reviewer)));
    }
    const { answer, model, usage } = result;
    const warnings: string[] = [];
    try {
      answers.write(question.key, { savedAt: new Date().toISOString(), provider: reviewer.id, model, answer });
    } catch (error) {
      warnings.push(`The verdict could not be saved, so asking again will cost another call: ${messageOf(error)}.`);
    }
    return { ...this.answered(question, answer), model, usage, warnings };
  }

  private answered({ material, truncated }: Question, { findings, checked }: Answer): Outcome {
    const clean = `The model reported no defect${truncated ? ' in the part that it was sent' : ''}.`;
    return { judgement: judge(checkClaims(findings, material), checked, clean), via: this.reviewer.id, truncated };
  }

  private failed(error: string): Outcome {
    return { judgement: unavailable(error), via: this.reviewer.id };
  }
}
