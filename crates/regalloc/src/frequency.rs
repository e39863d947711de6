//! A static estimate of how often a block runs.

use wavelift_mir::Loop;

const ROUNDS_PER_LOOP: u64 = 8;
/// Deeper loops count as this deep, so that sums of frequencies cannot overflow.
const MOST_DEPTH: u32 = 8;

/// How often a block with this innermost loop runs, for each run of the function.
pub fn block_frequency(innermost: Option<Loop>) -> u64 {
    let depth = innermost.map_or(0, |inner| inner.depth);
    ROUNDS_PER_LOOP.pow(depth.min(MOST_DEPTH))
}
