import type { Calls, Engine, Progress } from '../../engine';
import type { FromPage, ToPage, Topic } from '../../webview/messages';
import { SingleJob } from '../shell/single-job';

type Watch = Extract<FromPage, { type: 'watchFunctions' | 'watchNeighbourhood' }>;
type Ask = (signal: AbortSignal) => Promise<string>;

export interface PageLink {
  post(message: ToPage): void;
  /** What the editor knows and the engine does not. */
  given(): Pick<Calls['mapProject']['input'], 'names' | 'found'>;
  /** Logs a failure, and gives it in words for the page. */
  report(error: unknown): string;
}

const describe = ({ message, done = 0, total }: Progress): string =>
  total ? `${message} (${Math.floor((100 * done) / total)}%)` : `${message}…`;

/** Asks the engine for what the page shows, and again whenever the project has changed. */
export class PageData {
  private readonly jobs = {
    project: this.job('project', (signal) => this.sendProject(signal)),
    functions: this.job('functions', (signal) => this.relay('functions', signal)),
    neighbourhood: this.job('neighbourhood', (signal) => this.relay('neighbourhood', signal)),
  };
  private questions: Partial<Record<Topic, Ask>> = {};
  /** An answer that has not changed is not sent again, so the page is not rebuilt under the pointer. */
  private answers: Partial<Record<Topic, string>> = {};
  /** Undefined until the page is ready. */
  private includeTests?: boolean;
  /** Of the project as the page has it. */
  private version?: string;
  /** After an edit the work is brief, and its progress would only flicker. */
  private showProgress = false;
  private diskChanged = true;

  constructor(
    private readonly engine: Pick<Engine, 'call'>,
    private readonly page: PageLink,
  ) {}

  /** For a page that holds nothing. */
  start(includeTests: boolean): void {
    this.dispose();
    this.questions = {};
    this.version = this.includeTests = undefined;
    this.watchProject(includeTests);
  }

  watchProject(includeTests: boolean): void {
    if (includeTests === this.includeTests) return;
    this.includeTests = includeTests;
    this.showProgress = this.diskChanged = true;
    void this.jobs.project.restart();
  }

  watch(request: Watch): void {
    if (request.type === 'watchFunctions') {
      const { file } = request;
      this.ask('functions', file && ((signal) => this.engine.call('mapFunctions', file, { signal })));
    } else {
      const { subject } = request;
      this.ask('neighbourhood', subject && ((signal) => this.engine.call('mapNeighbourhood', subject, { signal })));
    }
  }

  refresh({ diskChanged = true } = {}): void {
    this.diskChanged ||= diskChanged;
    for (const job of Object.values(this.jobs)) void job.request();
  }

  dispose(): void {
    for (const job of Object.values(this.jobs)) job.dispose();
  }

  private job(topic: Topic, work: (signal: AbortSignal) => Promise<void>): SingleJob {
    return new SingleJob(work, (error) => {
      // The page shows a failure until it gets data, so the next answer must not be "nothing changed".
      if (topic === 'project') this.version = undefined;
      delete this.answers[topic];
      this.page.post({ type: 'failed', topic, message: this.page.report(error) });
    });
  }

  private ask(topic: Topic, question: Ask | undefined): void {
    this.questions[topic] = question;
    delete this.answers[topic];
    void this.jobs[topic].restart();
  }

  private async relay(topic: Topic, signal: AbortSignal): Promise<void> {
    const json = await this.questions[topic]?.(signal);
    if (json === undefined || json === this.answers[topic]) return;
    this.answers[topic] = json;
    this.page.post({ type: 'data', topic, json });
  }

  private async sendProject(signal: AbortSignal): Promise<void> {
    const { includeTests, showProgress } = this;
    if (includeTests === undefined) return;
    const reuseListing = !this.diskChanged;
    this.showProgress = this.diskChanged = false;
    const show = (text: string): void => void (showProgress && this.page.post({ type: 'progress', text }));
    const task = { signal, onProgress: (progress: Progress) => show(describe(progress)) };
    try {
      // Structure is known sooner than history, so it is drawn first.
      for (const sketch of this.version === undefined ? [true, false] : [false]) {
        show(sketch ? 'Reading the project…' : 'Reading the history…');
        const { version, json } = await this.engine.call(
          'mapProject',
          { ...this.page.given(), includeTests, sketch, reuseListing, since: this.version },
          task,
        );
        this.version = version;
        if (json !== undefined) this.page.post({ type: 'data', topic: 'project', json });
      }
    } finally {
      show('');
    }
  }
}
