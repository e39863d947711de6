//! Checks that a function returns with the registers that the calling convention makes it preserve.
//!
//! A call is an `s_swappc_b64`. It ends at the `s_setpc_b64` that leads back to it, so a tail call continues it.

use std::collections::VecDeque;

use wavelift_abi::call::is_callee_saved;
use wavelift_isa::{Processor, Reg};

use crate::fault::{Cause, Step};
use crate::wave::Registers;

/// Only so many of the innermost calls are checked, which bounds the memory that a runaway recursion takes.
const MAX_DEPTH: usize = 64;

struct Call {
    return_address: u64,
    registers: Registers,
}

/// The calls that a wave is in, from the outermost.
#[derive(Default)]
pub(crate) struct Calls(VecDeque<Call>);

impl Calls {
    pub(crate) fn enter(&mut self, return_address: u64, registers: &Registers) {
        if self.0.len() == MAX_DEPTH {
            self.0.pop_front();
        }
        self.0.push_back(Call { return_address, registers: registers.clone() });
    }

    /// Checks a jump to `target`, if it returns from the innermost call.
    pub(crate) fn check_jump(&mut self, target: u64, now: &Registers, processor: &Processor) -> Step {
        let Some(Call { registers: before, .. }) = self.0.pop_back_if(|call| call.return_address == target) else {
            return Ok(());
        };
        let saved_sgprs = (0..Reg::SGPRS).map(Reg::sgpr).filter(|&reg| is_callee_saved(reg, processor));
        let mut scalars = Reg::EXEC.tuple((now.lanes() / 32) as u8).regs().chain(saved_sgprs);
        if let Some(register) = scalars.find(|&reg| before.get(reg) != now.get(reg)) {
            return Err(Cause::NotPreserved { register }.into());
        }
        for register in (0..Reg::VGPRS).map(Reg::vgpr).chain((0..Reg::AGPRS).map(Reg::agpr)) {
            let (Some(old), Some(new)) = (before.values(register), now.values(register)) else { continue };
            let kept = if is_callee_saved(register, processor) { u64::MAX } else { !before.exec() };
            if let Some(lane) = (0..old.len()).find(|&lane| kept >> lane & 1 != 0 && old[lane] != new[lane]) {
                return Err(Cause::NotPreserved { register }.in_lane(lane));
            }
        }
        Ok(())
    }
}
