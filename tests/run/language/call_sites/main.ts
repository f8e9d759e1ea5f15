// `Error.prepareStackTrace` is given the frames, and those of async callers follow the running ones.
const usual = (Error as any).prepareStackTrace;
function sites(): any[] {
  (Error as any).prepareStackTrace = (_: Error, all: any[]) => all;
  const all = new Error().stack as any;
  (Error as any).prepareStackTrace = usual;
  return all.filter((site: any) => site.getFileName()?.endsWith("main.ts") && site.getFunctionName()).slice(1);
}
const show = (site: any) =>
  [site.getFunctionName(), site.getLineNumber(), site.isAsync(), site.isConstructor(), site.isToplevel()].join();

class Job {
  constructor() {
    console.log(sites().map(show), sites()[0].getFileName().startsWith("file:///"));
  }
  static async start() {
    await null;
    return new Job();
  }
}
async function chained() {
  await Job.start().then((job) => job);
}
async function gathered() {
  await Promise.all([chained()]);
}
await gathered();
console.log(typeof new Error().stack);
export {};
