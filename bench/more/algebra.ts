// Differentiates and simplifies formulas: a class hierarchy, a visitor, instanceof, and many short-lived trees.

interface Visitor<R> {
  constant(node: Constant): R;
  variable(node: Variable): R;
  sum(node: Sum): R;
  product(node: Product): R;
}

abstract class Formula {
  abstract accept<R>(visitor: Visitor<R>): R;
  abstract at(x: number): number;
}

class Constant extends Formula {
  static readonly ZERO = new Constant(0);
  static readonly ONE = new Constant(1);
  readonly value: number;
  constructor(value: number) {
    super();
    this.value = value;
  }
  accept<R>(visitor: Visitor<R>): R {
    return visitor.constant(this);
  }
  at(): number {
    return this.value;
  }
}

class Variable extends Formula {
  accept<R>(visitor: Visitor<R>): R {
    return visitor.variable(this);
  }
  at(x: number): number {
    return x;
  }
}

abstract class Binary extends Formula {
  readonly left: Formula;
  readonly right: Formula;
  constructor(left: Formula, right: Formula) {
    super();
    this.left = left;
    this.right = right;
  }
}

class Sum extends Binary {
  static of(left: Formula, right: Formula): Formula {
    if (left instanceof Constant && right instanceof Constant) return new Constant(left.value + right.value);
    if (left instanceof Constant && left.value === 0) return right;
    return right instanceof Constant && right.value === 0 ? left : new Sum(left, right);
  }
  accept<R>(visitor: Visitor<R>): R {
    return visitor.sum(this);
  }
  at(x: number): number {
    return this.left.at(x) + this.right.at(x);
  }
}

class Product extends Binary {
  static of(left: Formula, right: Formula): Formula {
    if (!(left instanceof Constant)) return right instanceof Constant ? Product.of(right, left) : new Product(left, right);
    if (right instanceof Constant) return new Constant(left.value * right.value);
    return left.value === 0 ? Constant.ZERO : left.value === 1 ? right : new Product(left, right);
  }
  accept<R>(visitor: Visitor<R>): R {
    return visitor.product(this);
  }
  at(x: number): number {
    return this.left.at(x) * this.right.at(x);
  }
}

class Derivative implements Visitor<Formula> {
  constant(): Formula {
    return Constant.ZERO;
  }
  variable(): Formula {
    return Constant.ONE;
  }
  sum({ left, right }: Sum): Formula {
    return Sum.of(left.accept(this), right.accept(this));
  }
  product({ left, right }: Product): Formula {
    return Sum.of(Product.of(left.accept(this), right), Product.of(left, right.accept(this)));
  }
}

const printer: Visitor<string> = {
  constant: (node) => String(node.value),
  variable: () => "x",
  sum: (node) => `(${node.left.accept(printer)} + ${node.right.accept(printer)})`,
  product: (node) => `${node.left.accept(printer)} * ${node.right.accept(printer)}`,
};

let seed = 11;
function below(bound: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % bound;
}

function invent(depth: number): Formula {
  if (depth === 0) return below(2) === 0 ? new Variable() : new Constant(1 + below(4));
  return (below(2) === 0 ? Sum : Product).of(invent(depth - 1), invent(depth - 1));
}

const derivative = new Derivative();
let [total, printed] = [0, 0];
for (let round = 0; round < 12000; round++) {
  const first = invent(6).accept(derivative);
  total += Math.log1p(first.accept(derivative).accept(derivative).at(0.25));
  printed += first.accept(printer).length;
}
console.log(`total ${total.toFixed(3)}, ${printed} characters`);
