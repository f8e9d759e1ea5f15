import { constants } from "../os/constants.ts";
import * as machine from "../os/machine.ts";
import * as user from "../os/user.ts";

export * from "../os/machine.ts";
export * from "../os/user.ts";
export { constants };

export const EOL = "\n";
export const devNull = "/dev/null";

// As on Node, `${os.hostname}` is the host's name.
const { cpus: _cpus, loadavg: _loadavg, networkInterfaces: _networkInterfaces, ...figures } = machine;
for (const get of [...Object.values(figures), user.homedir, user.tmpdir]) {
  Object.assign(get, { [Symbol.toPrimitive]: () => get() });
}

export default Object.defineProperties(
  { ...machine, ...user },
  {
    constants: { value: constants, enumerable: true },
    EOL: { value: EOL, enumerable: true, configurable: true },
    devNull: { value: devNull, enumerable: true, configurable: true },
  },
);
