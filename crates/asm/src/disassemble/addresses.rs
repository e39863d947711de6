//! Names what instructions reach by distance: the targets of branches, and what is added to `s_getpc_b64`.

use wavelift_isa::{Inst, Label, Opcode, Operand, Reg, Type};
use wavelift_object::{CodeObject, RelocationKind};

use super::items::{Item, ItemKind, Reference, with_symbol};
use super::labels::Labels;

/// A register that holds half of the address after an `s_getpc_b64`.
#[derive(Clone, Copy)]
struct Half {
    register: Reg,
    /// That address, as an offset in the section.
    origin: u64,
    /// For the high half, what was added to the low one.
    distance: Option<i64>,
}

pub fn name_targets(object: &CodeObject, section: usize, items: &mut [Item], labels: &mut Labels) {
    let mut namer = Namer { object, section, labels, halves: Vec::new() };
    for item in items {
        let ItemKind::Instruction { inst, reference } = &mut item.kind else { continue };
        let end = item.offset + item.size;
        let plain = *inst;
        if reference.is_none()
            && let Some((named, text)) = namer.branch(&plain, end).or_else(|| namer.addition(&plain, item.offset, end))
        {
            *inst = named;
            *reference = Some(text);
        }
        namer.halves.retain(|half| !plain.writes().any(|range| range.overlaps(half.register.tuple(1))));
        if let (Opcode::s_getpc_b64, Operand::Reg(register)) = (plain.opcode, plain.operands[0]) {
            namer.halves.push(Half { register, origin: end, distance: None });
        }
    }
}

struct Namer<'a, 'o> {
    object: &'a CodeObject<'a>,
    section: usize,
    labels: &'a mut Labels<'o>,
    halves: Vec<Half>,
}

impl Namer<'_, '_> {
    /// A name for an offset, unless it lies outside the section.
    fn name_within(&mut self, from: u64, distance: i64) -> Option<String> {
        let offset =
            from.checked_add_signed(distance).filter(|&offset| offset <= self.object.sections[self.section].size)?;
        Some(self.labels.name_at((self.section, offset)))
    }

    fn branch(&mut self, inst: &Inst, end: u64) -> Option<(Inst, String)> {
        let is_branch = inst.row().operands().first()?.ty == Type::Target;
        let (true, Operand::Const(dwords)) = (is_branch, inst.operands[0]) else { return None };
        let name = self.name_within(end, 4 * i64::from(dwords as i16))?;
        Some((Inst::new(inst.opcode, &[Label(0).into()]), name))
    }

    fn addition(&mut self, inst: &Inst, offset: u64, end: u64) -> Option<(Inst, String)> {
        let (register, bits) = match inst.operands {
            [_, Operand::Reg(register), Operand::Const(bits), ..] => (register, bits),
            [_, Operand::Const(bits), Operand::Reg(register), ..] => (register, bits),
            _ => return None,
        };
        let Half { origin, distance, .. } = *self.halves.iter().find(|half| half.register == register)?;
        let (distance, kind) = match (inst.opcode, distance) {
            (Opcode::s_add_u32, None) => (i64::from(bits as i32), RelocationKind::Rel32Lo),
            (Opcode::s_addc_u32, Some(distance)) if bits == distance.cast_unsigned() >> 32 => {
                (distance, RelocationKind::Rel32Hi)
            }
            _ => return None,
        };
        let is_low = kind == RelocationKind::Rel32Lo;
        if is_low {
            self.halves.retain(|half| half.register != register.plus(1));
            self.halves.push(Half { register: register.plus(1), origin, distance: Some(distance) });
        }
        let section = &self.object.sections[self.section];
        let named = with_symbol(inst, &section.bytes[offset as usize..end as usize], self.object.target.processor)?;
        if let Some(target) = self.name_within(origin, distance) {
            let origin = self.labels.name_at((self.section, origin));
            return Some((named, format!("({target}-{origin}){}", if is_low { "&0xffffffff" } else { ">>32" })));
        }
        let address = section.address.wrapping_add(origin).wrapping_add_signed(distance);
        let (name, addend) = self.object.loadable.then(|| self.labels.name_address(address))??;
        // The reference counts from the literal, and the code from the origin.
        let addend = addend.wrapping_add_unsigned(end - size_of::<u32>() as u64 - origin);
        Some((named, Reference { kind, name, addend }.expression()))
    }
}
