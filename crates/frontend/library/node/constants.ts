import { constants as ofFiles } from "../fs/constants.ts";
import { constants as ofSystem } from "./os.ts";

export default { ...ofSystem.errno, ...ofSystem.signals, ...ofFiles };
