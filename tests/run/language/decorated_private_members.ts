// Decorators on private methods and accessors, and `accessor` fields with any name.
const reach: Record<string, any> = {};

function traced(target: any, context: any): any {
  const { kind, name, access } = context;
  console.log(kind, String(name), context.private, context.static, Object.keys(access).join());
  reach[`${kind} ${String(name)}`] = access;
  if (kind === "accessor") {
    return {
      get(this: unknown) {
        return target.get.call(this) + 1;
      },
      init: (value: number) => value * 10,
    };
  }
  return function (this: unknown, ...values: unknown[]) {
    return `<${target.apply(this, kind === "setter" ? [`${values[0]}!`] : values)}>`;
  };
}

function inspected(target: any, _context: ClassDecoratorContext): void {
  console.log(target.reveal());
}

const symbol = Symbol("symbol");
let evaluations = 0;
const keys = {
  get symbol(): typeof symbol {
    evaluations++;
    return symbol;
  },
  plain: "plain1",
} as const;

@inspected
class Vault {
  #text = "text";
  @traced accessor #count = 1;
  @traced accessor [keys.symbol] = 2;
  @traced accessor "two words" = 3;
  accessor [keys.plain] = 4;
  static accessor 7 = 5;

  @traced #open(how: string): string {
    return `open ${how}`;
  }
  @traced get #label(): string {
    return this.#text;
  }
  @traced set #label(value: string) {
    this.#text = value;
  }
  @traced static #secret(): string {
    return "secret";
  }
  static reveal(): string {
    return this.#secret();
  }
  use(): unknown[] {
    this.#label = "new";
    this.#count += 5;
    return [this.#open("wide"), this.#label, this.#count];
  }
}

const vault: any = new Vault();
console.log(vault.use(), vault[symbol], vault["two words"], vault.plain1++, vault.plain1, Vault[7], evaluations);
console.log(reach["method #open"].has(vault), reach["method #open"].has({}), reach["method #secret"].has(Vault));
reach["setter #label"].set(vault, "reached");
reach["accessor #count"].set(vault, 0);
console.log(reach["method #open"].get(vault)("again"), reach["getter #label"].get(vault), reach["accessor #count"].get(vault));
try {
  reach["method #open"].get({});
} catch (error) {
  console.log(error instanceof TypeError);
}

// A class in a function keeps its private methods in variables.
function make(): string {
  class Local {
    @traced #run(): string {
      return "local";
    }
    result = this.#run();
  }
  return new Local().result;
}
console.log(make(), make());
