console.log("types ran");
export type Never = never;
export interface Unused {}
