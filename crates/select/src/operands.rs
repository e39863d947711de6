//! Turns values into operands that an instruction can encode, copying where it cannot.
//!
//! A scalar instruction takes one literal. A vector instruction reads one scalar value, be it an SGPR, a mask or a
//! literal, and takes a literal only in its short form.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_isa::{Class, Feature, Format, Modifiers, Opcode, Type};
use wavelift_mir::{self as mir, Arg, File, Var};

use super::Selector;
use wavelift_lir::{Block, Def, Op, Sign, Value};

/// A copy that has gone unused for this many instructions is made again rather than kept in a register.
const COPY_LIFETIME: usize = 48;

/// A literal with this many uses is likely to be in an SGPR already.
const COMMON_LITERAL_USES: u32 = 8;

/// What a copy holds, and where. The dwords of a tuple cannot share a register, so a repeated one has further copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CopyKey {
    of: Arg,
    file: File,
    repeat: u8,
}

/// The copies of constants and scalars that can be used again.
#[derive(Default)]
pub struct Copies {
    /// With the position of the last use.
    in_block: FxHashMap<CopyKey, (Var, usize)>,
    /// Those that were made before the loop with this header.
    before_loops: FxHashMap<(CopyKey, Block), Var>,
    /// The high words of the dwords that were sign-extended in this block.
    pub signs: FxHashMap<Value, Var>,
}

impl Copies {
    pub fn start_block(&mut self) {
        self.in_block.clear();
        self.signs.clear();
    }
}

fn constant_arg(bits: u64) -> Arg {
    Arg::Const(bits as u32, (bits >> 32) as u32)
}

/// One source of a vector instruction.
pub struct Source {
    pub words: SmallVec<[Value; 2]>,
    pub ty: Type,
    /// Its bits as the operand's type sees them.
    pub constant: Option<u64>,
}

