//! Blocks, edges and terminators.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use wavelift_ir::{self as ir, Operand, Type};
use wavelift_isa::Feature;

use super::Translator;
use super::plan::{Arrival, is_dead_end};
use crate::Error;
use crate::expand::Words;
use wavelift_cfg::reverse_postorder;
use wavelift_lir::{Block, Edge, Facts, Relation, Sign, Terminator, Value};

/// A switch with more cases than this is halved by a comparison.
const MOST_CHAINED_CASES: usize = 4;

/// The words of each argument of an edge.
type Passed = SmallVec<[Words; 2]>;

/// Where each block of the input starts.
type Starts = SecondaryMap<ir::Block, Block>;

impl<'a> Translator<'a> {
    /// Translates the current frame's function, starting in the current block. Returns jump to `exit`, if there is one.
    pub(super) fn body(&mut self, args: &[Words], exit: Option<Block>) -> Result<(), Error> {
        let (function, plan) = (self.frame.function, self.frame.plan.clone());
        self.spend(function.value_count() + function.block_count())?;
        self.refuse_repeated_allocas(&plan.order)?;
        function.block_params(ir::Block::ENTRY).iter().zip(args).for_each(|(&param, words)| self.set(param, words));

        let has_start = |block: ir::Block| matches!(plan.arrivals[block], Arrival::Forward | Arrival::Loop);
        let mut starts = Starts::with_capacity(function.block_count());
        for &block in plan.order.iter().filter(|&&block| has_start(block)) {
            starts[block] = self.block_for(block)?;
        }
        for &block in &plan.order {
            if has_start(block) {
                self.enter(block, starts[block]);
            }
            self.builder.reserve(2 * function.block_insts(block).len());
            function.block_insts(block).iter().try_for_each(|&inst| self.instruction(inst))?;
            self.move_to(function.terminator_position(block));
            match plan.joins[block] {
                Some(join) if has_start(join) => {
                    let args = self.flatten_choice(block, join)?;
                    let edge = self.edge_with(join, &args, &starts)?;
                    self.builder.terminate(Terminator::Jump(edge));
                }
                Some(join) => {
                    let args = self.flatten_choice(block, join)?;
                    function.block_params(join).iter().zip(&args).for_each(|(&param, words)| self.set(param, words));
                }
                None => self.terminator(block, &starts, exit)?,
            }
        }
        Ok(())
    }

    /// Whether a block takes a vector of this type with several elements in a dword, as its users are likely to want.
    fn is_passed_packed(&self, ty: Type) -> bool {
        match (self.module.types.vector_length(ty), self.width(ty)) {
            (Some(2..), 16) => self.builder.processor.has(Feature::PackedMath),
            (Some(9..), 8) => true,
            _ => false,
        }
    }

    /// A block with the parameters of an input block. Unless it starts a loop, its edges will tell their known bits.
    fn block_for(&mut self, source: ir::Block) -> Result<Block, Error> {
        let (function, block) = (self.frame.function, self.builder.function.new_block());
        for (number, &param) in function.block_params(source).iter().enumerate() {
            let ty = function.value_type(param);
            let mut words = self.zero(ty);
            if self.is_passed_packed(ty) {
                words.truncate(self.module.types.bits(ty).div_ceil(32) as usize);
            }
            self.builder.function.line = function.phi_line(source, number);
            for word in &mut words {
                let is_boolean = *word == Value::FALSE;
                *word = self.builder.function.add_param(block, is_boolean);
                if !is_boolean && self.frame.plan.arrivals[source] == Arrival::Forward {
                    self.builder.function.values[*word].facts = Facts::of_constant(0);
                }
            }
            self.set(param, &words);
            self.spend(words.len())?;
        }
        Ok(block)
    }

    fn enter(&mut self, source: ir::Block, block: Block) {
        self.builder.block = block;
        for &param in self.frame.function.block_params(source) {
            let ty = self.frame.function.value_type(param);
            if self.is_passed_packed(ty) {
                let packed = self.words_of(param);
                let words = self.unpack(&packed, ty);
                self.set(param, &words);
            }
        }
    }

