//! Blocks, terminators and calls.

use cranelift_entity::EntityRef;
use wavelift_ir::{self as ir, Align, Operand, PointeeKind};

use super::{Frame, MOST_INSTS, Origin, Translator};
use crate::Error;
use crate::expand::{Pointer, Words};
use crate::graph::reverse_postorder;
use crate::lir::{Block, Edge, ObjectData, Relation, Sign, Space, Terminator, Value};

/// The deepest that calls may nest.
const MOST_NESTED_CALLS: usize = 100;
/// A switch with more cases than this is halved by a comparison.
const MOST_CHAINED_CASES: usize = 4;

impl Translator<'_> {
    /// Translates the current frame's function, starting in the current block. Returns jump to `exit`, if there is one.
    pub(super) fn body(&mut self, args: &[Words], exit: Option<Block>) -> Result<(), Error> {
        let function = self.frame.function;
        let successors =
            |block| function.terminator(ir::Block::new(block)).targets().map(|target| target.block.index());
        let order = reverse_postorder(function.block_count(), successors);
        self.spend(function.value_count() + function.block_count())?;
        self.refuse_repeated_allocas(&order)?;
        function.block_params(ir::Block::ENTRY).iter().zip(args).for_each(|(&param, words)| self.set(param, words));

        let mut blocks = vec![self.builder.block; function.block_count()];
        for &index in &order[1..] {
            blocks[index] = self.builder.function.new_block();
            for (number, &param) in function.block_params(ir::Block::new(index)).iter().enumerate() {
                self.builder.function.line = function.phi_line(ir::Block::new(index), number);
                let mut words = self.zero(function.value_type(param));
                words
                    .iter_mut()
                    .for_each(|word| *word = self.builder.function.add_param(blocks[index], *word == Value::FALSE));
                self.set(param, &words);
                self.spend(words.len())?;
            }
        }
        for block in order.into_iter().map(ir::Block::new) {
            self.builder.block = blocks[block.index()];
            function.block_insts(block).iter().try_for_each(|&inst| self.instruction(inst))?;
            self.move_to(function.terminator_position(block));
            self.terminator(function.terminator(block), &blocks, exit)?;
        }
        Ok(())
    }

    /// An alloca in a loop would have to give new memory each time round.
    fn refuse_repeated_allocas(&mut self, order: &[usize]) -> Result<(), Error> {
        let function = self.frame.function;
        let successors =
            |block| function.terminator(ir::Block::new(block)).targets().map(|target| target.block.index());
        for &block in &order[1..] {
            let mut insts = function.block_insts(ir::Block::new(block)).iter().map(|&inst| &function[inst]);
            let Some(alloca) = insts.find(|inst| matches!(inst.op, ir::Op::Alloca { .. })) else { continue };
            self.spend(order.len())?;
            // No edge leads to the entry, so it can stand in for the block as the root.
            let reached =
                reverse_postorder(function.block_count(), |node| successors(if node == 0 { block } else { node }));
            if reached.contains(&block) {
                return Err(Error::unsupported(alloca.position, "an alloca in a loop; move it to the entry block"));
            }
        }
        Ok(())
    }

    fn edge(&mut self, target: &ir::Target, blocks: &[Block]) -> Result<Edge, Error> {
        let mut args = Vec::new();
        for &arg in &self.frame.function[target.args] {
            args.extend(self.get(arg)?);
        }
        self.spend(args.len())?;
        Ok(Edge { to: blocks[target.block.index()], args })
    }

    fn terminator(&mut self, terminator: &ir::Terminator, blocks: &[Block], exit: Option<Block>) -> Result<(), Error> {
        let terminator = match (terminator, exit) {
            (ir::Terminator::Jump(target), _) => Terminator::Jump(self.edge(target, blocks)?),
            (ir::Terminator::Branch { condition, if_true, if_false }, _) => Terminator::Branch(
                self.get(*condition)?[0],
                [self.edge(if_true, blocks)?, self.edge(if_false, blocks)?],
            ),
            (ir::Terminator::Switch { value, default, cases }, _) => {
                return self.switch(*value, default, cases, blocks);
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

    fn switch(
        &mut self,
        value: Operand,
        default: &ir::Target,
        cases: &[ir::Case],
        blocks: &[Block],
    ) -> Result<(), Error> {
        let (words, width) = (self.get(value)?, self.width(self.type_of(value)));
        let words = self.resize(Sign::Unsigned, &words, width, width.next_multiple_of(32));
        let mut arms = Vec::with_capacity(cases.len());
        for case in cases {
            arms.push((self.module.constants.as_int(case.value).unwrap_or(0), self.edge(&case.target, blocks)?));
        }
        arms.sort_by_key(|&(key, _)| key);
        let default = self.edge(default, blocks)?;
        self.dispatch(&words, &arms, &default);
        Ok(())
    }

    fn dispatch(&mut self, value: &[Value], arms: &[(u128, Edge)], default: &Edge) {
        let test = |this: &mut Self, relation: Relation, key: u128| {
            let key = this.builder.constant_words(key, value.len());
            this.builder.compare_words(relation, value, &key)
        };
        if arms.len() > MOST_CHAINED_CASES {
            let (low, high) = arms.split_at(arms.len() / 2);
            let is_low = test(self, Relation::Less(Sign::Unsigned), high[0].0);
            let halves = [self.builder.function.new_block(), self.builder.function.new_block()];
            self.builder.terminate(Terminator::Branch(is_low, halves.map(Edge::plain)));
            for (block, arms) in halves.into_iter().zip([low, high]) {
                self.builder.block = block;
                self.dispatch(value, arms, default);
            }
            return;
        }
        for same in arms.chunk_by(|a, b| a.1.to == b.1.to) {
            let matches = same.iter().fold(Value::FALSE, |any, &(key, _)| {
                let matches = test(self, Relation::Equal, key);
                self.builder.or(any, matches)
            });
            let next = self.builder.function.new_block();
            self.builder.terminate(Terminator::Branch(matches, [same[0].1.clone(), Edge::plain(next)]));
            self.builder.block = next;
        }
        self.builder.terminate(Terminator::Jump(default.clone()));
    }

    pub(super) fn call(&mut self, id: ir::Func, args: &[Operand]) -> Result<Words, Error> {
        let callee = &self.module.functions[id];
        let name = &callee.name;
        if callee.is_declaration() {
            return Err(self.unsupported(format_args!(
                "a call to '{name}', which the module does not define; link its definition in first"
            )));
        } else if callee.convention.is_shader() {
            return Err(self.unsupported(format_args!("a call to '{name}', which is a shader")));
        } else if id == self.frame.id || self.callers.contains(&id) {
            return Err(
                self.unsupported(format_args!("recursion through '{name}', as every call is inlined; use a loop"))
            );
        } else if self.callers.len() >= MOST_NESTED_CALLS {
            return Err(Error::limit(self.position, format!("calls nest more than {MOST_NESTED_CALLS} deep")));
        }
        let size = self.inlined_size(id, MOST_NESTED_CALLS);
        if size > MOST_INSTS {
            self.spend(size)?;
        }
        let mut values = Vec::with_capacity(args.len());
        for (index, (&arg, param)) in args.iter().zip(&callee.params).enumerate() {
            values.push(match param.pointee {
                Some(pointee) if pointee.kind == PointeeKind::ByVal => {
                    self.private_copy(arg, pointee.ty, param.align, Origin::ByValue(id, index))?
                }
                _ => self.get(arg)?,
            });
        }
        let exit = self.builder.block_like(&self.zero(callee.return_type));
        let caller = std::mem::replace(&mut self.frame, Frame::new(self.module, id));
        let words_in_use = self.words.len();
        self.callers.push(caller.id);
        self.body(&values, Some(exit))?;
        self.callers.pop();
        self.words.truncate(words_in_use);
        self.frame = caller;
        Ok(self.builder.enter(exit).into())
    }

    /// A function's instructions with its calls inlined, so that too many are refused before the work is done. Calls
    /// that recurse or nest past `depth` count as nothing, since they are refused on their own.
    fn inlined_size(&mut self, id: ir::Func, depth: usize) -> usize {
        if let Some(&size) = self.inlined_sizes.get(&id).or((depth == 0).then_some(&0)) {
            return size;
        }
        self.inlined_sizes.insert(id, 0);
        let size = self.module.functions[id].instructions().fold(0, |size, instruction| {
            let callee =
                if let ir::Op::Call { callee, .. } = instruction.op { self.inlined_size(callee, depth - 1) } else { 0 };
            (size + 1 + callee).min(2 * MOST_INSTS)
        });
        self.inlined_sizes.insert(id, size);
        size
    }

    /// The pointer that a callee gets for a `byval` argument.
    fn private_copy(
        &mut self,
        arg: Operand,
        ty: ir::Type,
        align: Option<Align>,
        origin: Origin,
    ) -> Result<Words, Error> {
        let (size, align) = (self.module.types.alloc_size(ty), align.unwrap_or(self.module.types.align(ty)));
        let from = self.pointer(arg, align, ir::Flags::empty())?;
        let copy = [self.object(origin, ObjectData { space: Space::Private, size: Some(size), align })];
        let length = self.builder.constant_words(size.into(), 2);
        self.memory().copy(Pointer::new(Space::Private, &copy, align), from, &length);
        match from.space {
            Space::Private => Ok(Words::from_slice(&copy)),
            Space::Flat => self.flatten(&copy, Space::Private),
            _ => Err(self.unsupported("a byval argument outside address space 5")),
        }
    }
}
