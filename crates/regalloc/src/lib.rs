//! Register allocation for GCN, with its checker.
