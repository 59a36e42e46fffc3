import type { CallGraph, Definition } from '../../semantics/symbols/model';

const HIDDEN_CALLERS = {
  decorator: 'has a decorator, so a framework may call it in ways that are not listed',
  template: "is named in its component's template, whose calls are not listed",
};

/** The symbols whose edges answer a question about a definition: a class with its constructor, an alias with its target. */
export function startsFor(graph: CallGraph, definition: Definition): Definition[] {
  return [definition, ...graph.aliased(definition)].flatMap((start) => {
    const constructors = start.kind === 'class' ? graph.definitionsIn(start.file) : [];
    return [start, ...constructors.filter(({ owner, name }) => owner === start && name.endsWith('.constructor'))];
  });
}

/** Why the callers of a definition may be more than its edges show. */
export function callerNotes(graph: CallGraph, definition: Definition): string[] {
  const { name, file, hiddenCallers } = definition;
  const notes = graph
    .aliased(definition)
    .map((target) => `${name} is another name for ${target.name} in ${target.file}, whose uses are listed.`);
  if (hiddenCallers) notes.push(`${name} ${HIDDEN_CALLERS[hiddenCallers]}.`);
  if (definition.callback) notes.push(`${name} is a callback: whatever it was passed to calls it.`);
  const hasMembers =
    definition.kind !== 'function' && graph.definitionsIn(file).some((other) => other.name.startsWith(`${name}.`));
  if (hasMembers) notes.push(`Calls of the members of ${name} are listed under each: ask for ${name}.member.`);
  return notes;
}
