export class Ruler {
  length = 30;
}
