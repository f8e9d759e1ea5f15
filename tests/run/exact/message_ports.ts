// Ports and broadcast channels within one thread, and the transfer of ports, buffers and streams.
import { once } from "node:events";
import threads from "node:worker_threads";

const { markAsUncloneable, receiveMessageOnPort } = threads as any;
const outer = new MessageChannel() as any;
const inner = new MessageChannel() as any;
const buffer = new ArrayBuffer(2);
const stream = new Blob(["moved"]).stream();

const secret = {};
markAsUncloneable(secret);
for (const [value, transfer] of [[inner.port1, []], [secret, [inner.port1, buffer]], [1, [outer.port1]]]) {
  try {
    outer.port1.postMessage(value, transfer);
  } catch (error: any) {
    console.log(error.name, buffer.byteLength);
  }
}

inner.port2.postMessage("sent before the move");
outer.port1.postMessage({ port: inner.port1, buffer, stream }, [inner.port1, buffer, stream]);
const [message] = await once(outer.port2, "message");
console.log(buffer.byteLength, message.buffer.byteLength, stream.locked, await new Response(message.stream).text());
console.log(receiveMessageOnPort(message.port), receiveMessageOnPort(message.port));

message.port.on("message", (value: unknown) => console.log("on", value));
message.port.onmessage = (event: any) => console.log("event", event.data, event.ports);
inner.port2.postMessage([1]);
inner.port2.close();
await once(message.port, "close");

const channels = [new BroadcastChannel("news"), new BroadcastChannel("news")];
channels[0].postMessage(new Map([[1, 2]]));
console.log((await once(channels[1], "message"))[0].data);
for (const channel of channels) channel.close();
