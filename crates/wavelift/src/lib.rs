//! A code generator for AMD GCN GPUs that needs no LLVM.
