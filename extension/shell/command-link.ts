import { inertMarkdown } from './text';

/** A Markdown link that runs a command. The `MarkdownString` must name it in `enabledCommands`. */
export function commandLink(label: string, command: string, ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args)).replace(
    /[()]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `[${inertMarkdown(label)}](command:${command}?${query})`;
}
