export const predictTools = [] as const;
