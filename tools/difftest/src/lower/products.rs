//! Sums of products of extended bytes and halves, which may become dot products, and sums that only look like them.

use wavelift_ir::{BinaryOp, CastOp, Flags, Operand, Type};

use super::Lowerer;

impl Lowerer<'_, '_> {
    pub(super) fn sum_of_products(&mut self, depth: u32) -> Operand {
        let element = self.pick(&[Type::I8, Type::I8, Type::I16]);
        let count = self.pick(&[2, 3, 4, 4, 4, 5, 8, 8]);
        let ty = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I32, Type::I32, Type::I64]);
        let signs = self.pick(&[[true, true], [true, true], [false, false], [false, false], [true, false]]);
        let left = self.narrow_elements(element, count, depth);
        let mut right = if self.chance(10) { left.clone() } else { self.narrow_elements(element, count, depth) };
        if self.chance(15) {
            self.rng.shuffle(&mut right);
        }
        let oddities = self.pick(&[0, 0, 0, 20]);
        let mut terms = Vec::new();
        for (a, b) in left.into_iter().zip(right) {
            let mut factors = [(a, signs[0] != self.chance(oddities)), (b, signs[1])];
            if self.chance(20) {
                factors.reverse();
            }
            terms.push(self.product(factors, ty, oddities));
        }
        if self.chance(20) {
            self.rng.shuffle(&mut terms);
        }
        if self.chance(70) {
            let addend = self.expression(ty, depth);
            let position = self.pick(&[0, terms.len()]);
            terms.insert(position, addend);
        }
        let is_chain = self.chance(70);
        while terms.len() > 1 {
            let first = if is_chain { 0 } else { self.rng.usize(..terms.len() - 1) };
            let op = if self.chance(oddities) { BinaryOp::Sub } else { BinaryOp::Add };
            let second = terms.remove(first + 1);
            terms[first] = self.builder.binary(op, terms[first], second);
        }
        terms[0]
    }

    /// Each factor comes with whether it is signed. With a chance of `oddities`, the product is cut to 16 bits.
    fn product(&mut self, factors: [(Operand, bool); 2], ty: Type, oddities: u8) -> Operand {
        let is_signed = factors.iter().any(|&(_, is_signed)| is_signed);
        let narrow = if self.chance(oddities) { Type::I16 } else { Type::I32 };
        let [a, b] = factors.map(|(value, is_signed)| self.resize(value, narrow, is_signed));
        let flags = match narrow {
            Type::I16 => Flags::empty(),
            _ => self.some_of(if is_signed { Flags::NSW } else { Flags::NUW }),
        };
        let product = self.builder.with_flags(flags).binary(BinaryOp::Mul, a, b);
        self.resize(product, ty, is_signed)
    }

    /// Neighbours in memory, in vectors or in words.
    fn narrow_elements(&mut self, element: Type, count: usize, depth: u32) -> Vec<Operand> {
        let size = self.size_of(element);
        if self.chance(40) {
            let region = self.readable_region();
            let (base, align) = self.place(region, count * size, 0);
            let load = |index| {
                let pointer = self.offset(base, index * size);
                let align = if index == 0 { align } else { align.min(self.natural_align(element)) };
                self.builder.load(element, pointer, align, None)
            };
            return (0..count).map(load).collect();
        }
        let per_word = 4 / size;
        let vector_type = self.types().vector(element, per_word as u32);
        let as_vectors = self.rng.bool();
        let mut elements = Vec::new();
        while elements.len() < count {
            let word = self.expression(Type::I32, depth);
            let vector = as_vectors.then(|| self.builder.cast(CastOp::Bitcast, word, vector_type));
            for index in 0..per_word.min(count - elements.len()) {
                elements.push(if let Some(vector) = vector {
                    let index = self.number(Type::I32, index as u128);
                    self.builder.extract_element(vector, index)
                } else {
                    let shifted = self.with_number(BinaryOp::LShr, word, (8 * size * index) as u128);
                    self.resize(shifted, element, false)
                });
            }
        }
        elements
    }
}
