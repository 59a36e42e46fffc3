export const typesTools = [] as const;
