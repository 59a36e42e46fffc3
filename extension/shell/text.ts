// File names, source, logs and model replies are someone else's text. Each place that shows text has its own markup.

/** For notifications, progress and a view's message, where `[label](command:…)` would be a link. */
export const inertMessage = (text: string): string => text.replaceAll('](', ']\u200b(');

/** For quick picks, CodeLens and the status bar, where `$(name)` would be an icon. */
export const inertLabel = (text: string): string => text.replaceAll('$(', '$\u200b(');

/** For hovers. `MarkdownString.appendText` would turn every space into one that does not wrap. */
export const inertMarkdown = (text: string): string => oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');

export function oneLine(text: string, maxLength = 500): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

type Part = string | false | undefined;

/** A row's description. */
export const dotted = (...parts: Part[]): string => parts.filter(Boolean).join(' · ');

/** A tooltip. */
export const lines = (...parts: Part[]): string => parts.filter(Boolean).join('\n');
