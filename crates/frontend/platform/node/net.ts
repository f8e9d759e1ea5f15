export { normalizeArguments as _normalizeArgs } from "../net/arguments.ts";
export { BlockList } from "../net/block_list.ts";
export {
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamily,
  setDefaultAutoSelectFamilyAttemptTimeout,
} from "../net/dialling.ts";
export { isIP, isIPv4, isIPv6 } from "../net/ip.ts";
export { createServer, Server } from "../net/server.ts";
export { connect, connect as createConnection, Socket, Socket as Stream } from "../net/socket.ts";
export { SocketAddress } from "../net/socket_address.ts";
