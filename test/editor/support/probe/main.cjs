const fs = require('node:fs');
const { createRequire } = require('node:module');
const net = require('node:net');
const path = require('node:path');
const readline = require('node:readline');
const vscode = require('vscode');

const product = vscode.extensions.getExtension('faultline.faultline');

/** What tests share with this extension. `reply` is the model's next answer: text, `{ error }`, or a promise. `firstReplies` come before it. */
const probe = {
  require,
  product,
  idle,
  intercept,
  hideModel,
  reply: '',
  requests: [],
  notifications: [],
  stopThinking: new Set(),
};

/** Each extension has a copy of the API, chosen by the path of the file that asks for it. */
const productApi = () => createRequire(path.join(product.extensionPath, product.packageJSON.main))('vscode');

/** The editor drops toasts that come in quick succession, so messages are noted as Faultline hands them over. */
function recordNotifications() {
  const { window } = productApi();
  for (const name of ['showInformationMessage', 'showWarningMessage', 'showErrorMessage']) {
    const show = window[name];
    window[name] = (message, ...rest) => {
      if (!rest[0]?.modal) probe.notifications.push(message);
      return show(message, ...rest);
    };
  }
}

/** Notes the argument of Faultline's next call of a command, which is then not run. */
function intercept(name) {
  const { commands } = productApi();
  const execute = commands.executeCommand;
  probe.intercepted = [];
  commands.executeCommand = async (id, ...args) => {
    if (id !== name) return execute(id, ...args);
    commands.executeCommand = execute;
    probe.intercepted.push(args[0]);
  };
}

/** Until the test ends, Faultline sees an editor that has no model. */
function hideModel() {
  const { lm } = productApi();
  const select = lm.selectChatModels;
  lm.selectChatModels = async () => [];
  probe.showModel = () => (lm.selectChatModels = select);
}

/** File events come in order: once a new file in .git, which Faultline ignores, is reported, so are all earlier changes. */
async function flushFileEvents({ uri }) {
  if (!fs.existsSync(path.join(uri.fsPath, '.git'))) return;
  const name = `probe-${crypto.randomUUID()}`;
  const touch = () => fs.writeFileSync(path.join(uri.fsPath, '.git', name), '');
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${name}`);
  // A window that has just opened is not watching yet, and never reports what was written before.
  const timer = setInterval(touch, 1000);
  await new Promise((resolve) => {
    watcher.onDidCreate(resolve);
    watcher.onDidChange(resolve);
    touch();
  });
  clearInterval(timer);
  watcher.dispose();
}

/** Waits until Faultline has heard of every change on disk, has no work pending, and the window asks it for no more. */
async function idle() {
  const hooks = await product.activate();
  await Promise.all((vscode.workspace.workspaceFolders ?? []).map(flushFileEvents));
  for (let before, work = await hooks.idle(); work !== before; work = await hooks.idle()) {
    before = work;
    // The window answers this after it has handled all that Faultline sent.
    await vscode.commands.executeCommand('setContext', 'probe.work', work);
  }
}

const MODEL = { id: 'test-model', name: 'Test Model', family: 'test', version: '1', capabilities: {} };

const testModel = {
  provideLanguageModelChatInformation: () => [{ ...MODEL, maxInputTokens: 200_000, maxOutputTokens: 8000 }],
  provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
  async provideLanguageModelChatResponse(_model, messages, _options, progress) {
    probe.requests.push(messages.map(({ content }) => content.map(({ value }) => value).join('')));
    const reply = await Promise.race([
      probe.firstReplies?.shift() ?? probe.reply,
      new Promise((_, reject) => probe.stopThinking.add(reject)),
    ]);
    if (reply.error) throw new Error(reply.error);
    progress.report(new vscode.LanguageModelTextPart(reply));
  },
};

exports.activate = (context) => {
  recordNotifications();
  const socket = net.connect(process.env.FAULTLINE_TEST_SOCKET).on('error', () => undefined);
  readline.createInterface({ input: socket }).on('line', async (line) => {
    const { id, source, argument } = JSON.parse(line);
    const send = (outcome) => socket.write(`${JSON.stringify({ id, ...outcome })}\n`);
    try {
      send({ value: await new Function(`return ${source}`)()(vscode, probe, argument) });
    } catch (error) {
      send({ error: error?.stack ?? String(error) });
    }
  });
  context.subscriptions.push(vscode.lm.registerLanguageModelChatProvider('faultline-tests', testModel), {
    dispose: () => socket.destroy(),
  });
};