    /// An alloca in a loop would have to give new memory each time round.
    fn refuse_repeated_allocas(&mut self, order: &[ir::Block]) -> Result<(), Error> {
        let function = self.frame.function;
        let successors = |block| function.terminator(block).targets().map(|target| target.block);
        for &block in &order[1..] {
            let mut insts = function.block_insts(block).iter().map(|&inst| &function[inst]);
            let Some(alloca) = insts.find(|inst| matches!(inst.op, ir::Op::Alloca { .. })) else { continue };
            self.spend(order.len())?;
            // No edge leads to the entry, so it can stand in for the block as the root.
            let reached = reverse_postorder(function.block_count(), |node| {
                successors(if node == ir::Block::ENTRY { block } else { node })
            });
            if reached.contains(&block) {
                self.refusals
                    .note(Error::unsupported(alloca.position, "an alloca in a loop; move it to the entry block"))?;
            }
        }
        Ok(())
    }

    fn passed(&mut self, target: &ir::Target) -> Result<Passed, Error> {
        self.frame.function[target.args].iter().map(|&arg| self.get(arg)).collect()
    }

    fn edge(&mut self, target: &ir::Target, starts: &Starts) -> Result<Edge, Error> {
        let args = self.passed(target)?;
        self.edge_with(target.block, &args, starts)
    }

    fn edge_with(&mut self, to: ir::Block, values: &[Words], starts: &Starts) -> Result<Edge, Error> {
        let mut args = Vec::with_capacity(self.builder.function.blocks[starts[to]].params.len());
        for (words, &param) in values.iter().zip(self.frame.function.block_params(to)) {
            let ty = self.frame.function.value_type(param);
            if self.is_passed_packed(ty) {
                args.extend(self.pack(words, ty));
            } else {
                args.extend_from_slice(words);
            }
        }
        self.spend(args.len())?;
        let edge = Edge { to: starts[to], args };
        self.builder.function.admit_args(&edge);
        Ok(edge)
    }

    /// Runs every arm of a block's choice, and gives what the chosen one passes to the join.
    fn flatten_choice(&mut self, block: ir::Block, join: ir::Block) -> Result<Passed, Error> {
        let (function, plan) = (self.frame.function, self.frame.plan.clone());
        let mut ways: SmallVec<[&ir::Target; 8]> = SmallVec::new();
        for way in plan.targets(block) {
            if ways.iter().all(|known| known.block != way.block) {
                ways.push(way);
            }
        }
        let mut chosen: Option<Passed> = None;
        for way in ways {
            if way.block != join {
                function.block_insts(way.block).iter().try_for_each(|&inst| self.instruction(inst))?;
                self.move_to(function.terminator_position(block));
            }
            let mut own = self.passed(plan.last_edge(way, join))?;
            if let Some(others) = chosen {
                let is_taken = self.leads_to(function.terminator(block), way.block)?;
                for (own, other) in own.iter_mut().zip(&others) {
                    *own = self.builder.select_words(is_taken, own, other);
                }
            }
            chosen = Some(own);
        }
        Ok(chosen.unwrap_or_default())
    }

    /// Whether a choice goes to this block, which is not its first target.
    fn leads_to(&mut self, choice: &ir::Terminator, to: ir::Block) -> Result<Value, Error> {
        let Some(operand) = choice.operand() else { return Ok(Value::TRUE) };
        let ir::Terminator::Switch { cases, .. } = choice else {
            let condition = self.get(operand)?[0];
            return Ok(self.builder.not(condition));
        };
        let words = self.switched(operand)?;
        let constants = &self.module.constants;
        let keys = cases.iter().filter(|case| case.target.block == to).filter_map(|case| constants.as_int(case.value));
        Ok(self.is_among(&words, keys))
    }

