//! What uninitialised registers and memory hold: arbitrary bits that are the same in every run.

/// A SplitMix64 generator.
pub(crate) struct Noise(u64);

impl Noise {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub(crate) fn word(&mut self) -> u32 {
        self.next() as u32
    }

    /// An arithmetic progression from one random number, which is much quicker than one for each word.
    pub(crate) fn words<const N: usize>(&mut self) -> [u32; N] {
        let drawn = self.next();
        let first = drawn as u32;
        let step = (drawn >> 32) as u32 | 1;
        std::array::from_fn(|index| first.wrapping_add(step.wrapping_mul(index as u32)))
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count.next_multiple_of(64)];
        for line in bytes.as_chunks_mut::<64>().0 {
            line.copy_from_slice(self.words::<16>().map(u32::to_le_bytes).as_flattened());
        }
        bytes.truncate(count);
        bytes
    }
}
