import { testCases } from './cases';

testCases('optional-elsewhere', {
  leads: {
    'a member that one function guards and another does not': `
      export function avatarOf(user) {
        return user.profile ? user.profile.avatar : 'default.png';
      }
      export function bioOf(user) {
        return user.profile.bio; // !
      }`,
    'a member that is optional-chained elsewhere': `
      export const cityOf = (order) => order.address?.city;
      export const zipOf = (order) => order.address.zip; // !`,
  },
  harmless: {
    'both places guard it': `
      export const cityOf = (order) => order.address?.city;
      export const zipOf = (order) => order.address && order.address.zip;`,
    'a namesake on another object': `
      export const cityOf = (order) => order.address?.city;
      export const portOf = (server) => server.address.port;`,
    'a member that was just set': `
      export const cityOf = (order) => order.address?.city;
      export function reset(order) {
        order.address = {};
        order.address.city = '';
      }`,
    'a helper whose only caller guards it': `
      const zipOf = (order) => order.address.zip;
      export const label = (order) => (order.address ? zipOf(order) : '');`,
  },
});
