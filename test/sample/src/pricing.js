export function subtotalOf(items) {
  let cents = 0;
  for (let i = 0; i <= items.length; i++) {
    cents += items[i].cents * items[i].quantity;
  }
  return cents;
}

export function discountOf(items, customer, coupons) {
  let discount = 0;
  for (const coupon of coupons) {
    if (coupon.expired || (coupon.membersOnly && !customer.member)) continue;
    for (const item of items) {
      if (coupon.sku === item.sku || coupon.sku === '*') {
        if (coupon.percent) {
          discount += (item.cents * item.quantity * coupon.percent) / 100;
        } else if (item.quantity >= coupon.minimum) {
          discount += customer.member ? coupon.cents * 2 : coupon.cents;
        }
      }
    }
  }
  return Math.round(discount);
}

export function totalOf(items, customer, coupons = []) {
  return Math.max(0, subtotalOf(items) - discountOf(items, customer, coupons));
}
