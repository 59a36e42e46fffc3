import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/project';

export const QUOTE = 'return cart.owner.name;';
export const REASON = '`cart.owner` is null for a guest, so reading `name` throws.';
export const SHOWN_REASON = '‘cart.owner’ is null for a guest, so reading ‘name’ throws.';

export const claim = (fields = {}) => ({
  pattern: 'null_reference',
  line: 2,
  quote: QUOTE,
  reason: REASON,
  score: 0.9,
  ...fields,
});
export const answer = (...findings: object[]) => JSON.stringify({ findings, checked: ['null_reference'] });

export const setReply = (editor, reply: unknown) => editor.run((_, probe, next) => void (probe.reply = next), reply);
export const requests = (editor) => editor.run((_, probe) => probe.requests);

/** Makes this the project's only source. Verdicts and dismissals outlast a test, so its path and text are new each time. */
export async function openCart(editor, reply: unknown, body = `  ${QUOTE}\n`) {
  const file = `${randomUUID().slice(0, 8)}/till/cart.js`;
  fs.rmSync(path.join(editor.root, 'src'), { recursive: true });
  writeFiles(editor.root, { [file]: `export function greet(cart) {\n${body}}\n// ${file}\n` });
  await editor.set('faultline.provider', 'editor');
  await setReply(editor, reply);
  await editor.open(file);
  await editor.idle();
  return file;
}

export async function predict(editor) {
  await editor.start('faultline.predictFailures');
  return editor.answer('Send');
}

export async function showFindings(editor) {
  await editor.command('faultline.predictions.focus');
  return editor.view('Findings');
}
