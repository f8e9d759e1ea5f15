// At a terminal, readline edits the line, recalls its history and completes, with the same output as Node's.
import { EventEmitter } from "node:events";
import readline from "node:readline";

process.env.TERM = "xterm";

let shown = "";
const terminal: any = Object.assign(new EventEmitter(), {
  columns: 20,
  write: (text: string) => void (shown += text),
  pause() {},
  resume() {},
});
const completer = (line: string) => [["print", "prince", "quit"].filter((word) => word.startsWith(line)), line];
const lines = readline.createInterface({ input: terminal, output: terminal, terminal: true, completer });

function press(label: string, ...keys: string[]): void {
  for (const key of keys) terminal.emit("data", key);
  console.log(label, JSON.stringify([lines.line, lines.cursor, lines.getCursorPos(), shown]));
  shown = "";
}

lines.on("line", (line) => console.log("line:", line)).prompt();
press("typing", "one two", "x", "\x7f");
press("words", "\x1bb", "あ", "😀", "\x1b[D", "\x17");
press("cut and paste", "\x0b", "\x01", "\x19");
press("undo", "\x1f");
press("wrapping", "\x05", ..."a line that wraps", "\x1b[H");
press("enter", "\r", "\n", "other", "\r");
press("history", "\x1b[A", "\x1b[A", "\x1b[B", "\x15");
press("search", "on", "\x1b[A", "\x15");
press("completion", "p", "\t", "\t", "t", "\r");
press("a pasted tab", "p\tq", "\r");

// Replacing this method is the usual way to mask a password.
lines.question("Password: ", (answer) => console.log("answer:", answer));
(lines as any)._writeToOutput = () => terminal.write("*");
press("masked", ..."abc", "\x7f", "\r");

lines.once("SIGINT", () => console.log("interrupted")).on("close", () => console.log("closed"));
press("the end", "\x03", "\x04");
