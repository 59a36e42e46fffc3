import path from 'node:path';
import { plural, PROVIDERS, type Calls } from '../../engine';
import { notify } from '../shell/commands';
import type { Reviewer } from '../shell/sending';
import { isLikely, refOf, type Failure, type ShownFinding } from '../shell/finding-list';
import type { Services } from '../shell/services';
import { capitalized, oneLine } from '../shell/text';

/** With an absolute `file`. */
export type Verdict = NonNullable<Calls['predict_failures']['reply']['results']>[number];

export interface Outcome {
  verdicts: Verdict[];
  failures: Failure[];
  cancelled: boolean;
}

type Offers = NonNullable<Parameters<typeof notify>[2]>;

const SHOW_ALL: Offers = { 'Show Findings': ['faultline.predictions.focus'] };
const CHOOSE: Offers = { 'Choose Provider': ['faultline.chooseProvider'] };
const OFFER_MODEL: Offers = { 'Choose a Model': ['faultline.chooseProvider'] };

const NO_MODEL = 'They know common mistakes only, and no model was asked.';

type Said = Pick<ShownFinding, 'line' | 'reason' | 'tier' | 'detector'> & { open: [string, unknown] };

/** What stands in a reviewed file: the likely failures, then what a model was unsure of. */
function openIn({ findings }: Services, verdict: Verdict): Said[] {
  const { file, viaProvider } = verdict;
  // What a review of the changes, or an explained failure, left in the file is not this verdict's.
  const own = viaProvider === 'local' ? [] : [verdict, ...(verdict.findings ?? [])].map(({ id }) => id);
  const listed = findings.inFile(file).filter(({ detector, ids }) => detector ?? ids.some((id) => own.includes(id)));
  if (listed.length > 0 || verdict.status === 'none') {
    return listed
      .filter(({ dismissed, stale, tier }) => !dismissed && stale !== 'line' && tier !== 'contradiction')
      .sort((a, b) => +isLikely(b) - +isLikely(a) || +!b.detector - +!a.detector || (b.score ?? 0) - (a.score ?? 0))
      .map((finding) => ({ ...finding, open: ['faultline.openFinding', refOf(finding)] }));
  }
  // The view does not list a file outside the workspace, or a closed test that only the detectors have read.
  return [verdict, ...(verdict.findings ?? [])].map(({ line, reason, actionable }) => ({
    line: line ?? 1,
    reason,
    tier: actionable ? 'failure' : 'lead',
    open: ['faultline.openPlace', { file, line: line ?? 1 }],
  }));
}

function reportOne(services: Services, verdict: Verdict): void {
  const { file, status, viaProvider, truncated } = verdict;
  const name = path.basename(file);
  const isLocal = viaProvider === 'local';
  const who = capitalized(PROVIDERS[viaProvider].label);
  const partly = truncated ? ` Not all of it was reviewed: ${truncated}` : '';
  const [first, ...others] = openIn(services, verdict);
  if (!first && status !== 'none')
    return notify('information', `${who} found only what you have dismissed in ${name}.${partly}`, {
      'Show Dismissed': ['faultline.showDismissed'],
    });
  if (!first && isLocal) return notify('information', `${who} found nothing in ${name}. ${NO_MODEL}`, OFFER_MODEL);
  if (!first) return notify('information', `${who} reported nothing in ${name}.${partly}`);
  const kind = first.tier === 'failure' ? 'Likely failure' : 'Possible failure';
  const more = others.length > 0 ? ` And ${others.length} more.` : '';
  const by = isLocal || !first.detector ? `By ${PROVIDERS[viaProvider].label}` : 'By the local detectors';
  const model = !isLocal && status === 'none' ? ` ${who} reported nothing else.` : '';
  notify(
    first.tier === 'failure' ? 'warning' : 'information',
    `${kind} in ${name}, line ${first.line}: ${oneLine(first.reason, 300)}${more}${partly} (${by}.${model})`,
    { 'Go to Line': first.open, ...SHOW_ALL },
  );
}

/** Says how a review went. `total` is how many files a batch held. */
export function report(services: Services, reviewer: Reviewer, outcome: Outcome, total?: number): void {
  const { verdicts, failures, cancelled } = outcome;
  const [failure] = failures;
  if (total === undefined) {
    if (failure) notify('error', `${path.basename(failure.file)} was not reviewed. ${failure.error}`, CHOOSE);
    else if (verdicts[0]) reportOne(services, verdicts[0]);
    return;
  }
  const open = verdicts.flatMap((verdict) => openIn(services, verdict));
  const likely = open.filter(({ tier }) => tier === 'failure').length;
  const reviewed = verdicts.length === total ? plural(total, 'file') : `${verdicts.length} of ${plural(total, 'file')}`;
  const summary = [
    cancelled && 'Cancelled.',
    `${reviewed} reviewed${verdicts.length > 0 ? `: ${plural(likely, 'likely failure')}, ${open.length - likely} possible` : ''}.`,
    !reviewer.destination && verdicts.length > 0 && `That was by the local detectors. ${NO_MODEL}`,
    failure && `${plural(failures.length, 'file')} could not be reviewed. ${failure.error}`,
  ];
  const offers = failure ? CHOOSE : reviewer.destination ? {} : OFFER_MODEL;
  notify(failure ? 'warning' : 'information', summary.filter(Boolean).join(' '), { ...SHOW_ALL, ...offers });
}
