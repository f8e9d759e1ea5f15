// A number is taken for a counter, which never gets near 2^51, only if it starts far from there.
function rising(): number[] {
  const seen: number[] = [];
  for (let round = 0; round < 2; round++) {
    let x = 2 ** 53 - 2;
    for (let i = 0; i < 4; i++) seen.push(++x - 2 ** 53);
  }
  return seen;
}

function falling(): number[] {
  const seen: number[] = [];
  for (let round = 0; round < 2; round++) {
    let x = -(2 ** 51) + 20;
    for (let i = 0; i < 4; i++) {
      x -= 16;
      seen.push((x + 2 ** 51) % 7, (x + 2 ** 51) * 0);
    }
  }
  return seen;
}

function withoutALoopOfItsOwn(count: number): number[] {
  const seen: number[] = [];
  for (let i = 0; i < count; i++) {
    const edge = 2251799813685248 - (i & 1);
    seen.push((2251799813685248 - (edge + 3)) % 2, (edge + 16) * 4 + 1);
  }
  return seen;
}

function restarted(count: number): number[] {
  const seen: number[] = [];
  let x = 0;
  for (let i = 0; i < count; i++) {
    x = i === 2 ? 2251799813685247 : x + 1;
    seen.push((2251799813685248 - x) % 5);
  }
  return seen;
}

function asAnIndex(text: string, list: number[]): unknown[] {
  const seen: unknown[] = [];
  for (let i = 4294967295; i < 4294967299; i++) {
    seen.push(list[i], text.charCodeAt(i), text.slice(i, i + 2), text.slice(0, i), text.startsWith("a", i));
  }
  return seen;
}

console.log(rising(), falling(), withoutALoopOfItsOwn(2), restarted(7));
console.log(asAnIndex("abc", [1, 2, 3]).join());
