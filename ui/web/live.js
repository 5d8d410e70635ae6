// The WebSocket on which a dragged slider asks for boards. Answers come in order, and null means no board.
// fetch() would be slower, as a browser delays its tasks while the pointer is moving.
let connection;

export function connect() {
  if (connection) return connection;
  const socket = new WebSocket(new URL("live", document.baseURI).href.replace(/^http/, "ws"));
  const waiting = [];
  socket.onmessage = ({ data }) => waiting.shift()(JSON.parse(data));
  socket.onclose = () => {
    connection = null;
    for (const resolve of waiting.splice(0)) resolve(null);
  };
  const opened = new Promise((resolve) => (socket.onopen = resolve));
  return (connection = { socket, waiting, opened });
}

export function ask(request) {
  const { socket, waiting, opened } = connect();
  opened.then(() => socket.send(JSON.stringify(request)));
  return new Promise((resolve) => waiting.push(resolve));
}
