// The names of the native extensions. They are looked for last, so any other declaration hides them.

type i8 = intrinsic;
type i16 = intrinsic;
type i32 = intrinsic;
type i64 = intrinsic;
type u8 = intrinsic;
type u16 = intrinsic;
type u32 = intrinsic;
type u64 = intrinsic;
type f16 = intrinsic;
type f32 = intrinsic;
type index = intrinsic;
type char = intrinsic;
type TypeOf<T> = intrinsic;

type s8 = i8;
type s16 = i16;
type s32 = i32;
type s64 = i64;
type byte = u8;
type short = i16;
type ushort = u16;
type int = i32;
type uint = u32;
type long = i64;
type ulong = u64;
type half = f16;
type float = f32;
type f64 = number;
type double = number;

interface Opaque {
  readonly "<address>": true;
}
interface Reference<T> extends Opaque {
  readonly "<target>": T;
  readonly [offset: number]: Reference<T>;
}
type Ref<T> = Reference<T>;

declare function print(...values: unknown[]): void;
declare function assert(condition: unknown, message?: unknown): void;
declare function sizeof<T>(value?: unknown): index;
declare function ReferenceOf<T>(place: T): Reference<T>;
declare function Ref<T>(place: T): Reference<T>;
declare function Dereference<T>(reference: Reference<T>): T;
declare function Deref<T>(reference: Reference<T>): T;
declare function LoadReference<T>(reference: Reference<T>): T;
