import { Payments } from './payments.js';
import { totalOf } from './pricing.js';
import { adjustStock, isInStock } from './stock.js';

const payments = new Payments();
const orders = new Map();

export async function checkout(customer, items, coupons) {
  for (const item of items) {
    if (!isInStock(item.sku, item.quantity)) {
      if (!customer.acceptsBackorders) throw new Error(`${item.sku} is sold out`);
      item.backordered = true;
    }
  }
  const receipt = await payments.charge(customer.id, totalOf(items, customer, coupons));
  items.forEach(async (item) => {
    if (!item.backordered) await adjustStock(item.sku, -item.quantity);
  });
  orders.set(receipt.id, { items, receipt });
  return receipt;
}

export async function refund(orderId) {
  const order = orders.get(orderId);
  if (!order) throw new Error(`No order ${orderID}`);
  orders.delete(orderId);
  for (const item of order.items) {
    if (!item.backordered) await adjustStock(item.sku, item.quantity);
  }
  return payments.cancel(order.receipt.id);
}
