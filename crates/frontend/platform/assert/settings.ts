// The settings of an instance of `Assert`. Its methods find them through their receiver.

export interface Settings {
  diff?: string;
  skipPrototype?: boolean;
}

export const settings = new WeakMap<object, Settings>();

export const settingsOf = (receiver: unknown): Settings => settings.get(receiver as object) ?? {};
