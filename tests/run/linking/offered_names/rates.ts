const rate = 1.25;
console.log("rates run first");
