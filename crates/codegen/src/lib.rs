//! Turns IR into GCN instructions.
