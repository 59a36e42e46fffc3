const net = require('node:net');
const readline = require('node:readline');
const vscode = require('vscode');

/** What tests share with this extension. `reply` is the model's next answer: text, `{ error }`, or a promise. */
const probe = { require, reply: '', requests: [] };

const MODEL = { id: 'test-model', name: 'Test Model', family: 'test', version: '1', capabilities: {} };

const testModel = {
  provideLanguageModelChatInformation: () => [{ ...MODEL, maxInputTokens: 200_000, maxOutputTokens: 8000 }],
  provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
  async provideLanguageModelChatResponse(_model, messages, _options, progress) {
    probe.requests.push(messages.map(({ content }) => content.map(({ value }) => value).join('')));
    const reply = await probe.reply;
    if (reply.error) throw new Error(reply.error);
    progress.report(new vscode.LanguageModelTextPart(reply));
  },
};

exports.activate = (context) => {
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
