function* running(steps: number[]) {
  let sum = 0;
  const add = (step: number) => (sum += step);
  for (const step of steps) yield add(step);
}
