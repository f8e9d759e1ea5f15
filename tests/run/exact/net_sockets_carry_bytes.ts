// Sockets carry text and bytes both ways, hold a fast writer back, end each way by itself, and keep the async context.
import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";

async function pair(options: object = {}, where: any = { port: 0, host: "127.0.0.1" }): Promise<[any, any]> {
  const server = net.createServer(options);
  await once(server.listen(where), "listening");
  const client = net.connect({ ...options, ...(where.path ? where : { port: server.address().port, host: where.host }) });
  const [[accepted]] = await Promise.all([once(server, "connection"), once(client, "connect")]);
  server.close();
  return [client, accepted];
}

const all = async (socket: any): Promise<Buffer> => Buffer.concat(await socket.toArray());

{
  const [client, peer] = await pair();
  console.log(client.readyState, client.remoteAddress, client.remoteFamily, client.localPort === peer.remotePort);
  client.cork();
  client.write("é€😀\ud800");
  client.write("é€", "latin1");
  client.write("00ff", "hex");
  client.write("a", "utf16le");
  client.end(new Uint16Array([1]));
  console.log((await all(peer)).toString("hex"), client.bytesWritten, peer.bytesRead);
}

{
  // More than the system will hold, as text and as bytes, to a peer that is not reading yet.
  const [client, peer] = await pair({ pauseOnConnect: true });
  const text = "aé".repeat(3e6);
  const bytes = Buffer.alloc(8e6, "xyz");
  console.log(client.write(text), client.write("-"), client.write(bytes), client.writableNeedDrain, peer.bytesRead);
  client.once("drain", () => client.end("!"));
  console.log((await all(peer)).equals(Buffer.concat([Buffer.from(`${text}-`), bytes, Buffer.from("!")])));
}

{
  const [client, peer] = await pair({ allowHalfOpen: true });
  client.end("question");
  await once(peer.resume(), "end");
  console.log(client.readyState, peer.readyState);
  peer.end("answer");
  console.log(String(await all(client)));
}

{
  const [client, peer] = await pair();
  await once(peer.setTimeout(1), "timeout");
  peer.resetAndDestroy();
  client.on("error", (error: any) => console.log(error.message, error.errno, error.syscall));
  console.log(await new Promise((resolve) => client.on("close", resolve)));
}

{
  // A peer that has gone is an error of the write, and no signal. Closing the server removes its path.
  const folder = fs.mkdtempSync(`${os.tmpdir()}/case-`);
  const [client, peer] = await pair({ allowHalfOpen: true }, { path: `${folder}/socket` });
  await once(peer.destroy(), "close");
  client.write("anyone?");
  console.log((await once(client, "error"))[0].message, client.address(), fs.readdirSync(folder));
  fs.rmdirSync(folder);
}

{
  const storage = new AsyncLocalStorage();
  const server = storage.run("server", () => net.createServer((socket: any) => socket.end(storage.getStore())).listen(0));
  const client = storage.run("client", () => net.connect(server.address().port, "127.0.0.1").pause());
  client.on("data", (data: Buffer) => console.log(String(data), storage.getStore())).resume();
  await once(client, "close");
  // Neither a server nor a socket that is unreferenced keeps the program running.
  server.unref();
}
