class Holder {
  static /* not a part */ first() {}
  static // nor this
  second() {}
}
console.log(`${Holder.first}`, `${Holder.second}`);

const early = new Date("-000012-07-01T00:00Z");
console.log(early.toUTCString(), early.toISOString());
