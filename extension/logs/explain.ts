import path from 'node:path';
import { plural, type Calls } from '../../engine';
import { notify, withProgress } from '../shell/commands';
import type { Sending } from '../shell/sending';
import type { Services } from '../shell/services';
import { setting } from '../shell/settings';
import { oneLine } from '../shell/text';

export type ChosenEvent = Pick<Calls['explainFailure']['input'], 'logFile' | 'text' | 'directory' | 'commit' | 'event'>;

const CHOOSE: Parameters<typeof notify>[2] = { 'Choose a Model': ['faultline.chooseProvider'] };

/** Asking a model for the cause of one event. */
export function explanation({ engine, findings }: Services, chosen: ChosenEvent): Sending {
  const context = setting('predict.sendContext') ? 'its frames' : "its innermost frame's file";
  return {
    key: `explain ${chosen.logFile}:${chosen.event}`,
    action: 'Explain this failure',
    what: `This one event's message and stack, with the code of ${context},`,
    async preview({ options }) {
      const { text, masked, saved } = await withProgress('Preparing the prompt', (task) =>
        engine.call('previewExplanation', { ...chosen, ...options }, task),
      );
      const notes = masked > 0 ? [`${plural(masked, 'secret')} in it will be masked.`] : [];
      return { name: 'Prompt for the failure.txt', text, calls: saved ? 0 : 1, notes };
    },
    async run({ name, options, destination }) {
      if (!destination) return notify('information', 'Explaining a failure takes a model, and none is in use.', CHOOSE);
      const reply = await withProgress(`Explaining the failure with ${name}`, (task) =>
        engine.call('explainFailure', { ...chosen, ...options }, task),
      );
      await findings.refresh();
      const [first] = reply.findings;
      if (reply.error !== undefined) return notify('error', `The failure was not explained. ${reply.error}`, CHOOSE);
      if (!first)
        return notify('information', `${name} found no cause in the code. ${oneLine(reply.summary ?? '', 300)}`.trim());
      const file = path.resolve(reply.root, first.file);
      const place = `${path.basename(file)}, line ${first.line}`;
      notify(
        'information',
        `${first.actionable ? 'Likely' : 'Possible'} cause in ${place}: ${oneLine(first.reason, 300)}`,
        {
          'Go to Line': ['faultline.openFinding', { id: first.id, file }],
          'Show Findings': ['faultline.predictions.focus'],
        },
      );
    },
  };
}
