// https://streams.spec.whatwg.org/#pull-into-descriptor: a buffer that a read of a byte stream waits to have filled.

type ViewClass = new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView;

/** The bytes of a view in a buffer of their own. The view's buffer is detached, so nothing else can change them. */
export function takeBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array((buffer as ArrayBuffer).transferToFixedLength(), byteOffset, byteLength);
}

export const elementSizeOf = (view: ArrayBufferView): number => (view as Uint8Array).BYTES_PER_ELEMENT ?? 1;

/** As on Node, a read into a `Buffer` gives a `Buffer`, whose public constructor is deprecated. */
function classOf(view: ArrayBufferView): ViewClass {
  const Class = view.constructor as ViewClass & { isBuffer?: unknown; from: Callback };
  if (!Class.isBuffer) return Class;
  return function OfBuffer(buffer: ArrayBuffer, offset: number, length: number): unknown {
    return Class.from(buffer, offset, length);
  } as unknown as ViewClass;
}

export class PullInto {
  buffer: ArrayBuffer;
  /** It and the rest count bytes. */
  filled = 0;
  readonly #bufferLength: number;
  readonly #offset: number;
  readonly #length: number;
  readonly #least: number;
  readonly #elementSize: number;
  readonly #Class: ViewClass;
  /** Whether its reader has released the lock. */
  isAbandoned = false;

  constructor(view: ArrayBufferView, leastElements: number) {
    this.#offset = view.byteOffset;
    this.#length = view.byteLength;
    this.#elementSize = elementSizeOf(view);
    this.#least = leastElements * this.#elementSize;
    this.#Class = classOf(view);
    this.buffer = (view.buffer as ArrayBuffer).transferToFixedLength();
    this.#bufferLength = this.buffer.byteLength;
  }

  get isReady(): boolean {
    return this.filled >= this.#least;
  }

  get isMidElement(): boolean {
    return this.filled % this.#elementSize !== 0;
  }

  get unfilled(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.buffer, this.#offset + this.filled, this.#length - this.filled);
  }

  fits(count: number): boolean {
    return this.filled + count <= this.#length;
  }

  /** Whether a view starts where the unfilled part does, in what may be the same buffer after a transfer. */
  continuesAt(view: ArrayBufferView): boolean {
    return view.byteOffset === this.#offset + this.filled && view.buffer.byteLength === this.#bufferLength;
  }

  /** Takes the buffer back from the source. */
  reclaim(buffer: ArrayBuffer): void {
    this.buffer = buffer.transferToFixedLength();
  }

  /** How many of some bytes it takes: whole elements if that makes it ready, and otherwise all. */
  intakeOf(available: number): number {
    const most = Math.min(this.filled + available, this.#length);
    const whole = most - (most % this.#elementSize);
    return (whole >= this.#least ? whole : most) - this.filled;
  }

  append(bytes: Uint8Array): void {
    this.unfilled.set(bytes);
    this.filled += bytes.length;
  }

  copyOfFilled(): Uint8Array {
    return new Uint8Array(this.buffer, this.#offset, this.filled).slice();
  }

  takeIncompleteElement(): Uint8Array {
    const count = this.filled % this.#elementSize;
    this.filled -= count;
    return this.unfilled.slice(0, count);
  }

  result(): ArrayBufferView {
    return new this.#Class(this.buffer, this.#offset, this.filled / this.#elementSize);
  }
}