impl Selector<'_> {
    /// A value where it is: a constant, a variable or a mask.
    #[inline]
    pub(super) fn plain(&mut self, value: Value) -> Arg {
        match self.source.as_constant(value) {
            Some(bits) if self.source.facts(value).is_boolean => Arg::Const(bits, bits),
            Some(bits) => Arg::dword(bits),
            None => self.register(value),
        }
    }

    /// A dword in a register of this file, which for an SGPR must be scalar.
    #[inline]
    pub(super) fn in_file(&mut self, file: File, value: Value) -> Var {
        self.repeated_in_file(file, value, 0)
    }

    #[inline]
    fn repeated_in_file(&mut self, file: File, value: Value, repeat: u8) -> Var {
        match self.plain(value) {
            Arg::Var(var) if var.file() == file => var,
            of => self.copy(CopyKey { of, file, repeat }, value),
        }
    }

    pub(super) fn constant_in_sgpr(&mut self, bits: u32) -> Var {
        self.copy(CopyKey { of: Arg::dword(bits), file: File::Scalar, repeat: 0 }, Value::ZERO)
    }

    pub(super) fn inline_or_vgpr(&mut self, word: Value) -> Arg {
        match self.source.as_constant(word) {
            Some(bits) if !self.is_literal(word) => Arg::dword(bits),
            _ => self.in_file(File::Vector, word).into(),
        }
    }

    /// `value` is what is copied, or for a constant, any constant.
    fn copy(&mut self, key: CopyKey, value: Value) -> Var {
        let opcode = if key.file == File::Vector { Opcode::v_mov_b32 } else { Opcode::s_mov_b32 };
        if let Some(header) = self.loop_that_keeps(value) {
            if let Some(&copy) = self.copies.before_loops.get(&(key, header)) {
                return copy;
            }
            let (copy, preheader) = (self.new_var_for(key.file, value), self.structure.preheader(header));
            self.function.blocks[preheader].insts.push(mir::Inst::new(opcode, &[copy.into(), key.of]));
            self.copies.before_loops.insert((key, header), copy);
            return copy;
        }
        let now = self.insts.len();
        let copy = match self.copies.in_block.get(&key) {
            Some(&(copy, last_use)) if now - last_use <= COPY_LIFETIME => copy,
            _ => {
                let copy = self.new_var_for(key.file, value);
                self.emit(opcode, &[copy.into(), key.of]);
                copy
            }
        };
        self.copies.in_block.insert(key, (copy, now));
        copy
    }

    /// The header of the loop around this small block, if it is an innermost one and the value does not change in it.
    fn loop_that_keeps(&self, value: Value) -> Option<Block> {
        let header = self.structure.header(self.block).filter(|&header| !self.structure.has_inner_loop(header))?;
        let is_invariant = match self.source.values[value].def {
            Def::Const(_) => true,
            Def::Result(_) => self.homes[value] < header,
            Def::Param => false,
        };
        let is_small = self.source.blocks[self.block].insts.len() < 4 * COPY_LIFETIME;
        (is_invariant && is_small && !self.is_whole_wave).then_some(header)
    }

    /// Dwords in adjacent registers of this file.
    #[inline]
    pub(super) fn tuple_in(&mut self, file: File, words: &[Value]) -> Arg {
        match *words {
            [word] => self.in_file(file, word).into(),
            [low, high] if low != high => Arg::Pair([self.in_file(file, low), self.in_file(file, high)]),
            _ => self.any_tuple_in(file, words),
        }
    }

    fn any_tuple_in(&mut self, file: File, words: &[Value]) -> Arg {
        let repeats = |index: usize| words[..index].iter().filter(|&&word| word == words[index]).count() as u8;
        let vars: SmallVec<[Var; 4]> =
            (0..words.len()).map(|index| self.repeated_in_file(file, words[index], repeats(index))).collect();
        self.function.tuple(&vars)
    }

    /// A 64-bit source of a scalar instruction.
    pub(super) fn scalar64(&mut self, low: Value, high: Value) -> Arg {
        match self.source.as_constant64([low, high]) {
            Some(bits) if Type::B64.is_inline(bits, self.processor) => constant_arg(bits),
            _ => self.tuple_in(File::Scalar, &[low, high]),
        }
    }

    #[inline]
    pub(super) fn is_literal(&self, value: Value) -> bool {
        self.source.as_constant(value).is_some_and(|bits| !Type::B32.is_inline(bits.into(), self.processor))
    }

    /// A scalar instruction with two dword sources, after any results.
    pub(super) fn scalar(&mut self, opcode: Opcode, results: &[Arg], a: Value, b: Value) {
        let mut args = SmallVec::<[Arg; 3]>::from_slice(results);
        let has_two_literals = a != b && self.is_literal(a) && self.is_literal(b);
        args.push(if has_two_literals { self.in_file(File::Scalar, a).into() } else { self.plain(a) });
        args.push(self.plain(b));
        self.emit(opcode, &args);
    }

    /// Whether one long vector instruction can read all these dwords without a copy that is made for it alone.
    pub(super) fn fits_one_instruction(&self, values: &[Value]) -> bool {
        let is_inline = |value: Value| self.source.as_constant(value).is_some() && !self.is_literal(value);
        let mut scalars = values.iter().copied().filter(|&value| self.is_scalar(value) && !is_inline(value));
        let Some(first) = scalars.next() else { return true };
        let is_at_hand = !self.is_literal(first)
            || self.use_counts[first.index()] >= COMMON_LITERAL_USES
            || self.loop_that_keeps(first).is_some();
        is_at_hand && scalars.all(|other| other == first)
    }

    /// The word of a float without the operations on its sign, and whether they come to `abs` and to `neg`.
    pub(super) fn without_sign_changes(&self, mut word: Value, sign: u32, allows_abs: bool) -> (Value, bool, bool) {
        let (mut abs, mut neg) = (false, false);
        while let Some((op, args)) = self.source.source(word) {
            let has_sign_operand = args.get(1).is_some_and(|&mask| self.source.as_constant(mask) == Some(sign));
            match op {
                Op::Xor if has_sign_operand => neg ^= !abs,
                Op::Or if has_sign_operand && allows_abs => (abs, neg) = (true, neg ^ !abs),
                Op::Extract { sign: Sign::Unsigned, offset: 0, width } if 1 << width == sign && allows_abs => {
                    abs = true
                }
                Op::Extract { offset: 0, width, .. } if 1 << width > sign => {}
                _ => break,
            }
            word = args[0];
        }
        (word, abs, neg)
    }

    /// A vector instruction. `values` has the dwords and masks of its sources, in the row's order.
    pub(super) fn vector(&mut self, opcode: Opcode, results: &[Arg], values: &[Value]) {
        let inst = self.vector_inst(opcode, results, values);
        self.push(inst);
    }

    pub(super) fn vector_inst(&mut self, opcode: Opcode, results: &[Arg], values: &[Value]) -> mir::Inst {
        self.vector_inst_with(opcode, results, values, Modifiers::default())
    }

    pub(super) fn vector_inst_with(
        &mut self,
        opcode: Opcode,
        results: &[Arg],
        mut values: &[Value],
        mut mods: Modifiers,
    ) -> mir::Inst {
        let row = opcode.row();
        let mut sources = SmallVec::<[Source; 3]>::new();
        for (number, info) in row.operands()[results.len()..].iter().enumerate() {
            let (own, rest) = values.split_at(if info.ty == Type::Mask { 1 } else { info.dwords.into() });
            let mut words = match *own {
                [word] => SmallVec::from_buf_and_len([word; 2], 1),
                _ => SmallVec::from_slice(own),
            };
            values = rest;
            if row.format == Format::Vop3p && !row.is_dot {
                sources.push(self.packed_source(info.ty, own, number, &mut mods));
                continue;
            }
            if let (Type::F16 | Type::F32 | Type::F64, Some(top)) = (info.ty, words.last_mut()) {
                let sign = if info.ty == Type::F16 { 1 << 15 } else { 1 << 31 };
                let (bare, abs, neg) = self.without_sign_changes(*top, sign, results.len() == 1);
                (*top, mods.abs, mods.neg) =
                    (bare, mods.abs | u8::from(abs) << number, mods.neg | u8::from(neg) << number);
            }
            let high = words.get(1).copied().unwrap_or(Value::ZERO);
            let constant = self.source.as_constant64([words[0], high]).map(|bits| bits & info.ty.constant_mask());
            sources.push(Source { words, ty: info.ty, constant });
        }
        let sdwa = self.read_fields(opcode, results, &mut sources);
        let literal = (mods == Modifiers::default() && sdwa.is_none())
            .then(|| self.literal_place(opcode, results, &sources))
            .flatten();
        let reads_mask = sources.iter().any(|source| source.ty == Type::Mask)
            || matches!(opcode, Opcode::v_div_fmas_f32 | Opcode::v_div_fmas_f64);
        let mut on_bus: Option<&[Value]> = (reads_mask || literal.is_some()).then_some(&[]);
        let mut inst = mir::Inst { mods, sdwa, ..mir::Inst::new(opcode, results) };
        for (number, source) in sources.iter().enumerate() {
            let needs_vgpr = row.operands()[results.len() + number].class == Class::Vgpr;
            let takes_constants = !needs_vgpr && (source.ty != Type::F16 || self.processor.has(Feature::Insts16Bit));
            let is_scalar = !needs_vgpr && source.words.iter().all(|&word| self.is_scalar(word));
            inst.args[results.len() + number] = match source.constant {
                _ if source.ty == Type::Mask => self.mask_register(source.words[0]),
                Some(bits)
                    if takes_constants && (literal == Some(number) || source.ty.is_inline(bits, self.processor)) =>
                {
                    constant_arg(bits)
                }
                _ => {
                    let is_lone = source.ty == Type::F32x2 && source.words.len() == 1;
                    // Each lone dword gets a pair of its own, so two cannot share the bus.
                    let is_on_bus = is_scalar && on_bus.is_none_or(|taken| taken == &source.words[..] && !is_lone);
                    on_bus = if is_on_bus { Some(&source.words) } else { on_bus };
                    let file = if is_on_bus { File::Scalar } else { File::Vector };
                    if is_lone {
                        self.with_any_partner(file, source.words[0])
                    } else {
                        self.tuple_in(file, &source.words)
                    }
                }
            };
        }
        inst
    }

    /// The source that can be a literal, because all the others are VGPRs and a short form then exists.
    fn literal_place(&self, opcode: Opcode, results: &[Arg], sources: &[Source]) -> Option<usize> {
        let row = opcode.row();
        let mut scalars =
            sources.iter().enumerate().filter(|(_, source)| source.ty == Type::Mask || self.is_scalar(source.words[0]));
        let (Some((place, source)), None) = (scalars.next(), scalars.next()) else { return None };
        let has_short_form = match row.encoding(self.processor)?.0 {
            Format::Vop1 | Format::Vop2 => {
                place == 0 || row.commuted.is_some_and(|other| self.processor.supports(other))
            }
            _ => {
                opcode == Opcode::v_mad_f32
                    || opcode == Opcode::v_fma_f32 && self.processor.supports(Opcode::v_fmaak_f32)
            }
        };
        let is_literal = source.constant.is_some_and(|bits| {
            matches!(source.ty, Type::B32 | Type::F32) && !source.ty.is_inline(bits, self.processor)
        });
        (has_short_form && is_literal && results.get(1).is_none_or(|&carry| carry == Arg::VCC)).then_some(place)
    }

    /// A boolean in a pair of SGPRs, even if it is constant.
    pub(super) fn mask_register(&mut self, boolean: Value) -> Arg {
        let arg @ Arg::Const(..) = self.plain(boolean) else { return self.register(boolean) };
        let pair = self.function.new_mask();
        self.emit(Opcode::s_mov_b64, &[pair, arg]);
        pair
    }
}
