class Circle {
  constructor(public radius: any) {}
  get area() { return 3 * this.radius ** 2; }
}
const area = (shape: any) => shape.area ?? shape.side * shape.side;
function total(shapes: any) {
  let sum: any = 0;
  for (let i = 0; i < 3000; i++) sum += area(shapes[i % shapes.length]);
  return sum;
}
console.log(total([new Circle(1), { side: 2 }, { side: 0.5, name: "small" }]));
