export const graphTools = [] as const;
