interface Named { name: string }
const flag: u8 = true; // error TS2322
const code: char = 1.5; // error TS2322
try {} catch (named: Named) {} // error TS1196
new Named(); // error TS2693
static class Only {}
new Only(); // error TS2511
function half(this: number) { return this / 2; }
"text".half(); // error TS2339
class Full { size = 0; grow() {} }
const lacking: Full = {}; // error TS2739
