//! Finds the string attributes of an entry function that ask for something which is not done.

use wavelift_ir::Function;

use crate::{Denormals, Warning};

/// The `amdgpu-*` attributes that are honoured, without that prefix.
const HONOURED: &[&str] = &[
    "agpr-alloc",
    "dx10-clamp",
    "flat-work-group-size",
    "git-ptr-high",
    "ieee",
    "implicitarg-num-bytes",
    "num-sgpr",
    "num-vgpr",
    "waves-per-eu",
];

/// Prefixes of the attributes that are only promises, tuning, or notes that LLVM's passes leave for each other.
const HARMLESS_PREFIXES: &[&str] = &[
    "no-",
    "32bit-address-high-bits",
    "calls",
    "cluster-dims",
    "color-export",
    "depth-export",
    "dispatch-",
    "implicitarg-ptr",
    "kernarg-segment-ptr",
    "max-",
    "memory-bound",
    "post-sched-strategy",
    "promote-alloca-",
    "queue-ptr",
    "sched-strategy",
    "stack-objects",
    "unroll-threshold",
    "unsafe-fp-atomics",
    "wave-",
    "work-group-id-",
    "work-item-id-",
];

/// The entries of `target-features` that set a mode which is not supported. Most others say what a processor can do.
const UNSUPPORTED_MODES: &[&str] = &[
    "+tgsplit",
    "+precise-memory",
    "+fp-exceptions",
    "-dx10-clamp",
    "-fp16-denormals",
    "-fp32-denormals",
    "-fp64-denormals",
    "-fp64-fp16-denormals",
];

/// A warning for each request in the function's string attributes that is not met.
pub fn ignored_attributes(function: &Function) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (name, value) in function.attributes.iter() {
        match name.as_str() {
            "target-features" => {
                let modes = value.split(',').filter(|feature| UNSUPPORTED_MODES.contains(feature));
                warnings.extend(modes.map(|feature| Warning::IgnoredFeature(feature.to_owned())));
            }
            "denormal-fp-math" | "denormal-fp-math-f32" => {
                let modes = value.split(',').filter(|mode| !Denormals::has_mode(mode));
                warnings.extend(modes.map(|mode| Warning::DenormalMode(mode.to_owned())));
            }
            "amdgpu-lds-size" | "amdgpu-gds-size" if value.split(',').next() == Some("0") => {}
            _ if name.strip_prefix("amdgpu-").is_some_and(is_unsupported) => {
                warnings.push(Warning::IgnoredAttribute(name.clone()));
            }
            _ => {}
        }
    }
    warnings
}

fn is_unsupported(name: &str) -> bool {
    !HONOURED.contains(&name) && !HARMLESS_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
