//! Dual-issue pairs: two VALU operations of a wave of 32 lanes, in one instruction.
//!
//! A pair is an [`Inst`] with the opcode `v_dual`, whose [`reads`](Inst::reads) and [`writes`](Inst::writes) are those
//! of both halves. Both read their sources before either writes. Every rule for pairs is checked here.

use crate::check::{Checked, Literal, require};
use crate::{
    DualOperation, Feature, Field, Form, Format, Illegal, Implicit, Inst, MAX_OPERANDS, Modifiers, Opcode, Operand,
    Processor, Reg, Slot, Slots, Type, WaveSize,
};

/// The fields of the pair that hold the result and the two sources of each half.
const FIELDS: [[(Field, Field); 3]; 2] = [
    [(Field::Dst, Field::Dst), (Field::Src0, Field::Src0), (Field::Src1, Field::Src1)],
    [(Field::Dst, Field::DstY), (Field::Src0, Field::Src0Y), (Field::Src1, Field::Src1Y)],
];

/// How many banks the port for each of the three sources tells apart. Two halves cannot use one bank of one port.
const BANKS: [u16; 3] = [4, 4, 2];
const RESULT_BANKS: u16 = 2;

/// What a pair has beside its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dual {
    operations: [DualOperation; 2],
    /// The constant of `v_fmaak_f32` and `v_fmamk_f32`, or zero. As bytes, it does not widen the alignment of a form.
    constant: [u8; 4],
}

impl Dual {
    /// Whether this is the result of a half that adds to it.
    pub(crate) fn accumulates(self, field: Field) -> bool {
        let half = [Field::Dst, Field::DstY].into_iter().position(|result| result == field);
        half.is_some_and(|half| self.operations[half].opcode().row().operands()[0].is_read)
    }

    pub(crate) fn implicit_reads(self) -> Implicit {
        let selects = self.operations.iter().any(|operation| operation.opcode() == Opcode::v_cndmask_b32);
        if selects { Implicit::VCC } else { Implicit::NONE }
    }
}

/// Where the pair's row has a field.
fn position(field: Field) -> usize {
    Opcode::v_dual.row().position(field).expect("the row has each of a pair's fields")
}

impl Inst {
    /// A quick test that is true of every instruction that [`Inst::pair`] takes. It gives the bank of the result, in
    /// which the two must differ.
    #[inline]
    pub fn pairing_bank(&self) -> Option<u16> {
        let result = self.operands[0].reg()?.as_vgpr()?;
        let is_plain = matches!(self.form, Form::Native | Form::Vop3);
        (is_plain && DualOperation::of(self.opcode).is_some()).then_some(result % RESULT_BANKS)
    }

    /// One instruction with the effect of `first` and then `second`, if there is any. Either may be in its general form.
    pub fn pair(first: &Inst, second: &Inst, processor: &Processor) -> Option<Inst> {
        DualOperation::of(first.opcode).and(DualOperation::of(second.opcode))?;
        if first.writes().any(|result| second.reads(processor).any(|source| source.overlaps(result))) {
            return None;
        }
        let first_commuted = first.commuted(processor);
        let second_commuted = second.commuted(processor);
        // The pairs that are made here suit both the manuals and llvm-mc, which each allow more; see docs/errata.md.
        let suit_ports = |halves: [&Inst; 2]| {
            !(processor.has(Feature::DualInterlockBug) && has_sources_of_one_parity(halves))
                && check_banks(halves, false, processor).is_ok()
        };
        let in_order = |x: &Inst, y: &Inst| {
            DualOperation::of(x.opcode).filter(|operation| operation.can_be_first())?;
            let overwrites_source =
                processor.has(Feature::DualHalvesAreOrdered) && y.operands[1..].contains(&x.operands[0]);
            if overwrites_source { None } else { Self::from_halves([*x, *y], processor).ok() }
        };
        for a in std::iter::once(first).chain(&first_commuted) {
            for b in std::iter::once(second).chain(&second_commuted).filter(|b| suit_ports([a, b])) {
                if let Some(pair) = in_order(a, b).or_else(|| in_order(b, a)) {
                    return Some(pair);
                }
            }
        }
        None
    }

