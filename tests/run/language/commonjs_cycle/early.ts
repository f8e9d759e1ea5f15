import { late } from "./main";
console.log("early sees", late);
export const read = () => late;
