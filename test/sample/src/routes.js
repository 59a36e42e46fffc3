import { checkout, refund } from './orders.js';

export function routes(router) {
  router.post('/orders', async (request, response) => {
    const { customer, items, coupons } = request.body;
    if (!customer || !items?.length) return response.status(400).end();
    response.json(await checkout(customer, items, coupons));
  });

  router.delete('/orders/:id', async (request, response) => {
    response.json({ refunded: await refund(request.params.id) });
  });
}
