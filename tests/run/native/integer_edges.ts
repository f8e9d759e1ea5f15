// Each operator of each integer type, in hot loops, against the same on bigints.
const edges = [0n, 1n, -1n, 2n, 7n, -7n, 31n, 33n, 64n, 127n, 128n, 255n, -32768n, 65535n];
edges.push(2n ** 31n - 1n, -(2n ** 31n), 2n ** 32n - 1n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 64n - 1n);

function expected(left: bigint, right: bigint, bits: number, isSigned: boolean): unknown[] {
  const [own, wide] = [bits, Math.max(bits, 32)].map((width) => (value: bigint) =>
    isSigned || width > bits ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value));
  const [a, b, width] = [own(left), own(right), Math.max(bits, 32)];
  const count = BigInt.asUintN(64, b) % BigInt(width);
  const results = [a + b, a - b, a * b, b ? a % b : 0n, a & b, a | b, a ^ b, a << count, a >> count, -a, ~a].map(wide);
  return [...results, BigInt.asUintN(width, a) >> count, own(b ? a / b : 0n), own(a + 1n), a < b, a >= b, a === b, !a, a < 5, Number(a)];
}

function compare(name: string, bits: number, isSigned: boolean, actual: (left: any, right: any) => unknown[]): void {
  let wrong = 0;
  for (const left of edges) {
    for (const right of edges) {
      const [a, b] = [left, right].map((edge) => (bits === 64 ? edge : Number(BigInt.asIntN(40, edge))));
      if (`${actual(a, b)}` !== `${expected(left, right, bits, isSigned)}`) wrong++;
    }
  }
  print(name, wrong);
}

compare("i8", 8, true, (a: i8, b: i8) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <i8>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("u8", 8, false, (a: u8, b: u8) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <u8>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("i16", 16, true, (a: i16, b: i16) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <i16>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("u16", 16, false, (a: u16, b: u16) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <u16>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("i32", 32, true, (a: i32, b: i32) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <i32>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("u32", 32, false, (a: u32, b: u32) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <u32>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("i64", 64, true, (a: i64, b: i64) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <i64>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});

compare("u64", 64, false, (a: u64, b: u64) => {
  let next = a;
  next++;
  return [a + b, a - b, a * b, a % b, a & b, a | b, a ^ b, a << b, a >> b, -a, ~a, a >>> b, <u64>(a / b), next, a < b, a >= b, a === b, !a, a < 5, +a];
});
