//! Tables with an entry for each register file, or for each variable in them.

use std::ops::{Index, IndexMut};

use wavelift_mir::{File, Function, Var};

/// There are no spill slots yet.
pub const FILES: [File; 3] = [File::Scalar, File::Vector, File::Accumulator];

#[derive(Clone, Copy, Default)]
pub struct PerFile<T>([T; FILES.len()]);

/// A number of SGPRs, of VGPRs and of AGPRs.
pub type Counts = PerFile<u32>;

impl<T> PerFile<T> {
    pub fn new(scalar: T, vector: T, accumulator: T) -> Self {
        Self([scalar, vector, accumulator])
    }

    #[inline]
    pub fn from_fn(mut value: impl FnMut(File) -> T) -> Self {
        Self([value(File::Scalar), value(File::Vector), value(File::Accumulator)])
    }
}

impl<T> From<[T; FILES.len()]> for PerFile<T> {
    #[inline]
    fn from(values: [T; FILES.len()]) -> Self {
        Self(values)
    }
}

impl<T> Index<File> for PerFile<T> {
    type Output = T;

    #[inline]
    fn index(&self, file: File) -> &T {
        &self.0[file as usize]
    }
}

impl<T> IndexMut<File> for PerFile<T> {
    #[inline]
    fn index_mut(&mut self, file: File) -> &mut T {
        &mut self.0[file as usize]
    }
}

pub struct VarMap<T>(PerFile<Vec<T>>);

impl<T: Clone> VarMap<T> {
    pub fn new(function: &Function, value: T) -> Self {
        Self(PerFile::from_fn(|file| vec![value.clone(); function.var_count(file)]))
    }
}

impl<T> Index<Var> for VarMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, var: Var) -> &T {
        &self.0[var.file()][var.index()]
    }
}

impl<T> IndexMut<Var> for VarMap<T> {
    #[inline]
    fn index_mut(&mut self, var: Var) -> &mut T {
        &mut self.0[var.file()][var.index()]
    }
}
