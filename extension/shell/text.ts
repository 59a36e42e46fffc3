// File names, source, logs and model replies are someone else's text. Each place that shows text has its own markup.

/** The engine and the models put code in backticks, which only Markdown shows as such. */
export const quoted = (text: string): string => text.replace(/`([^`\n]+)`/g, '‘$1’');

/** For notifications, progress and a view's message, where `[label](command:…)` would be a link. */
export const inertMessage = (text: string): string => quoted(text).replaceAll('](', ']\u200b(');

/** For quick picks, CodeLens and the status bar, where `$(name)` would be an icon. */
export const inertLabel = (text: string): string => text.replaceAll('$(', '$\u200b(');

/** For hovers. `MarkdownString.appendText` would turn every space into one that does not wrap. */
export const inertMarkdown = (text: string): string => oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');

/** As `inertMarkdown`, with what stands in backticks as code, and nothing cut. */
export const proseMarkdown = (text: string): string =>
  oneLine(text, Infinity)
    .split(/(`[^`]+`)(?!`)/)
    .map((part, i) => (i % 2 === 1 ? part : part.replace(/[!-/:-@[-`{-~]/g, '\\$&')))
    .join('');

/** For the chat's input, where `#name`, `@name` and `/name` would call a tool, a participant or a command. */
export const inertChat = (text: string): string => text.replace(/(?<=^|\s)[#@/]/g, '$&\u200b');

export function oneLine(text: string, maxLength = 500): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

export const shownName = (name: string): string =>
  name === '<module>' ? 'top level' : name === 'default' ? 'default export' : name;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

type Part = string | false | undefined;

/** A row's description. */
export const dotted = (...parts: Part[]): string => parts.filter(Boolean).join(' · ');

/** A tooltip. */
export const lines = (...parts: Part[]): string => parts.filter(Boolean).join('\n');
