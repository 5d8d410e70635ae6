"""Holds back what a page sends to the server, so that a test decides when each message goes."""

# For the sockets whose address ends as given. `held` has a function that sends each message.
HOLD = """(ending) => {
  const { send } = WebSocket.prototype;
  window.held = [];
  WebSocket.prototype.send = function (message) {
    if (!this.url.endsWith(ending)) return send.call(this, message);
    held.push(() => send.call(this, message));
  };
  window.askAgain = () => { WebSocket.prototype.send = send; held.splice(0).forEach((each) => each()); };
}"""
