import { Readline } from "../../readline/cursor.ts";
import { askForPromise, initializeReader, LineReader } from "../../readline/interface.ts";

export { Readline };

export class Interface extends LineReader {
  constructor(...values: unknown[]) {
    super();
    initializeReader(this, values);
  }

  question(query: string, options?: object): Promise<unknown> {
    return askForPromise.call(this, query, options);
  }
}

export const createInterface = (...values: unknown[]): Interface => new Interface(...values);

export default { Interface, Readline, createInterface };
