import type { Task } from '../../base/task';
import { importGraphAround } from '../../semantics/modules/importers';
import type { Snapshot } from '../../store/snapshot';
import { unlessEmpty } from '../../toolkit/schemas';
import { findingsOf, type Finding } from '../findings';
import { patchOf, type EditedFile } from './edits';
import { describeFailure, whyDecidedOnLoad, whyInconclusive, whyLineMissed, whyNotPassed } from './gate';
import type { Outcome } from './result';
import { SCRIPT, type Observation, type Part, type Run } from './sandbox/protocol';
import type { Sandbox } from './sandbox/sandbox';

/** The line that a claim is about. */
export interface Subject {
  snapshot: Snapshot;
  file: string;
  line: number;
  text: string;
}

const MAX_IMPORTERS = 50;

/** Runs scripts about one line, and applies the gate to what they show. */
export class Trial {
  constructor(
    private readonly subject: Subject,
    private readonly sandbox: Sandbox,
    private readonly task: Task,
  ) {}

  async run(script: string, edited: readonly EditedFile[]): Promise<Outcome> {
    this.task.onProgress?.({ message: 'Running the script' });
    const { outcome, trigger } = await this.reproduce(script);
    if (edited.length === 0) return outcome;
    this.task.onProgress?.({ message: 'Checking the fix' });
    const reason =
      outcome.status === 'reproduced'
        ? ((await this.whyStillFailing(script, edited, trigger?.used)) ?? (await this.newFinding(edited)))
        : 'No failure was reproduced for it to mend.';
    return {
      ...outcome,
      fix: { patch: patchOf(this.subject.snapshot.root, edited), verified: reason === undefined, reason },
    };
  }

  private observe(script: string, part: Part, more: Partial<Run> = {}): Promise<Observation> {
    const { file, line, text } = this.subject;
    return this.sandbox.run({ script, part, file, line, texts: new Map([[file, text]]), ...more });
  }

  private async reproduce(script: string): Promise<{ outcome: Outcome; trigger?: Observation }> {
    const { file, line } = this.subject;
    const control = await this.observe(script, 'control');
    const broken = whyNotPassed('control', control);
    if (broken)
      return {
        outcome: { status: 'inconclusive', reason: broken, stubs: control.stubs, logs: unlessEmpty(control.logs) },
      };

    const trigger = await this.observe(script, 'trigger');
    const { failure } = trigger;
    const stubs = [...new Map([...control.stubs, ...trigger.stubs].map((stub) => [stub.name, stub])).values()];
    const ending = (
      status: Outcome['status'],
      reason: string,
      error?: Outcome['error'],
    ): { outcome: Outcome; trigger: Observation } => ({
      outcome: { status, reason, error, stubs, logs: unlessEmpty(trigger.logs) },
      trigger,
    });
    const missed = whyLineMissed(`${file}:${line}`, trigger);
    const doubt =
      whyInconclusive('trigger', trigger) ?? (failure && missed) ?? (await this.decidedOnLoad(script, trigger));
    if (doubt) return ending('inconclusive', doubt);
    if (!failure)
      return ending('not_reproduced', `${missed ?? 'control and trigger both pass.'} This does not refute the claim.`);
    const own = failure.frames.filter((frame) => frame.file !== SCRIPT && failure.kind !== 'assertion');
    const message = describeFailure({ ...failure, frames: [] });
    return ending('reproduced', `control passes, and trigger runs ${file}:${line} and fails.`, {
      message,
      ...(own[0] ?? { file, line }),
    });
  }

  private async decidedOnLoad(script: string, trigger: Observation): Promise<string | undefined> {
    if (trigger.testedOnLoad.length === 0) return undefined;
    return whyDecidedOnLoad(trigger, await this.observe(script, 'trigger', { otherBranch: true }));
  }

  private async whyStillFailing(
    script: string,
    edited: readonly EditedFile[],
    excused?: string[],
  ): Promise<string | undefined> {
    const { file, text } = this.subject;
    const texts = new Map([[file, text], ...edited.map((each) => [each.file, each.after] as const)]);
    for (const part of ['trigger', 'control'] as const) {
      const problem = whyNotPassed(part, await this.observe(script, part, { texts, line: undefined }), excused);
      if (problem) return `With the edits: ${problem}`;
    }
    return undefined;
  }

  /** In the edited files and those that import them, since a callee's change can break its callers. */
  private async newFinding(edited: readonly EditedFile[]): Promise<string | undefined> {
    const { snapshot } = this.subject;
    const own = edited.map(({ file }) => file);
    const graph = await importGraphAround(snapshot, own, this.task);
    const importers = own.flatMap((file) => graph.importersOf(file).map(({ from }) => from));
    const shipped = importers.filter((file) => !snapshot.files.get(file)?.test).slice(0, MAX_IMPORTERS);
    const paths = [...new Set([...own, ...shipped])];
    const firmIn = async (version: Snapshot): Promise<(Finding & { file: string })[]> => {
      const results = await findingsOf(
        version,
        paths.flatMap((file) => version.files.get(file) ?? []),
        this.task,
      );
      return [...results].flatMap(([file, { findings }]) =>
        findings.filter((each) => each.actionable).map((each) => ({ ...each, file })),
      );
    };
    const fixed = snapshot.withTexts(new Map(edited.map(({ file, after }) => [file, after])));
    const [before, after] = [await firmIn(snapshot), await firmIn(fixed)];
    for (const { file } of edited) {
      const error = fixed.files.get(file)?.summary?.error;
      if (error) return `With the edits, ${file} has a syntax error on line ${error.line}: ${error.message}`;
    }
    // An edit on a finding's line changes its id, and one above it changes the line numbers in its reason.
    const wording = ({ file, reason }: Finding & { file: string }): string => `${file} ${reason.replace(/\d+/g, '')}`;
    const added = after.filter(({ id }) => !before.some((old) => old.id === id));
    const gone = before.filter(({ id }) => !after.some((now) => now.id === id)).map(wording);
    const found = added.find((finding) => !gone.includes(wording(finding)));
    return found && `The edits bring a new finding at ${found.file}:${found.line}: ${found.reason}`;
  }
}
