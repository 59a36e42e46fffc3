import * as vscode from 'vscode';
import { plural, PROVIDERS } from '../../engine';
import { notify, registerCommand } from './commands';
import type { Gate, Preview, Reviewer, Sending } from './sending';
import { setContext, type Services } from './services';

const CONSENTS = 'consents';
const SEND = 'Send';
const PREVIEW = 'Show What Would Be Sent';
const STAY_LOCAL = 'Use Local Detectors';
const MAX_PREVIEWS = 20;

const costOf = ({ calls, atMost }: Preview): string => `${atMost ? 'at most ' : ''}${plural(calls, 'model call')}`;

/** The one gate before code goes to a model. */
export class Consent implements Gate {
  private readonly underWay = new Set<string>();
  /** What Send does in the tab of each preview, by its URI. */
  private readonly previews = new Map<string, () => Promise<void>>();

  constructor(
    private readonly services: Omit<Services, 'consent'>,
    private readonly chosen: () => Promise<Reviewer>,
  ) {
    registerCommand(services, 'sendPreview', (uri?: vscode.Uri) =>
      this.previews.get(String(uri ?? vscode.window.activeTextEditor?.document.uri))?.(),
    );
    registerCommand(services, 'forgetConsent', async () => {
      await services.context.globalState.update(CONSENTS, undefined);
      notify('information', 'Faultline will ask again before code goes to any model.');
    });
    services.context.subscriptions.push(vscode.window.onDidChangeActiveTextEditor(() => this.offerSend()));
  }

  send(sending: Sending): Promise<void> {
    return this.once(sending, async () => this.ask(sending, await this.chosen()));
  }

  async show(sending: Sending): Promise<void> {
    const reviewer = await this.chosen();
    await this.showPreview(sending, reviewer, await sending.preview(reviewer));
  }

  private async once({ key }: Sending, work: () => Promise<void>): Promise<void> {
    if (this.underWay.has(key)) return;
    this.underWay.add(key);
    await work().finally(() => this.underWay.delete(key));
  }

  private async ask(sending: Sending, reviewer: Reviewer, { anew = false } = {}): Promise<void> {
    const { globalState } = this.services.context;
    const { destination } = reviewer;
    const given = globalState.get<string[]>(CONSENTS, []);
    if (!destination || (sending.lasting && !anew && given.includes(destination.key))) return sending.run(reviewer);

    const preview = await sending.preview(reviewer);
    const detail = [
      anew && 'The code or the provider has changed since the preview.',
      `${sending.what} goes to ${destination.description}. The calls count against your own plan.`,
      ...(preview.notes ?? []),
      sending.lasting && 'After Send, single files go to this destination without this question.',
    ];
    const choice = await vscode.window.showInformationMessage(
      `${sending.action} with ${reviewer.name}, in ${costOf(preview)}?`,
      { modal: true, detail: detail.filter(Boolean).join('\n\n') },
      ...[SEND, PREVIEW, ...(sending.worksLocally ? [STAY_LOCAL] : [])],
    );
    if (choice === PREVIEW) return this.showPreview(sending, reviewer, preview);
    if (choice === STAY_LOCAL) return sending.run({ name: PROVIDERS.local.label, options: { provider: 'local' } });
    if (choice !== SEND) return;
    if (sending.lasting) await globalState.update(CONSENTS, [...new Set([...given, destination.key])]);
    await sending.run(reviewer);
  }

  private async showPreview(sending: Sending, shownFor: Reviewer, shown: Preview): Promise<void> {
    const uri = this.services.texts.uriOf(shown.name, shown.text);
    const send = async (): Promise<void> => {
      const reviewer = await this.chosen();
      const same = reviewer.destination?.key === shownFor.destination?.key;
      if (same && (await sending.preview(reviewer)).text === shown.text) return sending.run(reviewer);
      return this.ask(sending, reviewer, { anew: true });
    };
    this.previews.delete(String(uri));
    if (shownFor.destination) this.previews.set(String(uri), () => this.once(sending, send));
    for (const old of [...this.previews.keys()].slice(0, -MAX_PREVIEWS)) this.previews.delete(old);
    await vscode.window.showTextDocument(uri);
    await this.offerSend();
    if (!shownFor.destination) return;
    const message = `Nothing was sent. Send, here or above the prompt, gives it to ${shownFor.name} in ${costOf(shown)}.`;
    notify('information', message, { [SEND]: ['faultline.sendPreview', uri] });
  }

  private offerSend(): Promise<void> {
    return setContext('canSend', this.previews.has(String(vscode.window.activeTextEditor?.document.uri)));
  }
}
