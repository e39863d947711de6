//! The allocator's typed indices, and a table that variables index.

use std::ops::{Add, Index, IndexMut};

use cranelift_entity::{EntityRef, entity_impl};
use wavelift_isa::Reg;
use wavelift_mir::{File, Var};

/// A web of a [`Problem`](crate::Problem).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct WebId(u32);
entity_impl!(WebId);

/// The number of a register within its file, or of a slot within the spill area.
///
/// Unlike a [`Reg`], it may lie beyond the hardware's registers, as a policy's answer does if more must be spilled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegNumber(pub u32);

impl RegNumber {
    pub const FIRST: Self = Self(0);

    /// The number of a register, if it is of this file.
    #[inline]
    pub fn of(reg: Reg, file: File) -> Option<Self> {
        let number = match file {
            File::Scalar => reg.as_sgpr(),
            File::Vector => reg.as_vgpr(),
            File::Accumulator => reg.as_agpr(),
            File::Slot => None,
        };
        number.map(|number| Self(number.into()))
    }

    /// The first `count` numbers.
    pub fn below(count: u32) -> impl Iterator<Item = Self> {
        (0..count).map(Self)
    }

    /// The register with this number, which must be within the budget.
    #[inline]
    pub fn in_file(self, file: File) -> Reg {
        match file {
            File::Vector => Reg::vgpr(self.0 as u16),
            File::Accumulator => Reg::agpr(self.0 as u16),
            File::Scalar | File::Slot => Reg::sgpr(self.0 as u16),
        }
    }

    /// How many registers a function needs in order to have `width` of them from this one on.
    #[inline]
    pub fn extent(self, width: u32) -> u32 {
        self.0 + width
    }
}

impl EntityRef for RegNumber {
    #[inline]
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Add<u32> for RegNumber {
    type Output = Self;

    #[inline]
    fn add(self, offset: u32) -> Self {
        Self(self.0 + offset)
    }
}

/// An entry for each variable of one file.
#[derive(Clone)]
pub struct VarMap<T>(Vec<T>);

impl<T: Clone> VarMap<T> {
    pub fn filled(value: T, var_count: usize) -> Self {
        Self(vec![value; var_count])
    }
}

impl<T> VarMap<T> {
    /// Adds the entry of the next variable.
    pub fn push(&mut self, entry: T) {
        self.0.push(entry);
    }
}

/// Takes the entries in the order of their variables.
impl<T> FromIterator<T> for VarMap<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T> Index<Var> for VarMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, var: Var) -> &T {
        &self.0[var.index()]
    }
}

impl<T> IndexMut<Var> for VarMap<T> {
    #[inline]
    fn index_mut(&mut self, var: Var) -> &mut T {
        &mut self.0[var.index()]
    }
}
