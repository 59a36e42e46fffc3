import { testCases } from './cases';

testCases('nullable-argument', {
  firm: {
    'null that two functions hand on, one of them in another file': {
      'label.js': `
        const read = (tag) => tag.text;
        export const label = (prefix, tag) => prefix + read(tag);`,
      'main.js': `
        import { label } from './label.js';
        function heading(tag) { return label('#', tag); }
        export const empty = () => heading(null); // !`,
    },
    'null for options that are read': `
      function render(text, options) {
        return options.upper ? text.toUpperCase() : text;
      }
      export const title = render('Hello', null); // !`,
    'undefined for a parameter that is taken apart': `
      function area({ width, height }, scale) {
        return width * height * scale;
      }
      export const none = area(undefined, 2); // !`,
  },
  harmless: {
    'a use in the default of an argument that is given': `
      const keyOf = (request) => request.id;
      function forget(request, key = keyOf(request)) { console.log(key); }
      function drop(request, key = request.id) { console.log(key); }
      export const clear = () => [forget(null, 'all'), drop(null, 'all')];`,
    'undefined, which a default replaces': `
      function connect(options = {}, url) {
        return { url, timeout: options.timeout };
      }
      export const client = connect(undefined, 'db');`,
    'a callee that tests its parameter': `
      function render(text, options) {
        return options && options.upper ? text.toUpperCase() : text;
      }
      export const title = render('Hello', null);`,
    'a callee that uses it only in another mode': `
      function visit(node, parent, depth) {
        if (depth > 0) parent.children.push(node);
        return node;
      }
      export const root = visit({}, null, 0);`,
    'a callee that replaces it': `
      function render(text, options) {
        options = options || {};
        return options.upper ? text.toUpperCase() : text;
      }
      export const title = render('Hello', null);`,
  },
});
