//! Compile and run TypeScript as native code: the tsir library facade and the tsirc command.
