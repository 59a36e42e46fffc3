import { EXPORTS, MODULE_SLOT, type SlotId, type SymbolFacts, type TermId } from './facts';

/** Marks what other files can reach by name: exports, their members, and what is attached to either. */
export function markExported({ slots, terms, assigned }: SymbolFacts): void {
  const reached = new Set<SlotId>();
  const visitSlot = (id: SlotId): void => {
    const slot = slots[id];
    if (!slot || reached.has(id)) return;
    reached.add(id);
    if (slot.declared && id !== MODULE_SLOT) slot.declared.exported = true;
    if (slot.callable !== undefined) visitSlot(slot.callable);
    if (slot.value !== undefined && slot.is !== 'function' && slot.is !== 'alias') visit(slot.value);
    for (const members of [slot.members, slot.types, slot.instance]) Object.values(members ?? {}).forEach(visit);
  };
  const visit = (id: TermId): void => {
    const term = terms[id];
    if (term?.[0] === 'slot') visitSlot(term[1]);
    else if (term?.[0] === 'typed') visit(term[1]);
    else if (term?.[0] === 'wrap') visit(term[2]);
    else if (term?.[0] === 'either') (term.slice(1) as TermId[]).forEach(visit);
  };
  const isReached = (id: TermId): boolean => {
    const term = terms[id];
    if (term?.[0] === 'member') return isReached(term[1]);
    if (term?.[0] === 'either') return (term.slice(1) as TermId[]).some(isReached);
    // A parameter that an exported function fills is its caller's object.
    if (term?.[0] === 'slot' || term?.[0] === 'passed') return reached.has(term[1]) || holdsReached(term[1]);
    return id === EXPORTS;
  };
  const holdsReached = (id: SlotId): boolean => {
    const value = slots[id]?.is === 'variable' ? slots[id].value : undefined;
    const term = value === undefined ? undefined : terms[value];
    return value === EXPORTS || (term?.[0] === 'slot' && reached.has(term[1]));
  };

  visitSlot(MODULE_SLOT);
  for (const pairs of Object.values(assigned)) {
    for (let i = 0; i < pairs.length; i += 2) if (isReached(pairs[i] ?? 0)) visit(pairs[i + 1] ?? 0);
  }
}
