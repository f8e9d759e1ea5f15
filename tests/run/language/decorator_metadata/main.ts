// `emitDecoratorMetadata` describes each kind of type as `tsc` does, and keeps the imports that it needs.
import * as parts from "./parts";
import { Clock, type Colour, type Handler, type Level, type Name, type Options } from "./parts";

const show = (value: any): string => (Array.isArray(value) ? `[${value.map(show)}]` : String(value?.name));
Object.assign(Reflect, {
  metadata: (key: string, value: unknown) => (_: object, member?: string) => console.log(member, key, show(value)),
});
const mark = (..._: unknown[]): any => {};

@mark
class Service<T> {
  @mark parent?: Service<T>;
  @mark untyped = 1;
  @mark static nullable: string | null;
  constructor(a: Clock, b: parts.Clock, c: Options, d: Level, e: Colour, f: Name, g: Handler, h: T) {}
  @mark method(a: string[], b: [1], c: Date, d: Map<1, 2>, e: boolean, f: 1 | 2, g: bigint, ...h: symbol[]): void {}
  @mark async later(a: Record<string, 1>, b: ReadonlyArray<1>, c: any, d: () => 1, e: `a${string}`, f: Function) {}
  onlyParameter(@mark a: Promise<1>, b: typeof Clock, c: undefined): number {
    return 0;
  }
  @mark get value(): number {
    return 0;
  }
  set value(next: number) {}
}

@mark
class NoConstructor {}

console.log(String(NoConstructor).startsWith("class "), process.mainModule === module);
