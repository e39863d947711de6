//! Builds a document straight as MessagePack, which is how an object file holds it.

use rmp::encode::{self, ByteBuf};

pub(super) trait Pack {
    fn pack(self, bytes: &mut ByteBuf);
}

macro_rules! pack_numbers {
    ($($ty:ty),*) => {$(
        impl Pack for $ty {
            fn pack(self, bytes: &mut ByteBuf) {
                let Ok(_) = encode::write_uint(bytes, self.into());
            }
        }
    )*};
}
pack_numbers!(u16, u32, u64);

impl Pack for bool {
    fn pack(self, bytes: &mut ByteBuf) {
        let Ok(()) = encode::write_bool(bytes, self);
    }
}

impl Pack for &str {
    fn pack(self, bytes: &mut ByteBuf) {
        let Ok(()) = encode::write_str(bytes, self);
    }
}

impl Pack for String {
    fn pack(self, bytes: &mut ByteBuf) {
        self.as_str().pack(bytes);
    }
}

impl<T: Pack, const N: usize> Pack for [T; N] {
    fn pack(self, bytes: &mut ByteBuf) {
        let Ok(_) = encode::write_array_len(bytes, N as u32);
        for item in self {
            item.pack(bytes);
        }
    }
}

/// A MessagePack map under construction. Its keys keep the order in which they are added.
pub(super) struct Map {
    count: u32,
    entries: ByteBuf,
}

impl Map {
    pub fn new() -> Self {
        // Enough for the description of an argument, which most maps are.
        Self { count: 0, entries: ByteBuf::with_capacity(192) }
    }

    pub fn with(mut self, key: impl Pack, value: impl Pack) -> Self {
        self.count += 1;
        key.pack(&mut self.entries);
        value.pack(&mut self.entries);
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Pack>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Adds a flag that is left out when false.
    pub fn with_flag(self, key: &str, flag: bool) -> Self {
        self.with_some(key, flag.then_some(true))
    }

    pub fn unless_empty(self) -> Option<Self> {
        (self.count > 0).then_some(self)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = ByteBuf::new();
        self.pack(&mut bytes);
        bytes.into_vec()
    }
}

impl Pack for Map {
    fn pack(self, bytes: &mut ByteBuf) {
        let Ok(_) = encode::write_map_len(bytes, self.count);
        bytes.as_mut_vec().extend_from_slice(self.entries.as_slice());
    }
}

pub(super) struct List {
    count: u32,
    items: ByteBuf,
}

impl List {
    pub fn of(maps: impl Iterator<Item = Map>) -> Self {
        let mut list = Self { count: 0, items: ByteBuf::with_capacity(2048) };
        for map in maps {
            list.count += 1;
            map.pack(&mut list.items);
        }
        list
    }

    pub fn unless_empty(self) -> Option<Self> {
        (self.count > 0).then_some(self)
    }
}

impl Pack for List {
    fn pack(self, bytes: &mut ByteBuf) {
        let Ok(_) = encode::write_array_len(bytes, self.count);
        bytes.as_mut_vec().extend_from_slice(self.items.as_slice());
    }
}
