//! Sends each intrinsic to the file for its family.

use wavelift_ir::Family;
use wavelift_lir::Words;

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate_intrinsic(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    match call.intrinsic.family() {
        Family::Float => super::float::translate(out, call),
        Family::Integer => super::integer::translate(out, call),
        Family::Instruction => super::instruction::translate(out, call),
        Family::Conversion => super::conversion::translate(out, call),
        Family::Matrix => super::matrix::translate(out, call),
        Family::Dot => super::dot::translate(out, call),
        Family::Wmma => super::wmma::translate(out, call),
        Family::Clock => super::clock::translate(out, call),
        Family::Reduction => super::reduction::translate(out, call),
        Family::Vector => super::vector::translate(out, call),
        Family::Transfer => super::transfer::translate(out, call),
        Family::Masked => super::masked::translate(out, call),
        Family::Buffer => super::buffer::translate(out, call),
        Family::Lds => super::lds::translate(out, call),
        Family::Hint => super::hint::translate(out, call),
        Family::Launch => super::launch::translate(out, call),
        Family::Control => super::control::translate(out, call),
        Family::FloatEnvironment => super::float_environment::translate(out, call),
        Family::Wave => super::wave::translate(out, call),
        Family::WaveReduction => super::wave_reduction::translate(out, call),
    }
}
