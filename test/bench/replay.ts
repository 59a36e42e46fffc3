// A model that is a folder, so that any model can answer a benchmark without our calling a service.
import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../engine/base/storage';
import type { AskEditorModel } from '../../engine/store/workspace';

/**
 * Stands in as the provider `editor`. It gives NAME.answer.txt where that exists, and else writes NAME.prompt.txt and
 * fails. NAME is a digest of the prompt, so it tells whoever answers nothing about the case.
 */
export function replayModel(folder: string) {
  fs.mkdirSync(folder, { recursive: true });
  const model = {
    /** The length of every prompt asked, answered or not. */
    asked: [] as number[],
    waiting: new Set<string>(),
    ask: (async ({ system, prompt }) => {
      const text = `${system}\n\n${prompt}\n`;
      const name = path.join(folder, digest(text).slice(0, 12));
      model.asked.push(text.length);
      if (fs.existsSync(`${name}.answer.txt`))
        return { text: fs.readFileSync(`${name}.answer.txt`, 'utf8'), model: 'replay' };
      fs.writeFileSync(`${name}.prompt.txt`, text);
      model.waiting.add(name);
      throw new Error('This prompt has no answer yet.');
    }) as AskEditorModel,
  };
  return model;
}