    /// The pair with exactly these halves, X and Y.
    pub fn from_halves(halves: [Inst; 2], processor: &Processor) -> Result<Inst, Illegal> {
        let operation = |half: &Inst| DualOperation::of(half.opcode).ok_or(Illegal::Form);
        let operations = [operation(&halves[0])?, operation(&halves[1])?];
        let mut pair = Inst::new(Opcode::v_dual, &[]).in_wave(WaveSize::Wave32);
        let mut constant = None;
        for (half, fields) in halves.iter().zip(FIELDS) {
            require(half.wave_size == WaveSize::Wave32, Illegal::WaveSize)?;
            require(matches!(half.form, Form::Native | Form::Vop3), Illegal::Form)?;
            require(
                half.mods == Modifiers { keep_literal: half.mods.keep_literal, ..Modifiers::default() },
                Illegal::Modifier,
            )?;
            pair.mods.keep_literal |= half.mods.keep_literal;
            for (own, field) in fields {
                pair.operands[position(field)] = half.operand(own);
            }
            for (index, info) in half.row().operands().iter().enumerate() {
                match (half.operands[index], info.field) {
                    (Operand::Const(bits), Field::Literal) => {
                        let bits = u32::try_from(bits).map_err(|_| Illegal::Constant(index))?;
                        require(constant.replace(bits).is_none_or(|other| other == bits), Illegal::Literal)?;
                    }
                    (_, Field::Literal) => return Err(Illegal::OperandKind(index)),
                    (operand, _) => {
                        require(info.ty != Type::Mask || operand.reg() == Some(Reg::VCC), Illegal::OperandKind(index))?
                    }
                }
            }
        }
        pair.form = Form::Dual(Dual { operations, constant: constant.unwrap_or(0).to_le_bytes() });
        pair.check(processor).map(|()| pair)
    }

    /// The halves of a pair, X and Y, as plain instructions in their short forms.
    pub fn halves(&self) -> Option<[Inst; 2]> {
        if let Form::Dual(dual) = self.form { Some(self.split(dual)) } else { None }
    }

    fn split(&self, dual: Dual) -> [Inst; 2] {
        [0, 1].map(|half| {
            let opcode = dual.operations[half].opcode();
            let mut operands = [Operand::Off; MAX_OPERANDS];
            for (operand, info) in operands.iter_mut().zip(opcode.row().operands()) {
                *operand = match FIELDS[half].into_iter().find(|&(own, _)| own == info.field) {
                    Some((_, field)) => self.operands[position(field)],
                    None if info.field == Field::Literal => Operand::Const(u32::from_le_bytes(dual.constant).into()),
                    None => Reg::VCC.into(),
                };
            }
            Inst { opcode, form: Form::Native, operands, ..*self }
        })
    }

    /// An operand in an error counts within its half.
    pub(crate) fn checked_dual(&self, dual: Dual, processor: &Processor) -> Result<Checked, Illegal> {
        require(self.wave_size == WaveSize::Wave32, Illegal::WaveSize)?;
        require(dual.operations[0].can_be_first(), Illegal::Form)?;
        let halves = self.split(dual);
        let mut literal = None;
        for half in &halves {
            for (index, info) in half.row().operands().iter().enumerate() {
                let new = half.check_operand(index, info, processor)?;
                require(info.field != Field::Src1 || half.operands[index].is_vgpr(), Illegal::OperandKind(index))?;
                require(literal.zip(new).is_none_or(|(old, new)| old == new), Illegal::Literal)?;
                literal = new.or(literal);
            }
        }
        check_scalar_sources(&halves, literal, processor)?;
        check_banks(halves.each_ref(), processor.has(Feature::DualHalvesShareVgprs), processor)?;
        Ok(Checked { format: Format::Vopd, number: dual.operations[0].number() as u16, literal })
    }

