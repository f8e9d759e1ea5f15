import { constants as ofCrypto } from "../crypto/constants.ts";
import { constants as ofFiles } from "../fs/constants.ts";
import { constants as ofSystem } from "../os/constants.ts";

export default {
  ...ofSystem.dlopen,
  ...ofSystem.errno,
  ...ofSystem.priority,
  ...ofSystem.signals,
  ...ofFiles,
  ...ofCrypto,
};
