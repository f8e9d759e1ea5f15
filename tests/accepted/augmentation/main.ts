// Other files add to what `export =` names, as the declarations of many packages do.
import tool from "tool";
import "tool/plugin";

const made: tool.Made = tool.extra().chain();
const size: number = made.size + tool("a").wrapped.inner;
console.log(size);
