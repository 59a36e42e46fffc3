import { track } from './activity';

/** Runs one job at a time. Requests that arrive while it runs make it run once more, however many they are. */
export class SingleJob {
  private running?: Promise<void>;
  private controller?: AbortController;
  private wanted = false;

  constructor(
    private readonly work: (signal: AbortSignal) => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Resolves, and never rejects, once a run that began after this call has ended. */
  request(): Promise<void> {
    this.wanted = true;
    return (this.running ??= track(this.drain()));
  }

  /** As `request`, but the result of the run under way is no longer wanted. */
  restart(): Promise<void> {
    this.controller?.abort();
    return this.request();
  }

  dispose(): void {
    this.wanted = false;
    this.controller?.abort();
  }

  private async drain(): Promise<void> {
    // Requests made in one turn share a run, and `running` is set before the work can ask for another.
    await Promise.resolve();
    while (this.wanted) {
      this.wanted = false;
      const { signal } = (this.controller = new AbortController());
      await this.work(signal).catch((error: unknown) => signal.aborted || this.onError(error));
    }
    this.running = undefined;
  }
}
