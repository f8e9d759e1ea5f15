const buffer = new ArrayBuffer(2, { maxByteLength: 5 });
const value: any = {
  valueOf() {
    buffer.resize(5);
    return 9;
  },
};
console.log(new Uint8Array(buffer).with(4, value));
