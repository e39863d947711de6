//! What an expression comes to: a number, or an address that a linker may have to work out.

use wavelift_object::RelocationKind;
use wavelift_object::unit::{Place, SymbolId};

/// A label, or a symbol that is defined elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Base {
    pub symbol: SymbolId,
    pub place: Option<Place>,
}

/// `plus - minus + offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub plus: Option<Base>,
    pub minus: Option<Base>,
    pub offset: i64,
    pub specifier: Option<RelocationKind>,
    /// Whether a distance between labels went into it. Such an operand is always a literal.
    pub is_from_labels: bool,
}

const TOO_COMPLEX: &str = "an address can only have a number added to it, or another address taken from it";

impl Value {
    pub fn number(offset: i64) -> Self {
        Self { offset, ..Self::default() }
    }

    pub fn address(symbol: SymbolId, place: Option<Place>) -> Self {
        Self { plus: Some(Base { symbol, place }), ..Self::default() }
    }

    pub fn as_number(&self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.offset)
    }

    pub(super) fn operand(&self) -> Result<i64, &'static str> {
        self.as_number().ok_or(TOO_COMPLEX)
    }

    /// The place that it names, if it is a label and an offset.
    pub fn as_place(&self) -> Option<Place> {
        let place = self.plus?.place.filter(|_| self.minus.is_none() && self.specifier.is_none())?;
        Some(Place { offset: place.offset.wrapping_add_signed(self.offset), ..place })
    }

    pub(super) fn negated(self) -> Result<Self, &'static str> {
        let negated = Self { plus: self.minus, minus: self.plus, offset: self.offset.wrapping_neg(), ..self };
        if self.specifier.is_some() { Err(TOO_COMPLEX) } else { Ok(negated) }
    }

    /// Two labels of one section cancel, and leave their distance.
    pub(super) fn sum(self, other: Self) -> Result<Self, &'static str> {
        let specifier = self.specifier.or(other.specifier);
        if specifier.is_some() && self.as_number().or(other.as_number()).is_none() {
            return Err(TOO_COMPLEX);
        }
        let mut offset = self.offset.wrapping_add(other.offset);
        let mut is_from_labels = self.is_from_labels || other.is_from_labels;
        let mut pluses = [self.plus, other.plus];
        let mut minuses = [self.minus, other.minus];
        for plus in &mut pluses {
            for minus in &mut minuses {
                if let Some(distance) = plus.zip(*minus).and_then(|(to, from)| distance(from, to)) {
                    offset = offset.wrapping_add(distance);
                    is_from_labels = true;
                    *plus = None;
                    *minus = None;
                }
            }
        }
        let only = |bases: [Option<Base>; 2]| match bases {
            [Some(_), Some(_)] => Err(TOO_COMPLEX),
            [first, second] => Ok(first.or(second)),
        };
        Ok(Self { plus: only(pluses)?, minus: only(minuses)?, offset, specifier, is_from_labels })
    }

    pub(super) fn specified(self, kind: RelocationKind) -> Result<Self, &'static str> {
        match (self.as_number(), kind) {
            (Some(number), RelocationKind::Abs32Lo) => Ok(Self { offset: number & 0xFFFF_FFFF, ..self }),
            (Some(number), RelocationKind::Abs32Hi) => Ok(Self { offset: number >> 32 & 0xFFFF_FFFF, ..self }),
            (Some(_), RelocationKind::Abs64) => Ok(self),
            (None, _) if self.minus.is_none() && self.specifier.is_none() => Ok(Self { specifier: Some(kind), ..self }),
            _ => Err("this `@` must follow one label or undefined symbol"),
        }
    }
}

fn distance(from: Base, to: Base) -> Option<i64> {
    match (from.place, to.place) {
        (Some(from), Some(to)) if from.section == to.section => Some(to.offset.wrapping_sub(from.offset).cast_signed()),
        _ => (from.symbol == to.symbol).then_some(0),
    }
}
