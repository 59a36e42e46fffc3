export interface Prompt {
  system: string;
  prompt: string;
}

/** Both parts as one text, for a reader or a provider that has no place for a system prompt. */
export const wholePrompt = ({ system, prompt }: Prompt): string => `${system}\n\n${prompt}`;
