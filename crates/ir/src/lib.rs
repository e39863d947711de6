//! SSA form with LLVM's text syntax.
