//! Cleans up after a pass that has changed control flow, or has shown values to be constants.
//!
//! Folding can decide a branch, and dropping its other side can leave a parameter with one constant argument, which
//! may decide the next. Ensures tidy control flow. May leave dead code, and pending replacements if it gives up.

use wavelift_cfg::Structure;
use wavelift_lir::{Builder, Terminator, Value};

use crate::simplify::{apply_replacements, simplify};
use crate::structure::make_structured;
use crate::tidy::tidy;

/// Each round follows one more link of such a chain.
const MOST_ROUNDS: usize = 8;

pub fn settle(builder: &mut Builder) {
    tidy(builder.function);
    for _ in 0..MOST_ROUNDS {
        apply_replacements(builder);
        let mut terminators = builder.function.blocks.values().map(|data| &data.terminator);
        if !terminators.any(|terminator| matches!(terminator, Terminator::Branch(Value::TRUE | Value::FALSE, _))) {
            break;
        }
        tidy(builder.function);
    }
}

/// The same for a function that was structured. It is so again, with no pending replacements.
pub fn restructure(builder: &mut Builder) {
    settle(builder);
    make_structured(builder);
    simplify(builder, Some(&Structure::of(builder.function)));
}
