//! Turns tsir's low IR into object code with LLVM.
