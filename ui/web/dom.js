// Strings become text nodes, so nothing that the server sends is ever read as HTML.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const nextTask = (milliseconds = 0) => new Promise((done) => setTimeout(done, milliseconds));
