//! The floating-point modes that a wave starts in.

/// Which denormal numbers count as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Denormals {
    pub flush_inputs: bool,
    pub flush_results: bool,
}

impl Denormals {
    pub const KEEP: Denormals = Denormals { flush_inputs: false, flush_results: false };
    pub const FLUSH: Denormals = Denormals { flush_inputs: true, flush_results: true };

    /// The two bits that descriptors and the MODE register have for it.
    pub fn bits(self) -> u32 {
        u32::from(!self.flush_inputs) | u32::from(!self.flush_results) << 1
    }

    pub fn from_bits(bits: u32) -> Denormals {
        Denormals { flush_inputs: bits & 1 == 0, flush_results: bits & 2 == 0 }
    }

    /// Reads a `denormal-fp-math` attribute: the mode of results, then that of inputs if it differs.
    pub(crate) fn from_attribute(text: &str) -> Denormals {
        let (results, inputs) = text.split_once(',').unwrap_or((text, ""));
        let inputs = if inputs.is_empty() { results } else { inputs };
        Denormals { flush_inputs: inputs == "preserve-sign", flush_results: results == "preserve-sign" }
    }

    /// Whether the hardware has this mode of the attribute. It cannot flush to positive zero.
    pub(crate) fn has_mode(name: &str) -> bool {
        matches!(name, "" | "ieee" | "dynamic" | "preserve-sign")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode {
    pub denormals_32: Denormals,
    pub denormals_16_64: Denormals,
    /// Signalling NaNs are quieted and passed on, by `v_min` and `v_max` too, and output modifiers do nothing.
    pub ieee: bool,
    /// `clamp` turns NaN into 0.
    pub dx10_clamp: bool,
}
