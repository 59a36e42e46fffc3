import { parentPort, workerData } from 'node:worker_threads';
import { announceReady } from '../../base/supervised-worker';
import { writeTest } from '../../features/reproduce/regression/write-test';
import { Compiler } from '../../features/reproduce/sandbox/compile';
import { execute } from '../../features/reproduce/sandbox/execution';
import { ModuleFiles } from '../../features/reproduce/sandbox/module-files';
import type { Job, ProjectListing, WorkerMessage } from '../../features/reproduce/sandbox/protocol';

const send = (message: WorkerMessage): void => parentPort?.postMessage(message);

const files = new ModuleFiles(workerData as ProjectListing);
const project = { files, compiler: new Compiler(files.root), onModule: () => send('alive') };

parentPort?.on('message', (job: Job) => {
  if ('part' in job) void execute(project, job).then(send);
  else send(writeTest(job, files));
});
announceReady();
