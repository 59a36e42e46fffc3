import ts from 'typescript';
import { TOP_LEVEL } from '../../../syntax/function-facts';
import { functionName } from '../../../syntax/function-names';
import { isFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { keyOf } from './declarations';
import { describe } from './describe';
import type { Slot, SlotId } from './facts';
import { kindOfSlot } from './slots';

const isOverloadable = (node: ts.Node): boolean =>
  ts.isFunctionDeclaration(node) ||
  ts.isMethodDeclaration(node) ||
  ts.isConstructorDeclaration(node) ||
  ts.isMethodSignature(node);

/** Gives out a file's slots, and remembers which are still to be filled. */
export class SlotTable {
  readonly slots: Slot[];
  readonly unfilled: [Slot, ts.Node][] = [];
  /** The slots of functions with several signatures. */
  readonly overloaded = new Set<SlotId>();
  private readonly ids = new Map<ts.Node, SlotId>();
  private readonly implementations = new Map<ts.Node, ts.Node>();
  private readonly searched = new Set<ts.Node>();

  constructor(private readonly source: Source) {
    const endLine = Math.max(1, source.lines);
    this.slots = [{ is: 'module', declared: { ...TOP_LEVEL, kind: 'module', startLine: 1, endLine, signature: '' } }];
  }

  slotOf(given: ts.Node): SlotId {
    let id = this.ids.get(given);
    if (id !== undefined) return id;
    const node =
      isOverloadable(given) && !(given as ts.FunctionDeclaration).body ? this.implementationOf(given) : given;
    // All the functions that one wrapper takes share its holder's name, and are one symbol.
    const name = isFunction(node) ? functionName(node) : undefined;
    const key = name?.wrapped ? name.at : node;
    id = this.ids.get(key);
    if (id === undefined) {
      const slot: Slot = { is: kindOfSlot(node), declared: describe(node, this.source) };
      this.ids.set(key, (id = this.slots.push(slot) - 1));
      this.unfilled.push([slot, node]);
    }
    if (node !== given) this.overloaded.add(id);
    this.ids.set(given, id);
    return id;
  }

  /** Of a group of overloads: the one with a body, or else the first. */
  private implementationOf(signature: ts.Node): ts.Node {
    const { parent } = signature;
    if (!this.searched.has(parent)) {
      this.searched.add(parent);
      let group: ts.FunctionDeclaration[] = [];
      ts.forEachChild(parent, (sibling) => {
        if (!isOverloadable(sibling)) return;
        const node = sibling as ts.FunctionDeclaration;
        if (group.at(-1)?.body || keyOf(group[0]?.name) !== keyOf(node.name)) group = [];
        group.push(node);
        for (const each of node.body ? group : [node])
          this.implementations.set(each, node.body ? node : (group[0] ?? node));
      });
    }
    return this.implementations.get(signature) ?? signature;
  }
}
