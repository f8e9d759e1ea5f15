// The members of an enum that `tsc` has compiled are cached as constants, until one changes.
const State: any = {};
const names = ["A", "B", "C", "D", "E", "F", "G", "H", "I", "J"];
for (const name of names) State[(State[name] = names.indexOf(name))] = name;
const read = () => `${State.A} ${State.I} ${State.J}`;
const changes = [
  () => (State.J = 8),
  () => delete State.I,
  () => (State[(State.I = 20)] = "I"),
  () => Object.defineProperty(State, "I", { get: () => "got" }),
  () => State.A++,
];
for (const change of changes) {
  let last = "";
  for (let i = 0; i < 100; i++) last = read();
  change();
  console.log(last, "then", read());
}
console.log(Object.keys(State).join());
export {};
