// Connecting tries each address of a name, and fails with Node's errors. What is not supported may still be imported.
import cluster from "node:cluster";
import dns from "node:dns";
import { once } from "node:events";
import http2 from "node:http2";
import net from "node:net";
import { promisify } from "node:util";

const server = net.createServer((socket: any) => socket.end());
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address();
// These two refuse connections, since their servers have just closed.
for (const address of ["127.0.0.2", "127.0.0.3"]) {
  const closed = net.createServer();
  await once(closed.listen(port, address), "listening");
  closed.close();
}
const plain = (text: unknown): string => String(text).replaceAll(String(port), "PORT");
const answering = (...addresses: string[]) => (_name: string, _options: object, done: any) =>
  done(null, addresses.map((address) => ({ address, family: 4 })));

const second = net.connect({ port, host: "name", lookup: answering("127.0.0.2", "127.0.0.2", "127.0.0.1") });
second.on("connectionAttemptFailed", (ip: string, _port: number, family: number, error: any) => console.log(ip, family, error.code));
await once(second.resume(), "close");
console.log(plain(second.autoSelectFamilyAttemptedAddresses));

const failure = async (emitter: any): Promise<any> => (await once(emitter, "error"))[0];
const both = await failure(net.connect({ port, host: "name", lookup: answering("127.0.0.2", "127.0.0.3") }));
console.log(both.name, both.code, both.errors.map((error: Error) => plain(error.message)));
console.log((await failure(net.connect({ port, host: "name", lookup: answering("nonsense") }))).code);
console.log(plain((await failure(net.createServer().listen(port, "127.0.0.1"))).message));

const blockList = new net.BlockList();
blockList.addSubnet("127.0.0.0", 8);
console.log((await failure(net.connect({ port, host: "127.0.0.1", blockList }))).message);
console.log(blockList, blockList.check("::ffff:7f00:1", "ipv6"), blockList.check("128.0.0.1"), blockList.check("x"));
server.close();

console.log(["1.2.3.4", "01.2.3.4", "1.2.3", "::", "1::2::3", "::ffff:1.2.3.4", "fe80::1%lo", "1:2:3:4:5:6:7::", ":1"].map(net.isIP));
console.log(["1:0:0:2:0:0:0:3", "0:0:1::", "::FFFF:102:304"].map((address) => new net.SocketAddress({ address, family: "ipv6" }).address));

console.log(await dns.promises.lookup("localhost", 4), await promisify(dns.lookup)("::1"));
for (const attempt of [() => net.connect(65536), () => net.connect({}), () => dns.lookup("localhost", 5, () => {})]) {
  try {
    attempt();
  } catch (error: any) {
    console.log(error.code);
  }
}
console.log(cluster.isPrimary, http2.constants.HTTP2_HEADER_PATH, http2.constants.HTTP_STATUS_TEAPOT, dns.NOTFOUND);
