/** Prints an error's heading and the frames that are in these tests, without their folders. */
export function show(error: unknown): void {
  const [heading, ...frames] = String((error as Error).stack).split("\n");
  console.log(heading);
  for (const frame of frames.filter((frame) => frame.includes(".ts:"))) {
    console.log(frame.replace(/[^ (]*\//, ""));
  }
}

export function attempt(action: () => unknown): void {
  try {
    action();
  } catch (error) {
    show(error);
  }
}
