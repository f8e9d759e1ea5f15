// Specifiers are followed through wrappers, tables, other modules and paths.
import "./src/load.ts";
