// 64-bit integers go to and from a clone without their boxes, but for those whose bits are a bigint's or a throw's.
function rotate(word: u64, rounds: number): u64 {
  let result: u64 = word;
  for (let outer = 0; outer < rounds; outer++) {
    for (let inner = 0; inner < 8; inner++) result = (result << 8n) | (result >> 56n);
  }
  return result;
}

function negate(word: i64, depth: number): i64 {
  if (depth < 0) throw new RangeError("too deep");
  if (depth === 0) return word;
  const next: i64 = 0n - word;
  return negate(next, depth - 1);
}

class State {
  word: i64 = 1n;
}

function main(words: u64[], rounds: number): void {
  const state = new State();
  for (const word of words) {
    const same = rotate(rotate(word, rounds), rounds);
    const signed: i64 = same;
    state.word = state.word - signed;
    print(same, negate(signed, 2), negate(signed, 3), state.word);
    try {
      negate(signed, -1);
    } catch (error) {
      print((error as Error).message);
    }
  }
}

main([0n, 1n, 0xffffffffffffffffn, 0xfff4000000001000n, 0xfff6000000001000n, 0x8000000000000000n], 1);
main([5n], "1" as any);
