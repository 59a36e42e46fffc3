import { plain } from './terminal';

/** Markdown for a comment on a pull request. Text from a project or a model must pass through `code` or `prose`. */

/** A code span, in which nothing is markup, a link or a mention. */
export function code(text: string): string {
  const content = plain(text);
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest > 0 ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`;
}

/** Hosts link addresses, mentions, issues and emoji after Markdown is rendered, so no escape stops them. */
const LINKED_BY_HOST = /@|[#!]\d|:\/\/|www\.|:\w+:/i;

/** A sentence on one line. Its spans in backticks stay code, and all else is literal. */
export function prose(text: string): string {
  let afterCode = false;
  return plain(text).replace(/`([^`]+)`|[^\s`]+|[\s`]/g, (token, quoted?: string) => {
    // Two spans that touch would be read as one.
    const gap = afterCode ? ' ' : '';
    afterCode = quoted !== undefined || LINKED_BY_HOST.test(token);
    return afterCode ? gap + code(quoted ?? token) : token.replace(/[\\`*_[\]<>&|~#$]/g, '\\$&');
  });
}

const MAX_ITEMS = 10;

/** A bold heading over the first few items, which are Markdown already. Nothing if there are none. */
export function bullets(heading: string, items: readonly string[], omitted = 0, limit = MAX_ITEMS): string | false {
  const more = omitted + Math.max(0, items.length - limit);
  const rows = [...items.slice(0, limit), ...(more > 0 ? [`and ${more} more`] : [])];
  return rows.length > 0 && `**${heading}**\n\n${rows.map((row) => `- ${row}`).join('\n')}`;
}

const MAX_PLACES = 5;

/** The first few places, and the number of the rest. */
export function places(all: readonly { file: string; line: number }[], omitted = 0): string {
  const more = omitted + Math.max(0, all.length - MAX_PLACES);
  const shown = all.slice(0, MAX_PLACES).map(({ file, line }) => code(`${file}:${line}`));
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
