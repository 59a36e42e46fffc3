export const logsTools = [] as const;
