//! GCN targets, argument layout, register budgets and descriptors.
