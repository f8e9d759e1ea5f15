// How `Intl` sees Temporal's objects, in a program that has those.

export interface View {
  /** The name of its class. */
  kind: string;
  /** What its getters give. */
  fields: Record<string, any>;
}

export const linkedTemporal: { view?(value: unknown): View | undefined } = {};
