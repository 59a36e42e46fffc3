/** Values that are made once for an owner. The function that makes a value is also its key. */
export class Memo<Owner> {
  private readonly made = new Map<unknown, unknown>();

  constructor(private readonly owner: Owner) {}

  get<T>(make: (owner: Owner) => T): T {
    if (!this.made.has(make)) this.made.set(make, make(this.owner));
    return this.made.get(make) as T;
  }

  values(): unknown[] {
    return [...this.made.values()];
  }
}