    fn terminator(&mut self, block: ir::Block, starts: &Starts, exit: Option<Block>) -> Result<(), Error> {
        let has_way_on = self.frame.plan.targets(block).next().is_some();
        let terminator = match (self.frame.function.terminator(block), exit) {
            (ir::Terminator::Branch { condition, if_true, if_false }, _) if has_way_on => Terminator::Branch(
                self.get(*condition)?[0],
                [self.edge(if_true, starts)?, self.edge(if_false, starts)?],
            ),
            (ir::Terminator::Switch { value, cases, .. }, _) if let Some(default) = self.default_way(block) => {
                return self.switch(*value, default, cases, starts);
            }
            (ir::Terminator::Return(Some(value)), Some(to)) => {
                Terminator::Jump(Edge { to, args: self.get(*value)?.into_vec() })
            }
            // Leaving like a return keeps the lanes together at the end.
            (_, Some(to)) => Terminator::Jump(Edge { to, args: self.zero(self.frame.function.return_type).into_vec() }),
            (_, None) => Terminator::default(),
        };
        self.builder.terminate(terminator);
        Ok(())
    }

    /// A switch's default or, if that is never taken, a case that can stand in for it.
    fn default_way(&self, block: ir::Block) -> Option<&'a ir::Target> {
        self.frame.plan.targets(block).next()
    }

    fn switched(&mut self, value: Operand) -> Result<Words, Error> {
        let (words, width) = (self.get(value)?, self.width(self.type_of(value)));
        Ok(self.resize(Sign::Unsigned, &words, width, width.next_multiple_of(32)))
    }

    fn key(&self, case: &ir::Case) -> u128 {
        self.module.constants.as_int(case.value).unwrap_or(0)
    }

    fn test(&mut self, relation: Relation, value: &[Value], key: u128) -> Value {
        if let &[word] = value {
            return self.builder.compare(relation, word, key as u32);
        }
        let key = self.builder.constant_words(key, value.len());
        self.builder.compare_words(relation, value, &key)
    }

    fn is_among(&mut self, value: &[Value], keys: impl Iterator<Item = u128>) -> Value {
        keys.fold(Value::FALSE, |any, key| {
            let matches = self.test(Relation::Equal, value, key);
            if any == Value::FALSE { matches } else { self.builder.or(any, matches) }
        })
    }

    fn switch(
        &mut self,
        value: Operand,
        default: &ir::Target,
        cases: &[ir::Case],
        starts: &Starts,
    ) -> Result<(), Error> {
        let words = self.switched(value)?;
        let mut arms = Vec::with_capacity(cases.len());
        for case in cases.iter().filter(|case| case.target.block != default.block) {
            if !is_dead_end(self.frame.function, case.target.block) {
                arms.push((self.key(case), self.edge(&case.target, starts)?));
            }
        }
        arms.sort_by_key(|&(key, _)| key);
        let default = self.edge(default, starts)?;
        self.dispatch(&words, &arms, &default);
        Ok(())
    }

    fn dispatch(&mut self, value: &[Value], arms: &[(u128, Edge)], default: &Edge) {
        if arms.len() > MOST_CHAINED_CASES {
            let (low, high) = arms.split_at(arms.len() / 2);
            let is_low = self.test(Relation::Less(Sign::Unsigned), value, high[0].0);
            let halves = [self.builder.function.new_block(), self.builder.function.new_block()];
            self.builder.terminate(Terminator::Branch(is_low, halves.map(Edge::plain)));
            for (block, arms) in halves.into_iter().zip([low, high]) {
                self.builder.block = block;
                self.dispatch(value, arms, default);
            }
            return;
        }
        for same in arms.chunk_by(|a, b| a.1.to == b.1.to) {
            let matches = self.is_among(value, same.iter().map(|&(key, _)| key));
            let next = self.builder.function.new_block();
            self.builder.terminate(Terminator::Branch(matches, [same[0].1.clone(), Edge::plain(next)]));
            self.builder.block = next;
        }
        self.builder.terminate(Terminator::Jump(default.clone()));
    }
}
