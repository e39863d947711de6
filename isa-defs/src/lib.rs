//! Tables of GCN instructions, formats, processors and hazards.
