// Moves a terminal's cursor.

export interface Output {
  write(text: string, callback?: Callback): boolean;
}

function send(output: Output | undefined, commands: string[], callback?: Callback): boolean {
  if (output && commands.length > 0)
    return output.write(commands.map((command) => `\x1b[${command}`).join(""), callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

export function cursorTo(output: Output, column: number, row?: number | Callback, callback?: Callback): boolean {
  if (typeof row === "function") return cursorTo(output, column, undefined, row);
  return send(output, [typeof row === "number" ? `${row + 1};${column + 1}H` : `${column + 1}G`], callback);
}

export function moveCursor(output: Output, right: number, down: number, callback?: Callback): boolean {
  const step = (by: number, back: string, forth: string): string[] => (by ? [by < 0 ? -by + back : by + forth] : []);
  return send(output, [...step(right, "D", "C"), ...step(down, "A", "B")], callback);
}

export function clearLine(output: Output, side: number, callback?: Callback): boolean {
  return send(output, [side < 0 ? "1K" : side > 0 ? "0K" : "2K"], callback);
}

export function clearScreenDown(output: Output, callback?: Callback): boolean {
  return send(output, ["0J"], callback);
}
