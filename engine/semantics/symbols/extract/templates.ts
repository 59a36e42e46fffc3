import type { Builder } from './builder';
import { MODULE_SLOT, USE_KINDS } from './facts';

const pascalCase = (tag: string): string => tag.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());

/**
 * A component's markup is not parsed. An imported name in one of its tags or expressions counts as a use, and a local
 * symbol that it mentions is marked as one that the template may call.
 */
export function collectTemplateUses(builder: Builder): number[] {
  const { source, scopes, slots } = builder;
  if (source.dialect !== 'vue' && source.dialect !== 'svelte') return [];
  const uses: number[] = [];
  const mentioned = new Set<string>();
  const end = source.text.search(/^<style\b(?![^]*^<(?:template|script)\b)/m);
  const word = /<([a-z][\w-]*)|(?<![\w$./-])[a-z_$][\w$]*/gi;
  for (const { 0: text, 1: tag, index } of source.text.slice(0, end < 0 ? undefined : end).matchAll(word)) {
    if (source.tree.text[index] !== ' ') continue;
    mentioned.add(text);
    const binding = scopes.lookUp(tag === undefined ? text : tag.includes('-') ? pascalCase(tag) : tag, source.tree);
    // Outside a tag's name, only a call tells code from prose.
    if (
      binding?.kind !== 'import' ||
      (tag === undefined ? source.text[index + text.length] !== '(' : /^[a-z]+$/.test(tag))
    )
      continue;
    const kind = USE_KINDS.indexOf(tag === undefined ? 'calls' : 'renders');
    uses.push(MODULE_SLOT, builder.binding(binding, 'value'), kind, source.lineOf(index), index + text.length);
  }
  for (const { declared } of slots) {
    if (declared && mentioned.has(declared.name.slice(declared.name.lastIndexOf('.') + 1)))
      declared.hiddenCallers ??= 'template';
  }
  return uses;
}
