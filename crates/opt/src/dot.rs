//! Turns sums of products of bytes, or of 16-bit halves, into dot products.
//!
//! The factors of each dot product must first be packed into two dwords. That is free if they were loaded together, and
//! is shared where several sums have the same factors. A block is changed only if it gets shorter by that count.
//!
//! Assumes known variance and merged loads. Leaves pending replacements and dead code.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{self as lir, Block, Builder, Function, Inst, Op, Sign, Value, Variance, Words};

/// The most additions in one sum.
const LONGEST_SUM: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Kind {
    opcode: Opcode,
    sign: Sign,
    width: u32,
}

const KINDS: [Kind; 4] = [
    Kind { opcode: v_dot4_u32_u8, sign: Sign::Unsigned, width: 8 },
    Kind { opcode: v_dot4_i32_i8, sign: Sign::Signed, width: 8 },
    Kind { opcode: v_dot2_u32_u16, sign: Sign::Unsigned, width: 16 },
    Kind { opcode: v_dot2_i32_i16, sign: Sign::Signed, width: 16 },
];

/// Where the bits of a factor lie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Field {
    dword: Value,
    offset: u8,
}

type Fields = SmallVec<[Field; 4]>;

struct Dot {
    kind: Kind,
    factors: [Fields; 2],
}

/// A tree of additions, of which nothing else uses a part.
struct Sum {
    root: Inst,
    dots: Vec<Dot>,
    other_terms: Vec<Value>,
}

pub fn form_dot_products(builder: &mut Builder) {
    let processor = builder.processor;
    let kinds: Vec<Kind> = KINDS.into_iter().filter(|kind| lir::Dot::on(processor, kind.opcode).is_some()).collect();
    if kinds.is_empty() {
        return;
    }
    let mut use_counts = None;
    for block in builder.function.blocks.keys() {
        let function = &mut *builder.function;
        let is_product = |&inst: &Inst| {
            function.insts[inst].op == Op::Mul && kind_of(function, &kinds, function.args(inst)).is_some()
        };
        if function.blocks[block].insts.iter().copied().filter(is_product).nth(1).is_none() {
            continue;
        }
        let use_counts = use_counts.get_or_insert_with(|| function.use_counts());
        let sums = find_sums(function, &kinds, block, use_counts);
        if is_shorter(&sums) {
            rewrite(builder, block, sums);
        }
    }
}

fn kind_of(function: &Function, kinds: &[Kind], factors: &[Value]) -> Option<Kind> {
    let facts = [function.facts(factors[0]), function.facts(factors[1])];
    let is_vector = facts.iter().any(|facts| facts.variance != Variance::Scalar);
    let is_variable = factors.iter().all(|&factor| function.as_constant(factor).is_none());
    let fits = |kind: &Kind| facts.iter().all(|facts| facts.width(kind.sign) <= kind.width);
    kinds.iter().copied().find(fits).filter(|_| is_vector && is_variable)
}

/// The low `width` bits of a value.
fn field_of(function: &mut Function, value: Value, width: u32) -> Field {
    let dword = function.resolve(value);
    let (inner, offset) = match function.source(dword) {
        Some((Op::Extract { offset, width: own, .. }, &[inner])) if u32::from(own) >= width => (inner, offset),
        Some((Op::Shr(_), &[inner, by])) if let Some(by) = function.as_constant(by).filter(|by| by + width <= 32) => {
            (inner, by as u8)
        }
        _ => return Field { dword, offset: 0 },
    };
    if offset == 0 { field_of(function, inner, width) } else { Field { dword: function.resolve(inner), offset } }
}

fn find_sums(function: &mut Function, kinds: &[Kind], block: Block, use_counts: &SecondaryMap<Value, u32>) -> Vec<Sum> {
    let insts = function.blocks[block].insts.clone();
    let mut unclaimed: FxHashMap<Value, Inst> = FxHashMap::default();
    for &inst in insts.iter().filter(|&&inst| matches!(function.insts[inst].op, Op::Add | Op::Mul)) {
        unclaimed.insert(function.insts[inst].result(0), inst);
    }
    let mut sums = Vec::new();
    for &root in insts.iter().rev() {
        if function.insts[root].op != Op::Add || unclaimed.remove(&function.insts[root].result(0)).is_none() {
            continue;
        }
        let mut products = Vec::new();
        let mut other_terms = Vec::new();
        let mut worklist = function.args(root).to_vec();
        while let Some(term) = worklist.pop() {
            let is_part = use_counts[term] == 1 && products.len() + other_terms.len() < LONGEST_SUM;
            match is_part.then(|| unclaimed.remove(&term)).flatten() {
                Some(inst) if function.insts[inst].op == Op::Add => worklist.extend(function.args(inst)),
                Some(inst) if let Some(kind) = kind_of(function, kinds, function.args(inst)) => {
                    products.push((inst, kind))
                }
                _ => other_terms.push(term),
            }
        }
        products.sort_unstable_by_key(|&(inst, _)| inst);
        let dots = kinds.iter().flat_map(|&kind| group(function, &products, kind, &mut other_terms));
        let dots: Vec<Dot> = dots.collect();
        if !dots.is_empty() {
            sums.push(Sum { root, dots, other_terms });
        }
    }
    sums
}

