//! Float arithmetic on scalars. [`FloatBuilder`] has the basic operations, and the longer expansions are functions
//! that take one.

mod bfloat;
mod builder;
mod convert;
mod divide;
mod elementary;
mod format;
mod integer;
mod rounding;
mod sqrt;

pub use builder::{FloatBuilder, FloatOp};
pub use divide::{div_fmas, div_scale, divide, remainder};
pub use elementary::{Base, exp, log, pow, powi, sin_or_cos};
pub use format::{Accuracy, FloatFormat};
pub use integer::{from_integer, saturate_to_integer, truncate_to_integer};
pub use rounding::{modf, narrow, round_half_away};
pub use sqrt::{inverse_sqrt, sqrt};
