import { plural } from '../../base/plural';
import { defineCommand, EXIT, formatMode } from '../../toolkit/command';
import { bullets, code, prose } from '../../toolkit/markdown';
import { color, plain, sections, warningLines } from '../../toolkit/terminal';
import { toSarif } from '../check';
import { findingsMarkdown, renderFindings } from '../findings';
import { previewReview } from './preview';
import type { Review } from './reply';
import { reviewChanges } from './review-changes';

/** A gate whose model failed must not pass. */
const exitCode = ({ status, error }: Review): number =>
  status === 'actionable' ? EXIT.found : error === undefined ? EXIT.done : EXIT.failed;

function summary({ status, findings, reviewed, base, viaProvider, calls, cached, maskedSecrets }: Review): string {
  if (status === 'unavailable') return 'The change was not reviewed. This is not a clean result.';
  const count = findings.length === 0 ? 'Nothing was found' : plural(findings.length, 'finding');
  const by =
    viaProvider === 'local'
      ? 'the detectors alone'
      : `${viaProvider}, ${cached ? 'from saved answers' : `in ${plural(calls, 'call')}`}`;
  return [
    `${count} in ${plural(reviewed.length, 'file')} changed since ${base}, reviewed by ${by}.`,
    status === 'partial' && 'Some of the change was not reviewed, so this is not a clean result.',
    maskedSecrets && `${plural(maskedSecrets, 'secret')} masked.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const render = (review: Review): string =>
  sections(
    ...renderFindings(review.findings),
    review.preexisting.length > 0 && color.bold('Not caused by this change:'),
    ...renderFindings(review.preexisting),
    review.notReviewed.length > 0 &&
      [
        color.yellow('Not reviewed:'),
        ...review.notReviewed.map(({ file, reason }) => plain(`  ${file} ${reason}`)),
      ].join('\n'),
    [
      plain(summary(review)),
      warningLines(review.warnings),
      review.error && `${color.red('Error:')} ${plain(review.error)}`,
    ]
      .filter(Boolean)
      .join('\n'),
  );

const markdown = (review: Review): string =>
  sections(
    '### Faultline review',
    review.error && `**Error:** ${prose(review.error)}`,
    prose(summary(review)),
    findingsMarkdown(review.findings),
    review.preexisting.length > 0 &&
      `Not shown: ${plural(review.preexisting.length, 'finding')} that this change did not cause.`,
    bullets(
      'Not reviewed',
      review.notReviewed.map(({ file, reason }) => `${code(file)} ${prose(reason)}`),
    ),
    bullets('Warnings', (review.warnings ?? []).map(prose)),
  );

export const reviewCommand = defineCommand({
  name: 'review',
  summary: 'Have a model review a whole change; exit with 1 if it finds a defect',
  tool: reviewChanges,
  argument: { syntax: '[DIR]', parameter: 'directory' },
  examples: ['review', 'review --base main --markdown', 'review --base HEAD~1 --print-prompt'],
  render,
  exitCode,
  modes: [
    {
      flag: '--print-prompt',
      description: 'Print the first round, and send nothing.',
      async run(input, workspace, task) {
        const { prompts, nothing = '' } = await previewReview(input, workspace, task);
        if (prompts.length === 0) return { text: plain(`Nothing would be sent. ${nothing}`.trim()) };
        // A prompt has its control characters spelled out already, so it is safe to print as it is.
        const heading = (index: number): string =>
          prompts.length > 1 ? `===== Part ${index + 1} of ${prompts.length} =====\n` : '';
        return { text: prompts.map((text, index) => heading(index) + text).join('\n\n') };
      },
    },
    formatMode(reviewChanges, '--sarif', 'Print SARIF 2.1.0, for code scanning.', (review) => ({
      text: JSON.stringify(toSarif({ ...review, notChecked: review.notReviewed }), undefined, 2),
      exitCode: exitCode(review),
    })),
    formatMode(reviewChanges, '--markdown', 'Print a short comment for a pull request.', (review) => ({
      text: markdown(review),
      exitCode: exitCode(review),
    })),
  ],
});
