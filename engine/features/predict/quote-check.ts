import { lineAt } from '../../syntax/lines';
import { ACTIONABLE_SCORE, type Pattern } from '../findings';
import { rounded } from '../ranking';
import type { Claim } from './answer';
import { isChanged, removalsToSend } from './change';
import type { Material } from './context/material';

/** A model's finding after its quote was compared with the file. */
export interface Prediction {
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

/** A scrap such as `}` or `i++` stands on too many lines to show that the model read any of them. */
const MIN_FRAGMENT_LENGTH = 6;

/** Without the spacing and the escapes, neither of which a model copies reliably. */
function essence(text: string): string {
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\s+/g, '');
}

/** The line on which a quote stands: the cited one if it does, else the nearest. A quote may span lines. */
function finder(rows: { line: number; text: string }[]): (quote: string, cited: number) => number | undefined {
  const texts = rows.map(({ text }) => essence(text));
  const starts = [0];
  for (const text of texts) starts.push((starts.at(-1) ?? 0) + text.length);
  const joined = texts.join('');
  return (quote, cited) => {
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
}

/** Corrects each claim's line by its quote, and keeps one that cannot be placed below the gate. Strongest first. */
export function checkClaims(claims: readonly Claim[], { lines, slice, context, change }: Material): Prediction[] {
  const sent = [...slice.sent].sort((a, b) => a - b);
  const inFile = finder(sent.map((line) => ({ line, text: lines[line - 1] ?? '' })));
  const inRemoved = finder(
    (change ? removalsToSend(change).removals : []).flatMap(({ before, lines: gone }) =>
      gone.map((text) => ({ line: Math.min(before, lines.length), text })),
    ),
  );
  const doubt = (quote: string): string => {
    const other = [...context.definitions, ...context.callSites].find(
      ({ listing }) => quote.length >= MIN_FRAGMENT_LENGTH && essence(listing).includes(quote),
    );
    return other
      ? `Unverified: the quoted line is in ${other.file}, not in this file.`
      : 'Unverified: the quoted line is nowhere in the code that was sent.';
  };

  const predictions = claims.map(({ pattern, score, line: claimed, quote, reason }): Prediction => {
    const cited = Math.round(claimed ?? 0);
    const spellings = [essence(quote), essence(quote.replace(/^\s*(?:\d+|-)\|/gm, ''))];
    const [found] = [inFile, inRemoved].flatMap((find) => spellings.flatMap((text) => find(text, cited) ?? []));
    const line = found ?? (slice.sent.has(cited) ? cited : null);
    const actionable = found !== undefined && score >= ACTIONABLE_SCORE;
    return {
      pattern,
      score: actionable ? rounded(score) : Math.min(rounded(score), BELOW_GATE),
      line,
      reason: found === undefined ? `${reason} (${doubt(spellings[1] ?? '')})` : reason,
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
