// Strings become text nodes, so nothing that the server sends is ever read as HTML.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const nextTask = (milliseconds = 0) => new Promise((done) => setTimeout(done, milliseconds));

// A message that is posted during a frame arrives once that frame is painted. A timer could wait for several more.
export function nextPaint() {
  const { port1, port2 } = new MessageChannel();
  requestAnimationFrame(() => port2.postMessage(null));
  return new Promise((done) => (port1.onmessage = () => done(port1.close())));
}
