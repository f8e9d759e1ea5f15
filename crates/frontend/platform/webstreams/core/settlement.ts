// A promise that is made only if it is asked for, as few of `closed` and `ready` ever are.

import { ignore } from "../arguments.ts";

export class Settlement {
  #status: "pending" | "fulfilled" | "rejected" = "pending";
  /** Gives the reason, which is costly to make if it is a new error. */
  #reason: () => unknown = ignore;
  #resolvers: PromiseWithResolvers<void> | undefined;

  /** Its rejection never counts as unhandled. */
  get promise(): Promise<void> {
    if (!this.#resolvers) {
      this.#resolvers = Promise.withResolvers();
      this.#deliver();
    }
    return this.#resolvers.promise;
  }

  get isPending(): boolean {
    return this.#status === "pending";
  }

  /** If it has settled already, a new promise takes the place of the old. */
  reset(): void {
    if (this.isPending) return;
    this.#status = "pending";
    this.#resolvers = undefined;
  }

  fulfil(): void {
    if (!this.isPending) return;
    this.#status = "fulfilled";
    this.#deliver();
  }

  /** This too replaces a promise that has settled. */
  reject(reason: () => unknown): void {
    this.reset();
    this.#status = "rejected";
    this.#reason = reason;
    this.#deliver();
  }

  #deliver(): void {
    if (!this.#resolvers || this.isPending) return;
    if (this.#status === "fulfilled") return this.#resolvers.resolve();
    this.#resolvers.promise.catch(ignore);
    this.#resolvers.reject(this.#reason());
  }
}
