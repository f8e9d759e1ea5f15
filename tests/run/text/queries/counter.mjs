let count = 0;
export const next = () => ++count;
export const query = new URL(import.meta.url).search;
export const name = import.meta.filename.split("/").pop();