    pub(crate) fn fill_dual(&self, dual: Dual, slots: &mut Slots, processor: &Processor) {
        slots[Slot::NumberY] = dual.operations[1].number();
        for (half, fields) in self.split(dual).iter().zip(FIELDS) {
            let mut own_slots = Slots::ZERO;
            half.fill_operands(&mut own_slots, processor);
            for (own, field) in fields {
                *slots.operand(field) = *own_slots.operand(own);
            }
        }
    }
}

/// The opcode of each half of an encoded pair, and the slots that it would have by itself.
pub(crate) fn unpack_halves(mut slots: Slots) -> Option<[(Opcode, Slots); 2]> {
    // Only the high bits of Y's result are encoded, as the two results differ in the lowest.
    slots[Slot::DstY] |= !slots[Slot::Dst] & 1;
    let mut unpack = |number: Slot, fields: [(Field, Field); 3]| {
        let mut own_slots = Slots::ZERO;
        for (own, field) in fields {
            *own_slots.operand(own) = *slots.operand(field);
        }
        Some((DualOperation::from_number(slots[number])?.opcode(), own_slots))
    };
    Some([unpack(Slot::Number, FIELDS[0])?, unpack(Slot::NumberY, FIELDS[1])?])
}

/// The halves share one constant bus.
fn check_scalar_sources(halves: &[Inst; 2], literal: Option<Literal>, processor: &Processor) -> Result<(), Illegal> {
    // A selection's VCC counts apart from any that is read as a value.
    let [x, y] = halves
        .each_ref()
        .map(|half| half.operand(Field::Src0).reg().filter(|&reg| !reg.is_vector() && reg != Reg::NULL));
    let selects = halves.iter().any(|half| half.opcode == Opcode::v_cndmask_b32);
    let count =
        [x.is_some(), y.is_some() && y != x, selects, literal.is_some()].into_iter().filter(|&reads| reads).count();
    require(count <= processor.constant_bus_limit.into(), Illegal::ConstantBus)
}

fn has_sources_of_one_parity(halves: [&Inst; 2]) -> bool {
    [Field::Src0, Field::Src1].into_iter().any(|field| {
        let [x, y] = halves.map(|half| half.operand(field).reg().and_then(Reg::as_vgpr));
        x.zip(y).is_some_and(|(x, y)| x % 2 == y % 2)
    })
}

/// With `may_share`, one VGPR does not collide with itself.
fn check_banks([x, y]: [&Inst; 2], may_share: bool, processor: &Processor) -> Result<(), Illegal> {
    let vgpr = |half: &Inst, field| half.operand(field).reg().and_then(Reg::as_vgpr);
    let ports = |half: &Inst| match half.opcode {
        Opcode::v_fmamk_f32 => [vgpr(half, Field::Src0), None, vgpr(half, Field::Src1)],
        // A half that adds to its result reads it through the third port.
        _ => [vgpr(half, Field::Src0), vgpr(half, Field::Src1), vgpr(half, Field::Dst).filter(|_| half.is_read(0))],
    };
    let collide = |a: Option<u16>, b: Option<u16>, banks: u16| a.zip(b).is_some_and(|(a, b)| a % banks == b % banks);
    require(!collide(vgpr(x, Field::Dst), vgpr(y, Field::Dst), RESULT_BANKS), Illegal::Bank)?;
    let are_moves = x.opcode == Opcode::v_mov_b32 && y.opcode == Opcode::v_mov_b32;
    if are_moves && processor.has(Feature::DualMovesUseTwoPorts) {
        return Ok(());
    }
    let mut uses = ports(x).into_iter().zip(ports(y)).zip(BANKS);
    require(!uses.any(|((a, b), banks)| collide(a, b, banks) && !(may_share && a == b)), Illegal::Bank)
}
