//! Random types, constants and input bytes.

use fastrand::Rng;
use wavelift_ir::{Const, ConstKind, Operand, ParamFlags, Type, Types};

use super::Lowerer;
use crate::plan::pick;
use crate::{Feature, Plan};

/// The few types that a program favours, so that its values often fit one another without a conversion.
pub(super) struct Palette {
    widths: Vec<u32>,
    floats: Vec<Type>,
    /// Empty if the program has no vectors.
    lengths: Vec<u32>,
    odd_elements: bool,
    aggregates: bool,
    pairs: bool,
}

impl Palette {
    const MAX_VECTOR_BITS: u32 = 512;

    pub fn new(plan: &Plan) -> Self {
        let mut rng = Rng::with_seed(plan.seed.rotate_left(32) ^ 1);
        let mut widths = vec![1, 32, 32, pick(&mut rng, &[8, 16, 64]), pick(&mut rng, &[8, 16, 32, 64, 64])];
        let odd = [rng.u32(2..32), rng.u32(17..64)];
        let wide = [128, rng.u32(65..128)];
        widths.extend(odd.into_iter().filter(|_| plan.has(Feature::OddWidths)));
        widths.extend(wide.into_iter().filter(|_| plan.has(Feature::Wide)));
        let floats = [(Feature::Half, Type::HALF), (Feature::Float, Type::FLOAT), (Feature::Double, Type::DOUBLE)];
        let lengths = [
            if plan.has(Feature::Pairs) { 2 } else { pick(&mut rng, &[2, 3, 4]) },
            pick(&mut rng, &[1, 2, 4, 5, 7, 8, 16]),
        ];
        Self {
            widths,
            floats: floats.into_iter().filter(|&(feature, _)| plan.has(feature)).map(|(_, ty)| ty).collect(),
            lengths: lengths.into_iter().filter(|_| plan.has(Feature::Vectors)).collect(),
            odd_elements: plan.has(Feature::OddElements),
            pairs: plan.has(Feature::Pairs) && plan.has(Feature::Vectors),
            aggregates: plan.has(Feature::Aggregates),
        }
    }

    pub fn int(&self, rng: &mut Rng, types: &mut Types) -> Type {
        types.int(pick(rng, &self.widths))
    }

    pub fn float(&self, rng: &mut Rng) -> Option<Type> {
        rng.choice(&self.floats).copied()
    }

    pub fn scalar(&self, rng: &mut Rng, types: &mut Types) -> Type {
        self.float(rng).filter(|_| rng.u8(..10) < 3).unwrap_or_else(|| self.int(rng, types))
    }

    pub fn is_element(&self, types: &Types, scalar: Type) -> bool {
        matches!(types.bits(scalar), 1 | 8 | 16 | 32 | 64) || (self.odd_elements && types.bits(scalar) < 64)
    }

    /// A scalar, or a vector as long as `shape` if that is one.
    pub fn shaped_like(&self, rng: &mut Rng, types: &mut Types, shape: Type) -> Type {
        let scalar = self.scalar(rng, types);
        let fits = types.vector_length(shape).is_none() || self.is_element(types, scalar);
        types.shaped_like(shape, if fits { scalar } else { Type::I32 })
    }

    pub fn vector_of(&self, rng: &mut Rng, types: &mut Types, element: Type) -> Option<Type> {
        let length = *rng.choice(&self.lengths).filter(|_| self.is_element(types, element))?;
        Some(types.vector(element, length.min(Self::MAX_VECTOR_BITS / types.bits(element))))
    }

    /// A scalar or a vector.
    pub fn plain(&self, rng: &mut Rng, types: &mut Types) -> Type {
        if self.pairs && rng.bool() {
            let element = self.float(rng).filter(|&float| float != Type::DOUBLE && rng.u8(..3) > 0);
            return types.vector(element.unwrap_or(Type::I16), 2);
        }
        let scalar = self.scalar(rng, types);
        if rng.u8(..4) == 0 { self.vector_of(rng, types, scalar).unwrap_or(scalar) } else { scalar }
    }

    pub fn any(&self, rng: &mut Rng, types: &mut Types) -> Type {
        if !self.aggregates || rng.u8(..8) > 0 {
            return self.plain(rng, types);
        }
        let scalar = self.scalar(rng, types);
        let plain = self.plain(rng, types);
        let array = types.array(scalar, rng.u64(1..4));
        match rng.u8(..4) {
            0 => array,
            1 => types.structure(&[plain, array], rng.bool()),
            _ => types.structure(&[scalar, plain, Type::I8], rng.u8(..4) == 0),
        }
    }

    /// A type whose bytes in memory are all defined.
    pub fn storable(&self, rng: &mut Rng, types: &mut Types) -> Type {
        let ty = self.plain(rng, types);
        if is_storable(types, ty) { ty } else { pick(rng, &[Type::I8, Type::I16, Type::I32, Type::I64]) }
    }
}

