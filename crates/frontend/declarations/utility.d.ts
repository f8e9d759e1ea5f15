// The type operators that every program may use.

type PropertyKey = string | number | symbol;
type Partial<Shape> = { [Key in keyof Shape]?: Shape[Key] };
type Required<Shape> = { [Key in keyof Shape]-?: Shape[Key] };
type Readonly<Shape> = { readonly [Key in keyof Shape]: Shape[Key] };
type Pick<Shape, Kept extends keyof Shape> = { [Key in Kept]: Shape[Key] };
type Omit<Shape, Dropped extends PropertyKey> = Pick<Shape, Exclude<keyof Shape, Dropped>>;
type Record<Keys extends PropertyKey, Value> = { [Key in Keys]: Value };
type Exclude<Union, Dropped> = Union extends Dropped ? never : Union;
type Extract<Union, Kept> = Union extends Kept ? Union : never;
type NonNullable<Value> = Value & {};
type Parameters<F extends (...args: any) => any> = F extends (...args: infer Args) => any ? Args : never;
type ReturnType<F extends (...args: any) => any> = F extends (...args: any) => infer Result ? Result : any;
type ConstructorParameters<C extends abstract new (...args: any) => any> =
  C extends abstract new (...args: infer Args) => any ? Args : never;
type InstanceType<C extends abstract new (...args: any) => any> =
  C extends abstract new (...args: any) => infer Instance ? Instance : any;
type ThisParameterType<F> = F extends (this: infer This, ...args: never) => any ? This : unknown;
type OmitThisParameter<F> = unknown extends ThisParameterType<F> ? F
  : F extends (...args: infer Args) => infer Result ? (...args: Args) => Result : F;
interface ThisType<This> {}


type Awaited<Value> = intrinsic;
type NoInfer<Value> = intrinsic;
type Uppercase<Text extends string> = intrinsic;
type Lowercase<Text extends string> = intrinsic;
type Capitalize<Text extends string> = intrinsic;
type Uncapitalize<Text extends string> = intrinsic;
