//! The files that hold code between two passes.

mod finished_code;
mod low_ir;
mod machine_ir;
mod mutants;
mod sources;
