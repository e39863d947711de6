//! The input's operations on words and their types. Instructions, intrinsics and constant expressions share them.

pub mod address_space;
pub mod arithmetic;
pub mod cast;
pub mod element_pointer;
pub mod inputs;
pub mod launch_facts;
pub mod load_store;
pub mod registers;
pub mod stack;
pub mod vector;
