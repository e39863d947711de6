//! Chooses each instruction's encoding.

use crate::{Code, Machine};

pub fn shorten(code: &mut Code, machine: Machine) {
    code.blocks.iter_mut().flatten().for_each(|inst| inst.shorten(machine.processor));
}
