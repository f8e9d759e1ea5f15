export class Clock {}
export interface Options {}
export enum Level { Low, High }
export enum Colour { Red = "red" }
export type Name = "a" | "b";
export type Handler = () => void;
