import "../../stream/readable.ts";

import { promises } from "../../stream/promises.ts";

export const { finished, pipeline } = promises;
export default promises;
