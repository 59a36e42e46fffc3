const shelves = new Map([
  ['tea', 40],
  ['kettle', 3],
]);

export async function isInStock(sku, quantity) {
  return (shelves.get(sku) ?? 0) >= quantity;
}

export async function adjustStock(sku, change) {
  const left = (shelves.get(sku) ?? 0) + change;
  if (left < 0) throw new Error(`Not enough ${sku}`);
  shelves.set(sku, left);
}
