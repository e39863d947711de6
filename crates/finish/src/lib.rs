//! Adds waits, hazard padding and far branches to allocated GCN code.
//!
//! The steps, in the order in which they must run:
//!
//! 1. `tidy_branches(&mut Code)`
//! 2. `shorten(&mut Code, Machine)`
//! 3. `insert_waits(&mut Code, Machine)`
//! 4. `pad_hazards(&mut Code, Machine)`
//! 5. `relax_branches(Code, Machine) -> Listing`
//! 6. `count_registers(&Listing, &Processor) -> RegisterUse`
