import * as zlib from "node:zlib";

class Eager extends (zlib as any).Inflate {
  _processChunk(chunk: Buffer): string {
    this._handle.writeSync(zlib.constants.Z_FINISH, chunk, 0, chunk.length, this._outBuffer, 0, 5);
    return this._outBuffer.toString("latin1", 0, 5);
  }
}
const inflater = new Eager().on("error", () => {});
console.log(inflater._processChunk(zlib.deflateSync("first and last")));
