/** One statement that stands for a piece of a template. It keeps the line breaks of the text at `offset`. */
export interface Statement {
  code: string;
  offset: number;
  /** It is the head of a block, which a later `}` ends. */
  opens?: true;
  /** It stands outside the template's scope, as a script of its own does. */
  topLevel?: true;
}

/** An Angular element, directive or pipe, which is known by a name that its class declares. */
export interface TemplateName {
  kind: 'element' | 'pipe';
  name: string;
  offset: number;
}

/** An expression of which nothing is known. */
export const UNKNOWN_VALUE = 'import.meta';

/** Collects a template as statements, with a block for each scope. */
export class Statements {
  readonly all: Statement[] = [];
  readonly names: TemplateName[] = [];
  /** For each open element or block of the template, the number of blocks that it has begun. */
  private readonly scopes: number[] = [];

  add(code: string, offset: number): void {
    this.all.push({ code, offset });
  }

  expression(code: string, offset: number): void {
    if (code.trim()) this.add(`(${code}\n)`, offset);
  }

  /** A component's tag becomes an empty tagged template, which no real code is. */
  render(name: string, offset: number): void {
    this.add(`${name}\`\``, offset);
  }

  /** Text that cannot be read as code. Each word is a use of some unknown thing of that name. */
  words(text: string, start: number): void {
    for (const { 0: word, index } of text.matchAll(/[a-z_$][\w$]*(?:-\w+)*/gi))
      this.add(`${UNKNOWN_VALUE}.${word.includes('-') ? pascalCase(word) : word}`, start + index);
  }

  enter(): void {
    this.scopes.push(0);
  }

  /** Begins a block, which lasts until the innermost scope is left. */
  begin(head: string, offset: number): void {
    if (this.scopes.length === 0) return;
    this.all.push({ code: head, offset, opens: true });
    this.scopes.push((this.scopes.pop() ?? 0) + 1);
  }

  /** Names that the template binds to values of which nothing is known. */
  declare(parameters: string, offset: number): void {
    if (parameters.trim()) this.begin(`for (const [${parameters}] of ${UNKNOWN_VALUE})`, offset);
  }

  leave(): void {
    for (let blocks = this.scopes.pop() ?? 0; blocks > 0; blocks--) this.add('}', this.all.at(-1)?.offset ?? 0);
  }

  finish(): void {
    while (this.scopes.length > 0) this.leave();
  }
}

export const pascalCase = (name: string): string =>
  name.replace(/(?:^|[-_.]+)([a-z\d]?)/gi, (_, letter: string) => letter.toUpperCase());
