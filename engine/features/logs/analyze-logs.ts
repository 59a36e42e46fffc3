import { defineTool } from '../../toolkit/tool';
import { logInput, logOutput } from './schema';

export const analyzeLogs = defineTool({
  name: 'analyze_logs',
  title: 'Find the failures in a log',
  description:
    'Groups a log of any size or format into kinds of event, worst first, and ties stack frames to source lines, through source maps. ' +
    'Use it instead of reading a log, or to place a production trace. To find one known string or request id, text search is better.',
  input: logInput,
  output: logOutput,
  async run(input, workspace, task) {
    const { analyze } = await import('./reply');
    return (await analyze(input, workspace, task)).reply;
  },
});
