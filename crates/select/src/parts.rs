//! Lets an instruction pick bytes and halves out of its operands itself: by SDWA, by `op_sel`, or as `v_perm_b32`.

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};
use wavelift_isa::{Feature, Format, Modifiers, Opcode, Sdwa, Select, Type};
use wavelift_mir::{self as mir, Arg, File};

use super::Selector;
use super::operands::Source;
use wavelift_lir::{Def, Op, Sign, Value};

/// For each byte of a dword, from the lowest: the value and the number of the byte that it is, unless it is zero.
type Bytes = [Option<(Value, u8)>; 4];

/// The selector of `v_perm_b32` that gives a zero byte.
const ZERO_BYTE: u32 = 0x0C;

impl Selector<'_> {
    /// The VGPR that a value is a whole byte or half of, if little else uses the value.
    fn field(&self, value: Value) -> Option<(Value, Select, Sign)> {
        let (dword, offset, width, sign) = match self.source.source(value)? {
            (Op::Extract { sign, offset, width }, &[dword]) => (dword, offset.into(), width.into(), sign),
            (Op::Shr(sign), &[dword, by]) => self.source.as_constant(by).map(|by| (dword, by, 32 - (by & 31), sign))?,
            _ => return None,
        };
        let select = match (offset, width) {
            (0 | 8 | 16 | 24, 8) => Select::ALL[offset as usize / 8],
            (0, 16) => Select::Word0,
            (16, 16) => Select::Word1,
            _ => return None,
        };
        // A load that took over the extension gives the value as it is.
        let is_made = self.registers[value.index()] != self.registers[dword.index()];
        let is_spare = self.use_counts[value.index()] <= 2 && self.homes[value] == self.block;
        (is_made && is_spare && !self.is_scalar(dword)).then_some((dword, select, sign))
    }

    /// Replaces the sources that are fields by their dwords, if the instruction can then take its SDWA form.
    pub(super) fn read_fields(&self, opcode: Opcode, results: &[Arg], sources: &mut [Source]) -> Option<Sdwa> {
        let row = opcode.row();
        if !row.has_extended_forms || !self.processor.has(Feature::Sdwa) {
            return None;
        }
        let field = |source: &Source| match (source.ty, self.field(source.words[0])?) {
            (Type::B32, found) => Some(found),
            (Type::F16, (dword, Select::Word1, _)) => Some((dword, Select::Word1, Sign::Unsigned)),
            _ => None,
        };
        let fields = [0, 1].map(|number| sources.get(number).and_then(field));
        if fields == [None; 2] {
            return None;
        }
        let takes_scalars = self.processor.has(Feature::SdwaScalars);
        let fits = |source: &Source| match source.constant {
            _ if source.ty == Type::Mask => false,
            Some(bits) => takes_scalars && source.ty.is_inline(bits, self.processor),
            None => takes_scalars || !self.is_scalar(source.words[0]),
        };
        let has_form = match row.encoding(self.processor)?.0 {
            Format::Vopc => takes_scalars,
            Format::Vop1 | Format::Vop2 => results.get(1).is_none_or(|&carry| carry == Arg::VCC),
            _ => false,
        };
        if !has_form || row.operands()[0].is_read || !sources.iter().all(fits) {
            return None;
        }
        let mut sdwa = Sdwa::default();
        for (number, (source, field)) in sources.iter_mut().zip(fields).enumerate() {
            let Some((dword, select, sign)) = field else { continue };
            (source.words[0], sdwa.src_sel[number]) = (dword, select);
            sdwa.sext |= u8::from(sign == Sign::Signed) << number;
        }
        Some(sdwa)
    }

    /// One source of a packed instruction, with its choice of halves and their signs added to the modifiers.
    pub(super) fn packed_source(&self, ty: Type, words: &[Value], number: usize, mods: &mut Modifiers) -> Source {
        let lanes = match (words, self.source.source(words[0])) {
            (&[low, high], _) | (_, Some((Op::Halves, &[low, high]))) => Some([low, high]),
            _ => None,
        };
        let sign = if ty == Type::F32x2 { 1 << 31 } else { 1 << 15 };
        let bare =
            |lane| if ty.is_float() { self.without_sign_changes(lane, sign, false) } else { (lane, false, false) };
        let found = lanes.map(|lanes| lanes.map(bare)).and_then(|[(low, _, low_neg), (high, _, high_neg)]| {
            let (words, picks) =
                if ty == Type::F32x2 { self.pair_with(low, high) } else { self.dword_with(low, high)? };
            Some((words, picks, [low_neg, high_neg]))
        });
        let (words, mut picks, negations) = found.unwrap_or((words.into(), [false, true], [false; 2]));
        let constant = match (ty, self.source.as_constant(words[0]), &words[1..]) {
            (Type::F32x2, Some(bits), []) => Some(bits),
            (Type::F16x2 | Type::B16x2, Some(bits), _) if bits >> 16 == bits & 0xFFFF => Some(bits & 0xFFFF),
            _ => None,
        };
        let constant = constant.map(u64::from).filter(|&bits| ty.is_inline(bits, self.processor));
        picks = if constant.is_some() { [false; 2] } else { picks };
        let bit = |is_set: bool| u8::from(is_set) << number;
        (mods.op_sel, mods.op_sel_hi) =
            (mods.op_sel | bit(picks[0]), Some(mods.op_sel_hi.unwrap_or(0) | bit(picks[1])));
        (mods.neg, mods.neg_hi) = (mods.neg | bit(negations[0]), mods.neg_hi | bit(negations[1]));
        Source { words, ty, constant }
    }

    /// A dword that has both these halves, and whether each is its high one.
    fn dword_with(&self, low: Value, high: Value) -> Option<(SmallVec<[Value; 2]>, [bool; 2])> {
        let ((dword, first), (other, second)) = (self.source.half_of(low), self.source.half_of(high));
        (dword == other).then(|| (smallvec![dword], [first, second]))
    }

    /// A pair that has both these dwords, and whether each is its second. Where it has only one, any may follow.
    fn pair_with(&self, low: Value, high: Value) -> (SmallVec<[Value; 2]>, [bool; 2]) {
        let own_pair = |word: Value| {
            let Def::Result(inst) = self.source.values[word].def else { return None };
            let data = &self.source.insts[inst];
            let first = (word.index() - data.result(0).index()) as u32 & !1;
            let is_tuple = matches!(data.op, Op::Load(_))
                || matches!(data.op, Op::Machine(opcode) if opcode.row().format == Format::Vop3p);
            (is_tuple && first + 2 <= data.results().len() as u32).then(|| [data.result(first), data.result(first + 1)])
        };
        match own_pair(low).filter(|pair| pair.contains(&high)) {
            Some(pair) => (pair.into(), [low == pair[1], high == pair[1]]),
            None if low == high => (smallvec![low], [false; 2]),
            None => (smallvec![low, high], [false, true]),
        }
    }

    /// A dword as the first of a pair whose second is never read.
    pub(super) fn with_any_partner(&mut self, file: File, word: Value) -> Arg {
        let pair = [self.in_file(file, word), self.function.new_var(file)];
        self.push(mir::Inst::pseudo(mir::Op::Fence, 1, &[pair[1].into()]));
        Arg::Pair(pair)
    }

    /// Emits an operation that only moves the bytes of two values as one `v_perm_b32`, if that saves instructions.
    pub(super) fn permute(&mut self, result: Arg, op: Op, args: &[Value]) -> bool {
        let zero_bytes = |word: Value| self.source.facts(word).zeros.to_le_bytes().map(|byte| byte == 0xFF);
        let may_be = op == Op::Halves || zero_bytes(args[0]).iter().zip(zero_bytes(args[1])).all(|(&a, b)| a || b);
        let mut count = 0;
        let bytes =
            (may_be && self.processor.supports(Opcode::v_perm_b32)).then(|| self.moved_bytes(op, args, &mut count));
        let found = bytes.flatten().filter(|_| op == Op::Halves || count >= 2).and_then(selectors);
        let unabsorbed = || selectors([(args[0], 0), (args[0], 1), (args[1], 0), (args[1], 1)].map(Some));
        let Some(([low, high], selector)) = found.or_else(|| (op == Op::Halves).then(unabsorbed)?) else {
            return false;
        };
        let sources = [high, low].map(|word| self.inline_or_vgpr(word));
        let selector = self.constant_in_sgpr(selector);
        self.emit(Opcode::v_perm_b32, &[result, sources[0], sources[1], selector.into()]);
        true
    }

    /// Looks through what can be absorbed, and counts that.
    fn bytes(&self, value: Value, count: &mut u32) -> Bytes {
        let mut own = *count + 1;
        let absorbed = self.absorbable(value).filter(|_| own < 8 && !self.is_scalar(value));
        if let Some(bytes) = absorbed.and_then(|(op, args)| self.moved_bytes(op, args, &mut own)) {
            *count = own;
            return bytes;
        }
        let zeros = self.source.facts(value).zeros.to_le_bytes();
        [0, 1, 2, 3].map(|number| (zeros[usize::from(number)] != 0xFF).then_some((value, number)))
    }

    fn moved_bytes(&self, op: Op, args: &[Value], count: &mut u32) -> Option<Bytes> {
        let constant = args.last().and_then(|&last| self.source.as_constant(last));
        let whole = |bits: u32| (bits.is_multiple_of(8) && bits < 32).then_some(bits as usize / 8);
        let window = |low: Bytes, high: Bytes, skipped: usize| -> Bytes {
            std::array::from_fn(|number| [low, high].as_flattened()[number + skipped])
        };
        let masked = |bytes: Bytes, mask: u32| -> Bytes {
            std::array::from_fn(|number| bytes[number].filter(|_| mask.to_le_bytes()[number] != 0))
        };
        Some(match op {
            Op::Shl => whole(constant?).map(|by| window([None; 4], self.bytes(args[0], count), 4 - by))?,
            Op::Shr(Sign::Unsigned) => whole(constant?).map(|by| window(self.bytes(args[0], count), [None; 4], by))?,
            Op::FunnelRight => {
                whole(constant?).map(|by| window(self.bytes(args[1], count), self.bytes(args[0], count), by))?
            }
            Op::Extract { sign: Sign::Unsigned, offset, width } => {
                let (skipped, _) = whole(offset.into()).zip(whole(width.into()))?;
                masked(window(self.bytes(args[0], count), [None; 4], skipped), (1 << width) - 1)
            }
            Op::And => {
                let mask = constant.filter(|mask| mask.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 0xFF)))?;
                masked(self.bytes(args[0], count), mask)
            }
            Op::Halves => {
                let ([a, b, ..], [c, d, ..]) = (self.bytes(args[0], count), self.bytes(args[1], count));
                [a, b, c, d]
            }
            Op::Or => {
                let (a, b) = (self.bytes(args[0], count), self.bytes(args[1], count));
                let is_disjoint = a.iter().zip(&b).all(|(a, b)| a.is_none() || b.is_none());
                is_disjoint.then(|| std::array::from_fn(|number| a[number].or(b[number])))?
            }
            _ => return None,
        })
    }
}

/// The low and high source of a `v_perm_b32` that gives these bytes, and its selectors.
fn selectors(bytes: Bytes) -> Option<([Value; 2], u32)> {
    let mut values = bytes.iter().flatten().map(|&(value, _)| value);
    let low = values.next()?;
    let high = values.find(|&value| value != low).unwrap_or(low);
    let selector = bytes.iter().rev().try_fold(0, |selector, byte| {
        let own = match *byte {
            None => ZERO_BYTE,
            Some((value, number)) => {
                4 * [low, high].iter().position(|&source| source == value)? as u32 + u32::from(number)
            }
        };
        Some(selector << 8 | own)
    })?;
    Some(([low, high], selector))
}
