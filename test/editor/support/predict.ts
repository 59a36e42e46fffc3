import { writeFiles } from '../../support/project';
import { freshFolder } from './fixture';

export const QUOTE = 'return cart.owner.name;';
const REASON = '`cart.owner` is null for a guest, so reading `name` throws.';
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

/** Makes this the project's only source. Its text is new each time, since answers are saved by their prompt. */
export async function openCart(editor, reply: unknown, body = `  ${QUOTE}\n`) {
  const file = `${await freshFolder(editor)}/cart.js`;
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

/** A view that was hidden shows its old rows first, which are those of the test before. */
export async function showFindings(editor) {
  await editor.command('faultline.predictions.focus');
  await editor.idle();
  return editor.view('Findings');
}
