import { analyzeChanges } from './analyze-changes';

export const changesTools = [analyzeChanges] as const;
