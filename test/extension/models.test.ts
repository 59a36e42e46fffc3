import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { failureFrom } from '../../engine/features/predict/failure';
import { registerMcpServer } from '../../extension/mcp';
import { askEditorModel, editorModels, findEditorModel, nameAmong } from '../../extension/predict/editor-model';
import { settingsVariable } from '../../extension/shell/shared-settings';
import { makeProject } from '../support/project';

const editor = vi.hoisted(() => ({ models: [], settings: {}, listeners: [] }));

// An editor with no API for MCP servers.
vi.mock('vscode', () => ({
  lm: { selectChatModels: async () => editor.models },
  workspace: {
    getConfiguration: () => ({
      get: (key) => editor.settings[key],
      inspect: (key) => ({ defaultValue: editor.settings[key] }),
    }),
    onDidChangeConfiguration: (listener) => editor.listeners.push(listener),
    onDidChangeWorkspaceFolders() {},
    onDidGrantWorkspaceTrust() {},
  },
  EventEmitter: class {},
  CancellationTokenSource: class {
    dispose() {}
  },
  LanguageModelChatMessage: { User: (text) => text },
  LanguageModelError: class extends Error {
    code = 'NoPermissions';
  },
}));

test("Copilot's model is the default, a twin for sessions is hidden, and each other twin can be named", async () => {
  editor.models = ['copilotcli/a', 'own/a', 'own/b', 'copilot/a', 'copilotcli/b'].map((name) => {
    const [vendor, id] = name.split('/');
    return { vendor, id };
  });
  const models = await editorModels();
  const names = models.map((model) => nameAmong(models, model));
  expect(names).toEqual(['copilot/a', 'own/a', 'b']);
  expect(await Promise.all(names.map(findEditorModel))).toEqual(models);
  for (const name of [undefined, 'a']) expect((await findEditorModel(name)).vendor).toBe('copilot');
});

test('a refused permission ends the batch, so the user is not asked again for each file', async () => {
  const { LanguageModelError } = await import('vscode');
  editor.models = [
    { vendor: 'own', id: 'a', name: 'A', sendRequest: () => Promise.reject(new LanguageModelError('No.')) },
  ];
  const failure = await askEditorModel({ system: '', prompt: '' }).catch(({ message }) => failureFrom(message));
  expect(failure).toMatchObject({ kind: 'not_allowed', endsBatch: true });
});

test("an editor that takes no MCP server still starts, and keeps agents' servers told of the settings", () => {
  const context: any = { subscriptions: [], globalStorageUri: { fsPath: makeProject() } };
  const shared = () => JSON.parse(fs.readFileSync(settingsVariable(context).FAULTLINE_EDITOR_SETTINGS, 'utf8'));
  const warn = vi.fn();
  editor.settings = { provider: 'auto', model: '', 'predict.sendContext': true };
  registerMcpServer({ context, log: { warn } } as any);
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/Connect an Agent/));
  expect(shared()).toEqual({ provider: 'auto', model: '', sendContext: true });
  editor.settings = { provider: 'local', model: '', 'predict.sendContext': false };
  for (const listener of editor.listeners) listener({ affectsConfiguration: () => true });
  expect(shared()).toEqual({ provider: 'local', model: '', sendContext: false });
});
