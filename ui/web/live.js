// The line on which held sliders ask for boards. Answers come in order, and null means none.
// A browser puts off the many small tasks of a fetch while a pointer is moving.
let line;

export function connect() {
  if (line) return line;
  const socket = new WebSocket(new URL("live", document.baseURI).href.replace(/^http/, "ws"));
  const waiting = [];
  socket.onmessage = ({ data }) => waiting.shift()(JSON.parse(data));
  socket.onclose = () => {
    line = null;
    for (const resolve of waiting.splice(0)) resolve(null);
  };
  const opened = new Promise((resolve) => (socket.onopen = resolve));
  return (line = { socket, waiting, opened });
}

export function ask(request) {
  const { socket, waiting, opened } = connect();
  opened.then(() => socket.send(JSON.stringify(request)));
  return new Promise((resolve) => waiting.push(resolve));
}
