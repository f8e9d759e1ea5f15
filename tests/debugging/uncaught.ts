function square(x: number): number {
  if (x === 900) throw new RangeError(`${x} is too large`);
  return x * x;
}

class Series {
  sum(limit: number): number {
    let total = 0;
    for (let i = 0; i < limit; i++) total += square(i);
    return total;
  }
}

new Series().sum(1000);
