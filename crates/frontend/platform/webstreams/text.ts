// https://encoding.spec.whatwg.org/#interface-textencoderstream and #interface-textdecoderstream

import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, wrongType } from "../internal/errors.ts";
import { TextDecoder } from "../web/encoding.ts";
import { CORE, coreOf } from "./brand.ts";
import { TransformCore } from "./core/transform.ts";
import { Pair } from "./pair.ts";
import type { ReadableStream } from "./readable.ts";
import type { WritableStream } from "./writable.ts";

class EncoderPair extends Pair {
  constructor() {
    /** The first half of a surrogate pair, if a chunk has ended in one. */
    let held = "";
    const emit = (text: string): unknown => text && core.enqueue(new Uint8Array($Bytes.encode(text, "utf8")));
    const transform = (chunk: unknown): void => {
      const text = held + String(chunk);
      held = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : "";
      emit(held ? text.slice(0, -1) : text);
    };
    const core = new TransformCore({ transform, flush: () => emit(held) }).start();
    super(core.output.stream, core.input);
  }
}

const encoder = (stream: unknown): EncoderPair => coreOf(stream, EncoderPair, "TextEncoderStream");

export class TextEncoderStream {
  readonly [CORE] = new EncoderPair();

  get encoding(): string {
    encoder(this);
    return "utf-8";
  }

  get readable(): ReadableStream {
    return encoder(this).readable;
  }

  get writable(): WritableStream {
    return encoder(this).writable;
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { readable, writable } = encoder(this);
    return showWith(this, { encoding: "utf-8", readable, writable }, depth, options);
  }
}
webInterface(TextEncoderStream);

class DecoderPair extends Pair {
  readonly decoder: TextDecoder;

  constructor(decoder: TextDecoder) {
    const emit = (text: string): unknown => text && core.enqueue(text);
    const transform = (chunk: unknown): void => {
      if (chunk === undefined) throw wrongType("chunk", "an instance of ArrayBuffer or ArrayBufferView", chunk);
      emit(decoder.decode(chunk, { stream: true }));
    };
    const core = new TransformCore({ transform, flush: () => emit(decoder.decode()) }).start();
    super(core.output.stream, core.input);
    this.decoder = decoder;
  }
}

const decoding = (stream: unknown): DecoderPair => coreOf(stream, DecoderPair, "TextDecoderStream");

export class TextDecoderStream {
  readonly [CORE]: DecoderPair;

  constructor(label: unknown = "utf-8", options: object | undefined = undefined) {
    this[CORE] = new DecoderPair(new TextDecoder(label, options));
  }

  get encoding(): string {
    return decoding(this).decoder.encoding;
  }

  get fatal(): boolean {
    return decoding(this).decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return decoding(this).decoder.ignoreBOM;
  }

  get readable(): ReadableStream {
    return decoding(this).readable;
  }

  get writable(): WritableStream {
    return decoding(this).writable;
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { decoder, readable, writable } = decoding(this);
    const { encoding, fatal, ignoreBOM } = decoder;
    return showWith(this, { encoding, fatal, ignoreBOM, readable, writable }, depth, options);
  }
}
webInterface(TextDecoderStream);
