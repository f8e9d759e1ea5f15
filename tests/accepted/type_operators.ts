// Mapped, conditional and template types.

type Getters<T> = { [K in keyof T as `get${Capitalize<K & string>}`]: () => T[K] };
export const getters: Getters<{ width: number }> = { getWidth: () => 1 };

type Parts<Path> = Path extends `${infer Head}/${infer Rest}` ? [Head, ...Parts<Rest>] : [Path];
export const parts: Parts<"a/b/c"> = ["a", "b", "c"];

type Frozen<T> = T extends Function ? T : T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;
export const frozen: Frozen<{ list: { at: number }[] }> = { list: [{ at: 1 }] };

type Digit<Text> = Text extends `${infer N extends number}` ? N : never;
export const seven: Digit<"7"> = 7;

type Keyed<T> = { [K in keyof T]: T[K] extends infer U extends K ? U : never };
export const keyed: Keyed<{ a: "a" }> = { a: "a" };

enum Only {
  One,
}
export let only = Only.One;
only = Only.One;

// `infer` inside an object type, and an optional pattern in a function type.
type Reducer<X> = X extends { reducer: infer R } ? R : X;
declare const reducer: Reducer<{ reducer: (state: number) => void; prepare: 1 }>;
reducer(1);
declare const configure: ({ size }?: { size: number }) => void;
configure();
