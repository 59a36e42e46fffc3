import { testCases } from './cases';

testCases('discarded-result', {
  firm: {
    'a text that is not stored': `
      export function slug(title) {
        title.replace(/ /g, '-'); // !
        return title;
      }`,
    'an error that is not thrown': `
      export function check(user) {
        if (!user.active) new Error('Inactive'); // !
      }`,
    'a response that is not returned': `
      import { NextResponse } from 'next/server';
      export function GET(request) {
        if (!request.user) NextResponse.json({}, { status: 401 }); // !
      }`,
  },
  harmless: {
    'a match whose groups are read from RegExp, and a method that was added to Math': `
      export function hourOf(text) {
        Math.reseed(text);
        text.match(/^(\\d+)/);
        return RegExp.$1;
      }`,
    'a method of an unknown object that is named like a built-in': `
      export function listen(socket, port) {
        socket.bind(port);
      }`,
    'replace as a loop, and an address that is tested': `
      export function scan(text, found) {
        text.replace(/a/g, (match) => found.push(match));
        new URL(text);
      }`,
  },
  unproven: {
    'an assertion that a value matches': `
      export function verify(check, id) {
        check(id).to.match(/^a/);
      }`,
    'a replacement that may be a callback': `
      export function scan(text, visit) {
        text.replace(/a/g, visit);
      }`,
  },
});
