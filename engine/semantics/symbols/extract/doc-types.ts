import type ts from 'typescript';
import { emptyMembers, type Builder } from './builder';
import { tagsOf, typeComments, type DocTag } from './doc-comments';
import { parseDocType } from './doc-type-parser';
import { MODULE_SLOT, UNKNOWN, type Slot, type TermId } from './facts';

/** The types that a JavaScript file writes in JSDoc. */
export class DocTypes {
  private readonly declared = new Map<string, TermId>();
  private readonly tags = new Map<ts.Node, DocTag[]>();
  private readonly present: boolean;

  constructor(private readonly builder: Builder) {
    this.present = !builder.source.typed && builder.source.tree.text.includes('/**');
  }

  /** Reads every `@import`, `@typedef` and `@callback`. A type declared so is exported. */
  declareAll(): void {
    const { slots, terms, source } = this.builder;
    const pending: [Slot, DocTag[]][] = [];
    const exported = emptyMembers();
    for (const tags of this.present ? typeComments(source.tree.text) : []) {
      let group: DocTag[] = [];
      for (const tag of tags) {
        if (tag.tag === 'import') this.declareImport(tag);
        else if ((tag.tag === 'typedef' || tag.tag === 'callback') && tag.name) {
          const slot: Slot = { is: 'alias' };
          this.declared.set(tag.name, (exported[tag.name] = terms.add('slot', slots.push(slot) - 1)));
          pending.push([slot, (group = [tag])]);
        } else group.push(tag);
      }
    }
    for (const [slot, group] of pending) this.fill(slot, group);
    const module = slots[MODULE_SLOT];
    if (module && pending.length > 0) module.types = exported;
  }

  typeOf(node: ts.Node, tag: string, name?: string): TermId {
    if (!this.present) return UNKNOWN;
    let tags = this.tags.get(node);
    if (!tags) this.tags.set(node, (tags = tagsOf(node, this.builder.source.tree)));
    const found = tags.find((each) => each.tag === tag && (name === undefined || each.name === name));
    return found ? this.parse(found.type || found.name, node) : UNKNOWN;
  }

  private parse(text: string, at: ts.Node = this.builder.source.tree): TermId {
    const { scopes, terms } = this.builder;
    return parseDocType(text, terms, (name) => {
      const binding = this.declared.has(name) ? undefined : scopes.lookUp(name, at);
      return binding ? this.builder.binding(binding, 'value') : this.declared.get(name);
    });
  }

  private declareImport({ type, rest }: DocTag): void {
    const { terms } = this.builder;
    const specifier = /\bfrom\s*["']([^"']+)/.exec(rest)?.[1];
    if (specifier === undefined) return;
    const module = terms.add('import', specifier);
    const namespace = /^\*\s*as\s+([\w$]+)/.exec(rest)?.[1];
    const first = type ? undefined : /^[\w$]+/.exec(rest)?.[0];
    if (namespace) this.declared.set(namespace, module);
    if (first) this.declared.set(first, terms.member(module, 'default'));
    for (const part of (type || (/\{([^}]*)/.exec(rest)?.[1] ?? '')).split(',')) {
      const words = part.match(/[\w$]+/g) ?? [];
      if (words[0]) this.declared.set(words.at(-1) ?? '', terms.member(module, words[0]));
    }
  }

  private fill(slot: Slot, [head, ...tags]: DocTag[]): void {
    const having = (name: string): DocTag[] => tags.filter(({ tag }) => tag === name);
    if (head?.tag === 'callback') {
      slot.is = 'signature';
      slot.parameters = having('param').map(({ type }) => this.parse(type));
      slot.returns = this.parse(having('returns')[0]?.type ?? '');
    } else if (having('property').length > 0) {
      slot.is = 'shape';
      slot.instance = emptyMembers();
      for (const { name, type } of having('property')) slot.instance[name] = this.parse(type);
    } else slot.value = this.parse(head?.type ?? '');
  }
}
