// Bigints whose high bits are dropped are computed as words, and in full when a guard fails half-way.

function mix(values: bigint[], steps: number[]): bigint[] {
  let [unsigned, signed, masked] = [14695981039346656037n, -1n, 0n];
  for (let index = 0; index < values.length; index++) {
    unsigned = BigInt.asUintN(64, (unsigned ^ BigInt(steps[index])) * 1099511628211n + values[index]);
    signed = BigInt.asIntN(32, signed * values[index] - unsigned);
    masked = ((masked | 5n) * (values[index] & -2n) + BigInt(steps[index])) & 0xffff_ffff_ffff_ffffn;
  }
  return [unsigned, signed, masked];
}

const values = [3n, -(2n ** 70n) - 1n, 2n ** 200n + 9n, 2n ** 63n];
for (const odd of [7, -7, -0, 2 ** 53, 1.5, "12"]) {
  try {
    console.log(mix(values, [1, odd as number, 3, 4]));
  } catch (error: any) {
    console.log(error.name);
  }
}
console.log(mix([1n, Object(6n)], [1, 2]));
BigInt.asUintN = (_, value) => value % 1000n;
console.log(mix(values, [1, 2, 3, 4]));
