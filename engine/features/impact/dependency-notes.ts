import type { CallGraph, Definition } from '../../semantics/symbols/model';

/** A component's top-level code goes by the component's name. */
export const shownName = ({ name, component }: Definition): string => component ?? name;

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
  const entries = graph.entryPointsOf(definition);
  if (entries[0]) {
    const served = entries.slice(0, 3).map((entry) => `the ${entry.kind} ${entry.name}`);
    notes.push(
      `${shownName(definition)} serves ${served.join(' and ')}. Callers outside the project, or with a computed name, are not listed.`,
    );
  } else if (hiddenCallers)
    notes.push(`${name} has a decorator, so a framework may call it in ways that are not listed.`);
  else if (definition.callback) notes.push(`${name} is a callback: whatever it was passed to calls it.`);
  const hasMembers =
    definition.kind !== 'function' && graph.definitionsIn(file).some((other) => other.name.startsWith(`${name}.`));
  if (hasMembers) notes.push(`Calls of the members of ${name} are listed under each: ask for ${name}.member.`);
  return notes;
}
