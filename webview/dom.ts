export type Child = Node | string | false | undefined;

export const present = (children: Child[]): (Node | string)[] =>
  children.filter((child): child is Node | string => Boolean(child));

/** The page is built with this alone. Strings become text nodes, so no name from the project is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  const named = typeof attributes === 'string' ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

export function button(
  attributes: string | Record<string, string>,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const made = element('button', attributes, ...children);
  made.addEventListener('click', onClick);
  return made;
}

/** Replaces a part's content. Focus goes to the new element with the same `data-key`, so a live update does not drop it. */
export function refill(part: HTMLElement, ...children: Child[]): void {
  const focused = document.hasFocus() && part.contains(document.activeElement) ? document.activeElement : null;
  part.replaceChildren(...present(children));
  if (!focused || focused === part) return;
  const keyed = [...part.querySelectorAll<HTMLElement>('[data-key]')];
  const heir = keyed.find(({ dataset }) => dataset.key === focused.getAttribute('data-key')) ?? keyed[0];
  heir?.focus({ preventScroll: true });
}

/** Makes a list of buttons one tab stop, with the arrow keys, Home and End moving inside it. */
export function arrowKeys(list: HTMLElement): void {
  const buttons = (): HTMLButtonElement[] => [...list.querySelectorAll('button')];
  list.addEventListener('focusin', ({ target }) => {
    if (target !== list) for (const one of buttons()) one.tabIndex = one === target ? 0 : -1;
  });
  list.addEventListener('keydown', (event) => {
    const all = buttons();
    const at = all.findIndex((one) => one === event.target);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all[to]?.focus();
  });
}
