import { promises } from "../../readline/interface.ts";

export const { Interface, createInterface } = promises;
export default promises;
