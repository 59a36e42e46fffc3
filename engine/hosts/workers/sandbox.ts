import { parentPort, workerData } from 'node:worker_threads';
import { announceReady } from '../../base/supervised-worker';
import { Compiler } from '../../features/reproduce/sandbox/compile';
import { execute } from '../../features/reproduce/sandbox/execution';
import { ModuleFiles } from '../../features/reproduce/sandbox/module-files';
import type { ProjectListing, Run, WorkerMessage } from '../../features/reproduce/sandbox/protocol';

const send = (message: WorkerMessage): void => parentPort?.postMessage(message);

const files = new ModuleFiles(workerData as ProjectListing);
const project = { files, compiler: new Compiler(files.root), onModule: () => send('alive') };

parentPort?.on('message', (run: Run) => void execute(project, run).then(send));
announceReady();
