import { createHash } from 'node:crypto';
import * as vscode from 'vscode';

const SCHEME = 'faultline';
const MAX_KEPT = 20;

/** Read-only documents for text that is in no file: a prompt, a pasted trace, a file as it was at a commit. */
export class VirtualDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) =>
      this.texts.get(query) ?? 'Faultline no longer has this text. Run the command that showed it again.',
  });

  /** The name gives the tab its title and its language. */
  uriOf(name: string, text: string): vscode.Uri {
    const query = createHash('sha1').update(text).digest('hex');
    this.texts.delete(query);
    this.texts.set(query, text);
    for (const old of [...this.texts.keys()].slice(0, -MAX_KEPT)) this.texts.delete(old);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }

  async show(name: string, text: string, options?: vscode.TextDocumentShowOptions): Promise<void> {
    await vscode.window.showTextDocument(this.uriOf(name, text), options);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
