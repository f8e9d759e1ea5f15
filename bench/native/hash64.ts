// biome-ignore-all lint/correctness/noPrecisionLoss: a sized integer reads its literal exactly.

// FNV-1a over a buffer, with each round's result stirred by shifts and multiplications.
function fnv(bytes: Uint8Array, seed: u64): u64 {
  let hash: u64 = 14695981039346656037 ^ seed;
  for (let i = 0; i < bytes.length; i++) hash = (hash ^ <u8>bytes[i]) * 1099511628211;
  return hash;
}

function stir(value: u64): u64 {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

const bytes = new Uint8Array(4096);
let state: u64 = 1;
for (let round = 0; round < 100000; round++) {
  for (let i = 0; i < 256; i++) state = stir(state + 0x9e3779b97f4a7c15);
  bytes[round % bytes.length] = <u8>state;
  state = fnv(bytes, state);
}
print(state);
