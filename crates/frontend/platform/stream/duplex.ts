// The duplex streams, complete with the members that are built on other streams.

import "./readable.ts";

import { Duplex as Bare, type Duplexer } from "./core/duplex.ts";
import { duplexFrom } from "./duplex_from.ts";
import { PassThrough as BarePassThrough, Transform as BareTransform } from "./core/transform.ts";

// Importing a name runs only the file that defines it. So these are defined here, and not merely exported again.
export const Transform = BareTransform;
export const PassThrough = BarePassThrough;

export const Duplex = Object.assign(Bare, { from: (body: unknown): Duplexer => duplexFrom(body) });
