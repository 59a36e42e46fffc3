import { InputError } from '../../base/errors';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { functionRisk, signalsOf } from '../ranking';
import type { FileFunctions, Place, Subject } from './model';
import { neighbourhoodOf } from './neighbourhood';
import { mapScore, projectFiles, type ProjectQuestion } from './project-files';
import { UpdateLog } from './project-update';

const updateLog = (): UpdateLog => new UpdateLog();

/** What the risk map asks. Each answer is JSON text, which the extension host passes on without reading it. */
export const mapQueries = {
  async mapProject(
    { since, ...question }: ProjectQuestion & { since?: string },
    workspace: Workspace,
    task: Task,
  ): Promise<{ version: string; json?: string }> {
    const { summary, files } = await projectFiles(question, workspace, task);
    task.signal?.throwIfAborted();
    return workspace.services.get(updateLog).update(summary, files, since);
  },

  async mapFunctions({ root, path }: Place, workspace: Workspace, task: Task): Promise<string> {
    const snapshot = workspace.snapshot(root);
    const file = snapshot.files.get(path);
    if (file) await snapshot.load([file], ['functions'], task);
    const facts = file?.facts('functions');
    if (!facts) throw new InputError(`${path} ${file?.problemWith('functions') ?? 'could not be read'}.`);
    const functions = facts.map(({ name, line, startLine, endLine, metrics }) => ({
      name,
      line,
      startLine,
      endLine,
      lines: metrics.lines,
      density: mapScore(functionRisk(metrics).riskDensity),
      signals: signalsOf(metrics),
    }));
    return JSON.stringify({ root, path, functions } satisfies FileFunctions);
  },

  async mapNeighbourhood(subject: Subject, workspace: Workspace, task: Task): Promise<string> {
    return JSON.stringify(await neighbourhoodOf(workspace.snapshot(subject.root), subject, task));
  },
};
