import type { Sandbox } from '../process/sandbox';
import type { Prompt } from '../model/prompt';

export interface Request extends Prompt {
  model?: string;
  /** What the reply must look like, for a service that can enforce it. */
  jsonSchema?: object;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

export interface Reply {
  text: string;
  /** The model that answered, where the provider says. */
  model?: string;
  usage?: Usage;
  /** The provider failed or hung before it ended its turn, so the text may be a draft. */
  failure?: unknown;
}

export interface SignIn {
  signedIn: boolean | null;
  /** A credential is there, and only a call would show whether it is accepted. */
  provisional?: true;
  hint?: string;
}

export interface Provider<Id extends string = string> {
  id: Id;
  /** Its name in the middle of a sentence. */
  label: string;
  /** For the list of choices in the editor's settings. */
  description: string;
  /** Who gets the code, unless the user has set a gateway. */
  vendor?: string;
}

/** What is known of one model CLI. Its `id` is the name of its program. */
export interface Cli<Id extends string = string> extends Provider<Id> {
  npmPackage: string;
  /** How to sign in, as a sentence. */
  signIn: string;
  /** Spells text so that the CLI does not take any of it as a reference to a file or a skill. */
  escape?(text: string): string;
  /** The model that the user's own settings choose, and the address they send code to in place of the maker's. */
  configured(): { model?: string; url?: string };
  /** Throws a `ProviderFailure`. */
  ask(request: Request, sandbox: Sandbox): Promise<Reply>;
  signInState(sandbox: Sandbox): Promise<SignIn>;
}

/** A model that is ready to be asked. */
export interface Reviewer<Id extends string = string> {
  id: Id;
  /** For messages. */
  name: string;
  signIn: string;
  /** The model that was asked for, else the one that the provider's settings choose. */
  model?: string;
  /** The host of a gateway that the user has set. */
  gateway?: string;
  /** The most characters that the model takes, where it says. */
  inputLimit?: number;
  ask(request: Omit<Request, 'model'>, signal: AbortSignal): Promise<Reply>;
}
