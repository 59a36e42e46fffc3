export interface Receipt {
  id: string;
  cents: number;
}

export class Payments {
  private readonly receipts = new Map<string, Receipt>();

  async charge(customer: string, cents: number): Promise<Receipt> {
    if (cents <= 0) throw new RangeError('A charge must be positive');
    const receipt = { id: `${customer}-${this.receipts.size + 1}`, cents };
    this.receipts.set(receipt.id, receipt);
    return receipt;
  }

  async cancel(id: string): Promise<boolean> {
    return this.receipts.delete(id);
  }
}
