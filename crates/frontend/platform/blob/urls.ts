// https://w3c.github.io/FileAPI/#url: the blobs that have been given a URL.

import { wrongType } from "../internal/errors.ts";
import type { Blob } from "./blob.ts";
import { isBlob } from "./contents.ts";

const blobs = new Map<string, Blob>();

/** The URL means nothing outside this process, so it need not be hard to guess, and needs no source of secure bytes. */
export function createObjectUrl(blob: unknown): string {
  if (!isBlob(blob)) throw wrongType("obj", "an instance of Blob", blob);
  const digit = (): string => Math.floor(Math.random() * 16).toString(16);
  const url = `blob:nodedata:${"xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", digit)}`;
  blobs.set(url, blob as Blob);
  return url;
}

const keyOf = (url: string): string => url.split(/[?#]/, 1)[0];

export const findObjectUrl = (url: string): Blob | undefined => blobs.get(keyOf(url));

export function revokeObjectUrl(url: string): void {
  blobs.delete(keyOf(url));
}