/// `signext`, `zeroext` or neither, for a parameter or a result of this type.
pub(super) fn extension(rng: &mut Rng, types: &Types, ty: Type) -> ParamFlags {
    let flags = pick(rng, &[ParamFlags::empty(), ParamFlags::SIGNEXT, ParamFlags::ZEROEXT]);
    if types.is_int(ty) && types.bits(ty) < 32 { flags } else { ParamFlags::empty() }
}

pub(super) fn is_storable(types: &Types, ty: Type) -> bool {
    let scalar = types.scalar(ty);
    let bits = types.bits(types.scalar(ty));
    let is_number = types.is_int(scalar) || types.is_float(scalar);
    is_number && bits.is_multiple_of(8) && (scalar == ty || bits.is_power_of_two()) && types.bits(ty) <= 512
}

/// An integer that is often at an edge: of its range, of the inline constants or of a power of two.
fn int_bits(rng: &mut Rng, bits: u32) -> u128 {
    let near = |rng: &mut Rng, value: u128| value.wrapping_add_signed(rng.i128(-1..=1));
    match rng.u8(..8) {
        0 => near(rng, 0),
        1 => near(rng, 1 << (bits - 1)),
        2 => rng.i128(-18..=66) as u128,
        3 => {
            let power = 1 << rng.u32(..bits);
            near(rng, power)
        }
        4 => rng.u128(..) >> (127 - rng.u32(..bits)),
        _ => rng.u128(..),
    }
}

pub(super) fn float_bits(value: f64, bits: u32) -> u128 {
    match bits {
        16 => half::f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

fn random_float(rng: &mut Rng, bits: u32) -> u128 {
    let magnitude = match rng.u8(..8) {
        0 => pick(rng, &[0.0, 0.5, 1.0, 2.0, 4.0, f64::INFINITY, f64::NAN]),
        1 => f64::from(rng.u8(..)) / 2.0,
        2 => return int_bits(rng, bits),
        _ => (rng.f64() * 16.0 - 6.0).exp2(),
    };
    float_bits(if rng.bool() { -magnitude } else { magnitude }, bits)
}

/// Bytes that hold a mix of likely integers and floats.
pub(super) fn data(rng: &mut Rng, length: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(length + 8);
    while bytes.len() < length {
        let bits = pick(rng, &[16, 32, 32, 64]);
        let is_float = rng.bool();
        for _ in 0..64 / bits {
            let value = if is_float { random_float(rng, bits) } else { int_bits(rng, bits) };
            bytes.extend(&value.to_le_bytes()[..bits as usize / 8]);
        }
    }
    bytes.truncate(length);
    bytes
}

impl Lowerer<'_, '_> {
    pub(super) fn types(&mut self) -> &mut Types {
        &mut self.builder.module.types
    }

    /// The width of a scalar, or of a vector's element.
    pub(super) fn width(&self, ty: Type) -> u32 {
        self.builder.module.types.bits(self.builder.module.types.scalar(ty))
    }

    pub(super) fn is_floats(&self, ty: Type) -> bool {
        self.builder.module.types.is_float(self.builder.module.types.scalar(ty))
    }

    /// Integers of `bits` bits in the shape of `like`.
    pub(super) fn ints_like(&mut self, like: Type, bits: u32) -> Type {
        let scalar = self.types().int(bits);
        self.types().shaped_like(like, scalar)
    }

    pub(super) fn random_type<T>(&mut self, choose: impl FnOnce(&Palette, &mut Rng, &mut Types) -> T) -> T {
        choose(&self.shared.palette, &mut self.rng, &mut self.builder.module.types)
    }

    /// A scalar with these bits, or a vector of them.
    pub(super) fn number(&mut self, ty: Type, bits: u128) -> Operand {
        let module = &mut *self.builder.module;
        let scalar = module.constants.scalar(&module.types, module.types.scalar(ty), bits);
        if module.types.scalar(ty) == ty {
            return scalar.into();
        }
        module.constants.intern(ty, ConstKind::Splat(scalar)).into()
    }

    pub(super) fn poison(&mut self, ty: Type) -> Operand {
        self.builder.module.constants.intern(ty, ConstKind::Poison).into()
    }

    pub(super) fn random_constant(&mut self, ty: Type) -> Const {
        let kind = match self.types().member_count(ty) {
            None => {
                let bits = self.width(ty);
                let is_float = self.is_floats(ty);
                let value = if is_float { random_float(&mut self.rng, bits) } else { int_bits(&mut self.rng, bits) };
                return self.builder.module.constants.scalar(&self.builder.module.types, ty, value);
            }
            Some(count) if count < 8 && self.rng.u8(..8) == 0 => ConstKind::Zero,
            Some(count) => {
                let members: Vec<_> =
                    (0..count).filter_map(|index| self.builder.module.types.member(ty, index)).collect();
                ConstKind::Aggregate(members.into_iter().map(|member| self.random_constant(member)).collect())
            }
        };
        self.builder.module.constants.intern(ty, kind)
    }
}
