//! A strict emulator for GCN code objects.
