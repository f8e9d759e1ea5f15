// Extensions reach what another file declares.
import { Bank, doubled, Late, length, toupper, type Vector } from "./parts";

const vector: Vector = [3, 4];
print((21).doubled(), vector.length, vector.x, length(vector), Bank.secret, toupper(97));
try {
  Bank.fail();
} catch (late: Late) {
  print("late by", late.minutes);
}
