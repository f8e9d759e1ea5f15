interface Size {
  width: number;
}
console.log("only a type is used, so this never runs");
