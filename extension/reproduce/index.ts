import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, plural, type Calls } from '../../engine';
import { notify, registerCommand, withProgress } from '../shell/commands';
import { refOf, type FindingRef } from '../shell/finding-list';
import { shortPlace } from '../shell/navigation';
import type { Row } from '../shell/row-tree';
import type { Reviewer } from '../shell/sending';
import type { Services } from '../shell/services';
import { setting } from '../shell/settings';
import { requireTrust, sourcePlace } from '../shell/targets';
import { applyFix, showFix } from './fix';
import type { Shown, State } from './result-text';
import { ResultView } from './result-view';

type Request = Calls['reproduce']['input'];
type Claim = Omit<FindingRef, 'id'> & { id?: string };

/** The finding that the command was given, else the one at the cursor, else what the user suspects there. */
async function claimOf({ findings }: Services, target?: FindingRef | Row | vscode.Uri): Promise<Claim | undefined> {
  const given = target instanceof vscode.Uri ? undefined : target && ('claim' in target ? target : target.finding);
  if (given) {
    const listed = findings.find(given);
    return listed ? refOf(listed) : given;
  }
  const { file } = sourcePlace(undefined);
  const line = (vscode.window.activeTextEditor?.selection.active.line ?? 0) + 1;
  const found = findings.inFile(file).find((finding) => finding.line === line && !finding.dismissed);
  if (found) return refOf(found);
  const claim = await vscode.window.showInputBox({
    title: 'Reproduce',
    prompt: `Line ${line} has no finding. How do you think it fails?`,
    placeHolder: 'An empty cart makes the total NaN',
  });
  return claim?.trim() ? { file, line, claim: claim.slice(0, 4000) } : undefined;
}

class Reproductions {
  constructor(
    private readonly services: Services,
    private readonly view: ResultView,
  ) {}

  /** Shows a saved result that still fits. Otherwise a model writes the script, once the user has agreed. */
  async start(claim: Claim, refresh = false): Promise<void> {
    const { engine, places, consent } = this.services;
    const follow = places.now();
    const saved = refresh ? undefined : await engine.call('savedReproduction', claim);
    if (saved) return this.open(saved, follow);
    const requestFor = ({ options }: Reviewer): Request => ({
      ...follow(claim),
      ...options,
      refresh,
      sendContext: setting('predict.sendContext'),
    });
    await consent.send({
      key: `reproduce ${claim.file}:${claim.line}`,
      action: `Reproduce ${shortPlace(claim)}`,
      what: `${path.basename(claim.file)}${setting('predict.sendContext') ? ', with its callers and related code,' : ''}`,
      async preview(reviewer) {
        const { text, masked, maxCalls } = await engine.call('reproductionPrompt', requestFor(reviewer));
        const notes = [
          'The script that it writes runs your code in a sandbox with no disk, network or processes. Later calls also get what the script did and printed.',
          ...(masked > 0 ? [`${plural(masked, 'secret')} will be masked.`] : []),
        ];
        return { name: `Prompt for ${path.basename(claim.file)}.txt`, text, calls: maxCalls, atMost: true, notes };
      },
      run: (reviewer) => this.run(requestFor(reviewer)),
    });
  }

  /** Runs the same script on the present code, and checks the fix again if it still applies. No model is asked. */
  async runAgain(applied = this.view.state.applied): Promise<void> {
    const earlier = this.view.state;
    const { claim, id, edits, result } = earlier;
    const request = { ...this.view.place, claim, id, script: result.script };
    const carryOver = (shown: Shown): State => {
      const passes = shown.result.status === 'not_reproduced';
      const now = passes ? { ...shown, edited: [], result: { ...shown.result, fix: undefined } } : shown;
      return { ...now, edits, applied: applied && passes, failsWhen: result.failsWhen ?? earlier.failsWhen };
    };
    try {
      await this.run({ ...request, edits }, carryOver);
    } catch (error) {
      if (!(error instanceof InputError) || error.problem.parameter !== 'edits') throw error;
      await this.run(request, carryOver);
    }
  }

  private async run(request: Request, toState = (shown: Shown): State => shown): Promise<void> {
    const { engine, places, unsaved, findings } = this.services;
    unsaved.flush();
    const follow = places.now();
    const shown = await withProgress(`Reproducing ${shortPlace(request)}`, (task) =>
      engine.call('reproduce', request, task),
    );
    if (shown.result.status === 'unavailable')
      return notify('warning', shown.result.reason, { 'Choose Provider': ['faultline.chooseProvider'] });
    await this.open(toState(shown), follow);
    await findings.refresh();
  }

  private async open(...shown: Parameters<ResultView['show']>): Promise<void> {
    await vscode.commands.executeCommand('faultline.closeFinding');
    await this.view.show(...shown);
  }
}

async function addAsTest({ engine }: Services, view: ResultView): Promise<void> {
  const { state } = view;
  const result = { ...state.result, failsWhen: state.result.failsWhen ?? state.failsWhen };
  const { file, text, todo, runner } = await engine.call('regressionTest', { ...state, result });
  const uri = vscode.Uri.file(file);
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(uri, { contents: Buffer.from(text) });
  if (!(await vscode.workspace.applyEdit(edit))) throw new InputError(`${path.basename(file)} could not be created.`);
  await vscode.window.showTextDocument(uri);
  const left = todo.length > 0 ? ` ${plural(todo.length, 'TODO')} at its top must be done first.` : '';
  notify(
    'information',
    `Wrote ${path.basename(file)} for ${runner}. Faultline has not run it. Read it first, since a test runs outside the sandbox.${left}`,
  );
}

export function registerReproduce(services: Services): void {
  const view = new ResultView(services);
  const reproductions = new Reproductions(services, view);
  const whenTrusted = <Args extends unknown[]>(name: string, handler: (...args: Args) => unknown): void =>
    registerCommand(services, name, (...args: Args) => (requireTrust('Reproducing'), handler(...args)));
  services.context.subscriptions.push(view);
  services.findings.confirmWith(() => services.engine.call('confirmedFindings', {}));
  whenTrusted('reproduce', async (target?: FindingRef | Row | vscode.Uri) => {
    const claim = await claimOf(services, target);
    if (claim) await reproductions.start(claim);
  });
  whenTrusted('reproduceAfresh', () =>
    reproductions.start({ ...view.place, claim: view.state.claim, id: view.state.id }, true),
  );
  whenTrusted('runAgain', () => reproductions.runAgain());
  whenTrusted('applyFix', async () => {
    await applyFix(view.state);
    await reproductions.runAgain(true);
  });
  registerCommand(services, 'showFix', () => showFix(services, view.state));
  registerCommand(services, 'addAsTest', () => addAsTest(services, view));
  registerCommand(services, 'closeReproduction', () => view.close());
}
