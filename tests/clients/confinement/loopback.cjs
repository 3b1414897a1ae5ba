// Keeps a Node.js tool on loopback: promptfoo reports even that its telemetry is switched off.
const { Socket } = require("node:net");

const connect = Socket.prototype.connect;

Socket.prototype.connect = function (...given) {
  const [first, second] = given.flat();
  const host = typeof first === "object" ? first.host : typeof second === "string" && second;
  if (!host || ["127.0.0.1", "::1", "localhost"].includes(host)) return connect.apply(this, given);
  process.nextTick(() => this.destroy(new Error(`A test may not reach ${host}.`)));
  this.connecting = true;
  return this;
};
