import { attempt, show } from "./show.ts";

function fail(message: string): never {
  throw new Error(message);
}

class Account {
  balance: number;
  constructor(balance: number) {
    if (balance < 0) fail("negative");
    this.balance = balance;
  }
  withdraw(amount: number): this {
    if (amount > this.balance) fail("too much");
    return this;
  }
  static open(balance: number): Account {
    return new Account(balance);
  }
}

class Savings extends Account {
  constructor() {
    super(-1);
  }
}

attempt(() => Account.open(-5));
attempt(() => new Savings());
attempt(() =>
  new Account(3)
    .withdraw(1)
    .withdraw(9)
    .withdraw(2),
);

const table = {
  find(key: string) {
    return fail(key);
  },
};
attempt(() => table.find("in a literal"));

function twice(flag: boolean) {
  if (flag) {
    fail("same");
  } else {
    fail("same");
  }
}
attempt(() => twice(true));
attempt(() => twice(false));

const missing = undefined as unknown as { inner: { value: number } };
attempt(function read() {
  return 1 + missing.inner.value;
});
attempt(() => [3, 1, 2].sort(function compare() { return fail("through a built-in"); }));
attempt(() => "x".repeat(-1));

function* count() {
  yield 1;
  fail("in a generator");
}
attempt(() => {
  for (const step of count()) console.log(step);
});

async function early() {
  fail("before awaiting");
}
early().catch(show);

async function late() {
  await null;
  show(new RangeError("after awaiting"));
}
late();
