//! Register allocation, through the public API.

mod experiments;
mod kernels;
mod options;
mod pairs;
mod spilling;
