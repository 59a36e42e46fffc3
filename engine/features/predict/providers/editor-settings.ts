import { z } from 'zod';
import { PROVIDER_IDS } from '.';
import { readJson } from './cli-output';

const settingsShape = z.object({
  provider: z.enum(['auto', ...PROVIDER_IDS]),
  model: z.string(),
  sendContext: z.boolean(),
});

export type EditorSettings = z.infer<typeof settingsShape>;

const UNBOUND: EditorSettings = { provider: 'auto', model: '', sendContext: true };

/**
 * The user's settings as they are now, for a server that the editor set up. The editor keeps them in a file, because
 * a server outlives a change. Undefined if that file cannot be read: then no model may be asked.
 */
export function editorSettings(): EditorSettings | undefined {
  const file = process.env.FAULTLINE_EDITOR_SETTINGS;
  return file ? readJson(file, settingsShape) : UNBOUND;
}
