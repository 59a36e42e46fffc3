export const changesTools = [] as const;
