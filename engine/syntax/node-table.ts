import type ts from 'typescript';

/** `id` is a field that the compiler leaves to its checker, which never sees these trees. The file itself is 0. */
export type NumberedNode = ts.Node & { id: number };

/** A value for some nodes of one file. Several times quicker than a `Map`, which must first give each node a hash. */
export class NodeTable<T> {
  private readonly values: (T | undefined)[];

  constructor({ nodeCount }: { nodeCount: number }) {
    this.values = new Array<T | undefined>(nodeCount);
  }

  get(node: ts.Node): T | undefined {
    return this.values[(node as NumberedNode).id];
  }

  set(node: ts.Node, value: T): void {
    this.values[(node as NumberedNode).id] = value;
  }
}
