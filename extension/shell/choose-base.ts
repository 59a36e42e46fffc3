import * as vscode from 'vscode';
import { InputError } from '../../engine';
import { explain } from './commands';
import { rootName, type Services } from './services';
import { requireRoots, requireTrust } from './targets';
import { inertLabel, inertMessage } from './text';

const keyOf = (root: string): string => `base:${root}`;

/** What a folder's changes are measured against. */
export const baseOf = ({ context }: Services, root: string): string => context.workspaceState.get(keyOf(root), 'HEAD');

export async function chooseRoot(): Promise<string | undefined> {
  const roots = requireRoots();
  if (roots.length === 1) return roots[0];
  const items = roots.map((root) => ({ label: inertLabel(rootName(root)), description: inertLabel(root), root }));
  return (await vscode.window.showQuickPick(items, { title: 'Compare Which Folder' }))?.root;
}

/** Asks for a new base. False if the user chose none. */
export async function chooseBase(services: Services): Promise<boolean> {
  requireTrust('Reading changes from git');
  const directory = await chooseRoot();
  if (directory === undefined) return false;
  const { names, current, defaultBranch } = await services.engine.call('branches', { directory });
  const branches = [...new Set([defaultBranch ?? [], names].flat())].filter((name) => name !== current);
  const items: (vscode.QuickPickItem & { ref?: string })[] = [
    { label: 'HEAD', description: 'what is not committed yet', ref: 'HEAD' },
    ...branches.map((ref) => ({
      label: inertLabel(ref),
      description: ref === defaultBranch ? 'default branch' : '',
      ref,
    })),
    { label: 'A tag or commit…', alwaysShow: true },
  ];
  const placeHolder = 'A branch means the point where your work left it';
  const choice = await vscode.window.showQuickPick(items, { title: 'Compare Changes With', placeHolder });
  const check = (base: string): Promise<void> => services.engine.call('checkBase', { directory, base });
  const validateInput = (text: string): Promise<string | undefined> =>
    check(text.trim() || 'HEAD').then(
      () => undefined,
      (error: unknown) => inertMessage(error instanceof InputError ? error.problem.cause : explain(error)),
    );
  const input = { title: 'A Tag or Commit', placeHolder: 'v1.2.0', validateInput };
  const ref = choice && (choice.ref ?? (await vscode.window.showInputBox(input))?.trim());
  if (!ref) return false;
  await check(ref);
  await services.context.workspaceState.update(keyOf(directory), ref);
  return true;
}
