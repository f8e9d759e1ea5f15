import { promises } from "../../stream/pipeline.ts";

export const { finished, pipeline } = promises;
export default promises;
