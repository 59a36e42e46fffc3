import { analyzeFile } from './analyze-file';
import { changesTools } from './changes';
import { graphTools } from './graph';
import { logsTools } from './logs';
import { predictTools } from './predict';
import { scanProject } from './scan-project';
import { typesTools } from './types';

/** The tools that agents see, in the order they see them. */
export const TOOLS = [
  scanProject,
  analyzeFile,
  ...predictTools,
  ...changesTools,
  ...graphTools,
  ...logsTools,
  ...typesTools,
] as const;
