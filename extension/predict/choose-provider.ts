import * as vscode from 'vscode';
import { PROVIDERS, type Calls } from '../../engine';
import { explain, logError, notify, withProgress } from '../shell/commands';
import type { Services } from '../shell/services';
import { saveSetting, setting } from '../shell/settings';
import { capitalized, dotted, inertLabel, quoted } from '../shell/text';
import { editorModels, nameAmong } from './editor-model';
import { reviewerFor, type ProviderChoice } from './reviewer';

interface Item extends vscode.QuickPickItem {
  provider?: ProviderChoice;
  model?: string;
}

type Status = Calls['list_providers']['reply']['providers'][number];

const TRY: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon('play'),
  tooltip: 'Try a live call, with none of your code',
};

const ALWAYS_THERE: Item[] = [
  {
    provider: 'auto',
    label: 'Automatic',
    detail: "The first installed command line, else the editor's model, else the local detectors.",
  },
  { provider: 'local', label: 'Local detectors', detail: 'No model. Nothing leaves this machine.' },
];

const heading = (label: string): Item => ({ label, kind: vscode.QuickPickItemKind.Separator });

function signInState({ installed, signedIn, provisional }: Status): string {
  if (!installed) return 'not installed';
  if (signedIn === null) return 'sign-in unknown until a call';
  return signedIn ? (provisional ? 'has a credential, not yet tried' : 'signed in') : 'signed out';
}

const cliItem = (status: Status): Item => ({
  provider: status.id,
  label: PROVIDERS[status.id].label,
  description: inertLabel(dotted(signInState(status), status.version)),
  detail: status.hint && inertLabel(quoted(status.hint)),
  buttons: status.installed ? [TRY] : [],
});

const modelItem = (model: vscode.LanguageModelChat, all: vscode.LanguageModelChat[]): Item => ({
  provider: 'editor',
  model: nameAmong(all, model),
  label: inertLabel(model.name),
  description: inertLabel(model.vendor),
  buttons: [TRY],
});

/** A model's name means something to one provider only. */
const modelFor = ({ provider, model }: Item): string =>
  model ?? (provider === setting('provider') ? setting('model') : '');

function markCurrent(item: Item): Item {
  const isCurrent = item.provider === setting('provider') && modelFor(item) === setting('model');
  return isCurrent ? { ...item, description: dotted('current', item.description) } : item;
}

/** Makes one small model call, to show that the provider answers. */
export async function tryProvider(
  services: Services,
  provider = setting('provider'),
  model = setting('model'),
): Promise<void> {
  const { name, options } = await reviewerFor(services, provider, model.trim() || undefined);
  if (options.provider === 'local')
    return notify('information', 'The local detectors need no model, so there is no call to try.');
  const trial = await withProgress(`Trying ${name}`, (task) => services.engine.call('tryProvider', options, task));
  if (trial.ok) notify('information', `${capitalized(name)} answered${trial.model ? `, as ${trial.model}` : ''}.`);
  else notify('error', trial.error);
}

async function fill(services: Services, picker: vscode.QuickPick<Item>, signal: AbortSignal): Promise<void> {
  const [{ providers }, models] = await Promise.all([
    services.engine.call('list_providers', {}, { signal }),
    editorModels(),
  ]);
  const items = [
    heading('Command lines'),
    ...providers.map(cliItem),
    heading("The editor's models"),
    ...models.map((model) => modelItem(model, models)),
  ];
  picker.items = [...ALWAYS_THERE, ...items].map(markCurrent);
}

export async function chooseProvider(services: Services): Promise<void> {
  const picker = vscode.window.createQuickPick<Item>();
  const listing = new AbortController();
  Object.assign(picker, {
    title: 'Who Reviews, Explains and Reproduces',
    items: ALWAYS_THERE.map(markCurrent),
    busy: true,
  });
  fill(services, picker, listing.signal)
    .catch((error: unknown) => {
      logError(services, error);
      if (!listing.signal.aborted) notify('error', `The providers could not be listed: ${explain(error)}`);
    })
    .finally(() => (picker.busy = false));
  picker.onDidTriggerItemButton(({ item }) =>
    vscode.commands.executeCommand('faultline.tryProvider', item.provider, modelFor(item)),
  );
  const choice = await new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  listing.abort();
  picker.dispose();
  if (!choice?.provider) return;
  await saveSetting('model', modelFor(choice));
  await saveSetting('provider', choice.provider);
  if (choice.buttons?.length)
    notify('information', `Faultline now uses ${choice.label}.`, {
      'Try a Live Call': ['faultline.tryProvider'],
    });
  else if (choice.provider !== 'auto' && choice.provider !== 'local')
    notify('warning', `${choice.label} is not installed. ${choice.detail ?? ''}`);
}
