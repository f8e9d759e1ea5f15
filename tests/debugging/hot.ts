function square(x: number): number {
  if (x === 900) console.log("reached");
  return x * x;
}

function sum(limit: number, label: string): number {
  let total = 0;
  for (let i = 0; i < limit; i++) total += square(i);
  console.log(label, total);
  return total;
}

sum(1000, "squares");
