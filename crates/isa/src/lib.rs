//! Encodes, decodes and prints GCN instructions.
