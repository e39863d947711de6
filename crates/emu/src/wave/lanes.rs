//! Values for each lane of a wave, and masks of lanes.

/// The most lanes in a wave. A smaller wave computes in the others too, but nothing reads them.
pub const LANES: usize = 64;

/// One value for each lane.
pub(crate) type Lanes<T = u32> = [T; LANES];

/// The positions of the ones in a mask, in rising order.
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(position)
    })
}

/// All ones in the lanes of `mask`, and zero in the others.
#[inline]
pub(crate) fn expand(mask: u64) -> Lanes {
    const QUADS: [[u32; 4]; 16] = {
        let mut quads = [[0; 4]; 16];
        let mut index = 0;
        while index < 64 {
            let mask = index / 4;
            let lane = index % 4;
            quads[mask][lane] = if mask >> lane & 1 != 0 { u32::MAX } else { 0 };
            index += 1;
        }
        quads
    };
    let mut lanes = [0; LANES];
    for (index, quad) in lanes.as_chunks_mut().0.iter_mut().enumerate() {
        *quad = QUADS[(mask >> (4 * index)) as usize & 15];
    }
    lanes
}

/// Copies the lanes in which `taken` has all ones.
#[inline(never)]
pub(super) fn blend(to: &mut Lanes, from: &Lanes, taken: &Lanes) {
    for lane in 0..LANES {
        to[lane] ^= (to[lane] ^ from[lane]) & taken[lane];
    }
}
