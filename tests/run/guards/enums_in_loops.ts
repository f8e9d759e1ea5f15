// A member of an enum is a constant, but reading it before the enum's declaration has run still throws.
function total(rounds: number): number {
  let sum = 0;
  for (let round = 0; round < rounds; round++) sum += Size.Large;
  return sum;
}

try {
  console.log(total(3));
} catch (error) {
  console.log(error instanceof TypeError);
}

enum Size {
  Large = 7,
}
console.log(total(3));
