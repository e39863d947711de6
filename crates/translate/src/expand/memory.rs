//! Memory accesses on bytes. Each expansion is a function that takes a [`MemoryBuilder`].

mod access;
mod atomic;
mod buffer;
mod builder;
mod copy;
mod ordering;
mod pointer;

pub use access::{load, store};
pub use atomic::{Update, atomic_load, atomic_store, atomic_update};
pub use buffer::{BufferPlace, load_buffer, make_resource, store_buffer, update_buffer};
pub use builder::MemoryBuilder;
pub use copy::{copy, copy_overlapping, fill, repeat_pattern};
pub use ordering::{Synchronisation, fence};
pub use pointer::Pointer;
