//! Writes GCN assembly, ELF objects and HSA code objects.