/// Makes dot products of the products of one kind. Those that are left over become other terms.
fn group(function: &mut Function, products: &[(Inst, Kind)], kind: Kind, other_terms: &mut Vec<Value>) -> Vec<Dot> {
    let insts: Vec<Inst> = products.iter().filter(|product| product.1 == kind).map(|product| product.0).collect();
    let groups = insts.chunks_exact(32 / kind.width as usize);
    other_terms.extend(groups.remainder().iter().map(|&inst| function.insts[inst].result(0)));
    let dot = |insts: &[Inst]| {
        let mut pairs: SmallVec<[[Field; 2]; 4]> = SmallVec::new();
        for &inst in insts {
            pairs.push([0, 1].map(|index| field_of(function, function.args(inst)[index], kind.width)));
        }
        // The factors that share a dword go to the first side, and in the order that they have there.
        let count_in = |dword: Value| pairs.iter().flatten().filter(|field| field.dword == dword).count();
        let fullest = pairs[0].into_iter().map(|field| field.dword).max_by_key(|&dword| count_in(dword));
        if fullest.is_some_and(|dword| count_in(dword) > 1) {
            for pair in pairs.iter_mut().filter(|pair| Some(pair[0].dword) != fullest) {
                pair.swap(0, 1);
            }
            pairs.sort_unstable();
        }
        Dot { kind, factors: [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect()) }
    };
    groups.map(dot).collect()
}

/// Counts a multiply-add for each product and an extraction for each factor that has to be shifted, against one
/// instruction for each dot product and one for each further dword that a packed operand is taken from.
fn is_shorter(sums: &[Sum]) -> bool {
    let dots = || sums.iter().flat_map(|sum| &sum.dots);
    let operands: FxHashSet<&Fields> = dots().flat_map(|dot| &dot.factors).collect();
    let shifted: FxHashSet<&Field> = operands.iter().copied().flatten().filter(|field| field.offset > 0).collect();
    let packing = |fields: &&Fields| fields.windows(2).filter(|pair| pair[0].dword != pair[1].dword).count();
    let old = dots().map(|dot| dot.factors[0].len()).sum::<usize>() + shifted.len();
    dots().count() + operands.iter().map(packing).sum::<usize>() < old
}

fn rewrite(builder: &mut Builder, block: Block, mut sums: Vec<Sum>) {
    builder.block = block;
    let mut operands = FxHashMap::<Fields, Value>::default();
    for inst in std::mem::take(&mut builder.function.blocks[block].insts) {
        let Some(sum) = sums.pop_if(|sum| sum.root == inst) else {
            builder.function.blocks[block].insts.push(inst);
            continue;
        };
        builder.function.stand_in_for(inst);
        let mut total = Value::ZERO;
        for term in sum.other_terms {
            let term = builder.function.resolve(term);
            total = builder.add(total, term);
        }
        for Dot { kind, factors } in sum.dots {
            let [a, b] = factors
                .map(|fields| *operands.entry(fields).or_insert_with_key(|fields| pack(builder, fields, kind.width)));
            let dot = lir::Dot::on(builder.processor, kind.opcode).expect("only the processor's kinds are looked for");
            total = builder.op(Op::Dot(dot), &[a, b, total]);
        }
        builder.function.replace_results(inst, [total]);
    }
}

fn pack(builder: &mut Builder, fields: &[Field], width: u32) -> Value {
    let shifted = |field: &Field| {
        let dword = builder.function.resolve(field.dword);
        builder.lshr(dword, u32::from(field.offset))
    };
    let elements: Words = fields.iter().map(shifted).collect();
    builder.pack(&elements, width)[0]
}
