//! Adds waits, hazard padding and far branches to allocated GCN code.
