import { lineAt } from '../../syntax/lines';
import { ACTIONABLE_SCORE, type Pattern, type Tier } from '../findings';
import { rounded } from '../ranking';
import type { Claim } from './answer';
import { isChanged, removalsToSend } from './change';
import type { Row } from './context/listing';
import type { Material } from './context/material';

/** A model's finding after its quote was compared with the file. */
export interface Prediction {
  /** Given when the verdict is concluded. Verdicts of release 0.1 have neither. */
  id?: string;
  tier?: Tier;
  pattern: Pattern;
  score: number;
  /** Null when the model cited no line that it was shown. */
  line: number | null;
  reason: string;
  actionable: boolean;
  /** With a base: it lies in changed code. */
  introduced?: boolean;
  /** The user has dismissed it in the editor. */
  dismissed?: true;
}

const BELOW_GATE = rounded(ACTIONABLE_SCORE - 0.01);

/** What becomes of a finding whose quote cannot be found. */
export const UNVERIFIED = {
  score: BELOW_GATE,
  reason: 'Unverified: the quoted line is nowhere in the code that was sent.',
};

/** A scrap such as `}` or `i++` stands on too many lines to show that the model read any of them. */
const MIN_FRAGMENT_LENGTH = 6;

const ROW_MARKS = /^\s*(?:\+?\d+|-)\|/gm;

/** Without the spacing and the escapes, neither of which a model copies reliably. */
function essence(text: string): string {
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\s+/g, '');
}

/** The line on which a quote stands: the cited one if it does, else the nearest. A quote may span lines. */
export function quoteFinder(rows: readonly Row[]): (quote: string, cited: number) => number | undefined {
  const texts = rows.map(({ text }) => essence(text));
  const starts = [0];
  for (const text of texts) starts.push((starts.at(-1) ?? 0) + text.length);
  const joined = texts.join('');
  const find = (quote: string, cited: number): number | undefined => {
    let best: { line: number; cost: number } | undefined;
    for (let at = quote ? joined.indexOf(quote) : -1; at >= 0; at = joined.indexOf(quote, at + 1)) {
      const first = lineAt(starts, at) - 1;
      const line = rows[first]?.line ?? 0;
      const lastLine = rows[lineAt(starts, at + quote.length - 1) - 1]?.line ?? line;
      const whole = texts[first] === quote;
      if (quote.length < MIN_FRAGMENT_LENGTH && !(whole && (line === cited || /\w/.test(quote)))) continue;
      if (line <= cited && cited <= lastLine) return cited;
      // A line that is the quote beats one that merely holds it, such as a comment.
      const cost = Math.abs(line - cited) + (whole ? 0 : Number.MAX_SAFE_INTEGER / 2);
      if (!best || cost < best.cost) best = { line, cost };
    }
    return best?.line;
  };
  // Some models copy a row's number with its text.
  return (quote, cited) => find(essence(quote), cited) ?? find(essence(quote.replace(ROW_MARKS, '')), cited);
}

/** Corrects each claim's line by its quote, and keeps one that cannot be placed below the gate. Strongest first. */
export function checkClaims(claims: readonly Claim[], { lines, slice, context, change }: Material): Prediction[] {
  const sent = [...slice.sent].sort((a, b) => a - b);
  const inFile = quoteFinder(sent.map((line) => ({ line, text: lines[line - 1] ?? '' })));
  const inRemoved = quoteFinder(
    (change ? removalsToSend(change).removals : []).flatMap(({ before, lines: gone }) =>
      gone.map((text) => ({ line: Math.min(before, lines.length), text })),
    ),
  );
  const doubt = (quote: string): string => {
    const other = [...context.definitions, ...context.callSites].find(
      ({ listing }) => quote.length >= MIN_FRAGMENT_LENGTH && essence(listing).includes(quote),
    );
    return other ? `Unverified: the quoted line is in ${other.file}, not in this file.` : UNVERIFIED.reason;
  };

  const predictions = claims.map(({ pattern, score, line: claimed, quote, reason }): Prediction => {
    const cited = Math.round(claimed ?? 0);
    const found = inFile(quote, cited) ?? inRemoved(quote, cited);
    const line = found ?? (slice.sent.has(cited) ? cited : null);
    const actionable = found !== undefined && score >= ACTIONABLE_SCORE;
    return {
      pattern,
      score: actionable ? rounded(score) : Math.min(rounded(score), BELOW_GATE),
      line,
      reason: found === undefined ? `${reason} (${doubt(essence(quote.replace(ROW_MARKS, '')))})` : reason,
      actionable,
      introduced: change && line !== null && isChanged(change, line),
    };
  });
  return predictions
    .sort((a, b) => b.score - a.score)
    .filter(
      ({ line, pattern }, i, all) =>
        line === null || all.findIndex((other) => other.line === line && other.pattern === pattern) === i,
    );
}
