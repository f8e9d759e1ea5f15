// The small files in which the system describes its users and this process.

/** The lines of a file, or none if there is no such file. */
export function linesOf(path: string): string[] {
  let descriptor: number | undefined;
  try {
    descriptor = $Files.open(path, 0, 0);
    return $Bytes.decode(new Uint8Array($Files.readAll(descriptor)), "utf8").split("\n");
  } catch (error) {
    if ((error as { code?: string }).code === "ENOENT") return [];
    throw error;
  } finally {
    if (descriptor !== undefined) $Files.close(descriptor);
  }
}
