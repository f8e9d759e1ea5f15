// An exception cannot pass through C, so it ends the program.
// exit: 1
declare function qsort(items: int[], count: index, size: index, compare: (a: Opaque, b: Opaque) => int): void;
try {
  qsort([2, 1], 2, 4, () => {
    print("comparing");
    throw new Error("no order");
  });
} catch {
  print("caught");
}
