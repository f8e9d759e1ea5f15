// Tuples are structs, whether they are lent to C or come from it; and a C function is a value.
type Time = [second: int, minute: int, hour: int, day: int, month: int, year: int, weekday: int, yearday: int, isSummer: int, offset: long, zone: string];
declare function gmtime(seconds: Reference<long>): Reference<Time>;
declare function gmtime_r(seconds: Reference<long>, into: Reference<Time>): Opaque;
declare function strtol(text: string, end: Reference<string>, radix: int): long;
declare function memcpy(to: Opaque, from: Opaque, size: index): Opaque;
declare function cbrt(x: number): number;
declare function bsearch(key: Ref<int>, items: int[], count: index, size: index, compare: (a: Ref<int>, b: Ref<int>) => int): Opaque;

let seconds: long = 1000000000;
const theirs = gmtime(Ref(seconds));
print(Deref(theirs).year, Deref(theirs).hour, Deref(theirs).zone, theirs === gmtime(Ref(seconds)));

const ours = new Time();
gmtime_r(Ref(seconds), ours);
print(Deref(ours).day, Deref(ours).month, sizeof<Time>());

const rest = new string();
print(strtol("7fffffffffffffff rest", rest, 16), Deref(rest));

let single: f32 = 1;
const bits = new u32();
memcpy(bits, Ref(single), 4);
print(Deref(bits).toString(16), [8, 27].map(cbrt).map(Math.round), typeof cbrt);

let sought: int = 5;
for (; sought < 7; sought++) print(bsearch(Ref(sought), [1, 3, 5], 3, 4, (a, b) => Deref(a) - Deref(b)) !== null);

try {
  Deref(<Ref<int>>(<any>{ address: 8 }));
} catch (error: TypeError) {
  print("no forged address");
}
