// A stream finishes even if its own `_write` ends it, as the receiver of `ws` does at a closing frame.
import { Writable } from "node:stream";

const stream: Writable = new Writable({
  write(_chunk, _encoding, done) {
    stream.end();
    done();
  },
});
for (const name of ["finish", "close"]) stream.on(name, () => console.log(name));
stream.write("last");
