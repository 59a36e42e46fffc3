import type { Calls } from '../../engine';

/** Who will be asked, with the settings applied. */
export interface Reviewer {
  name: string;
  /** What goes into a request. No provider means the detectors, for want of a model. */
  options: Pick<Calls['predict_failures']['input'], 'provider' | 'model'>;
  /** Undefined when no code leaves the machine. Consent is remembered under `key`. */
  destination?: { key: string; description: string };
}

export interface Preview {
  /** The title of the tab that shows it. */
  name: string;
  /** All that the first calls would send. */
  text: string;
  calls: number;
  /** `calls` is a limit, and later calls depend on the answers. */
  atMost?: boolean;
  /** More for the dialog, a sentence each. */
  notes?: string[];
}

/** Work that may send code to a model. */
export interface Sending {
  /** While one with this key is under way, another is ignored, so that a double click pays once. */
  key: string;
  /** Starts the dialog's question: "Review 4 changed files". */
  action: string;
  /** What is sent, as the subject of "… goes to": "The diff, with related code,". */
  what: string;
  /** Sends nothing. */
  preview(reviewer: Reviewer): Promise<Preview>;
  /** Also runs, unasked, with a reviewer that has no destination. */
  run(reviewer: Reviewer): Promise<void>;
  /** Send is remembered for the destination, as the dialog then says. Otherwise the user is asked each time. */
  lasting?: boolean;
  /** The work makes sense with the local detectors alone, so the dialog offers them. */
  worksLocally?: boolean;
}

export interface Gate {
  /** Says what would go where and in how many calls, and runs the work if the user agrees. */
  send(sending: Sending): Promise<void>;
  /** Opens what would be sent, with a button that sends it. */
  show(sending: Sending): Promise<void>;
}
