// Prints the primes below a limit: scripts/run examples/primes.ts 100

function* primesBelow(limit: number): Generator<number> {
  const composite = new Array<boolean>(limit).fill(false);
  for (let candidate = 2; candidate < limit; candidate++) {
    if (composite[candidate]) continue;
    yield candidate;
    for (let multiple = candidate * candidate; multiple < limit; multiple += candidate) {
      composite[multiple] = true;
    }
  }
}

const limit = Number(process.argv[2] ?? 100);
const primes = [...primesBelow(limit)];
console.log(`${primes.length} primes below ${limit}:`, primes);
