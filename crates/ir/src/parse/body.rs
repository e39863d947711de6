//! Function bodies: blocks, the frame around each instruction, and terminators.

use cranelift_entity::{EntityList, EntityRef};

use super::lexer::{Kind, Token};
use super::locals::Label;
use super::{Parser, Result};
use crate::body::Body;
use crate::{
    Block, Case, ErrorKind, Flags, Inst, Instruction, List, Operand, Position, Target, Terminator, Type, ValueDef,
};

/// The length of a typical instruction from clang. It sizes a function's tables, so that they seldom have to grow.
const USUAL_LINE_BYTES: usize = 44;

impl<'a> Parser<'a> {
    /// Makes the entry block, which the function's parameters are then added to.
    pub(super) fn start_body(&mut self) {
        self.locals.start_function();
        self.body.add_block();
    }

    pub(super) fn block_param(&mut self, block: Block, name: Option<Token<'a>>, ty: Type) -> Result<()> {
        let value = self.define_value(name, ty, ValueDef::Param(block))?;
        self.body.blocks[block].params.push(value);
        Ok(())
    }

    pub(super) fn function_body(&mut self) -> Result<Body> {
        self.lex.expect(b'{')?;
        let expected_insts = self.lex.bytes_to_brace() / USUAL_LINE_BYTES;
        self.body.insts.reserve(expected_insts);
        self.body.values.reserve(expected_insts);
        self.block(Block::ENTRY)?;
        while !self.lex.eat(b'}') {
            if self.lex.word() == "uselistorder" {
                self.use_list_order()?;
            } else {
                let block = self.body.add_block();
                self.block(block)?;
            }
        }
        self.locals.check_values_defined()?;
        for data in self.body.blocks.values_mut() {
            for target in data.terminator.iter_mut().flat_map(Terminator::targets_mut) {
                target.block = self.locals.block(Label::new(target.block.index()))?;
            }
        }
        self.pass_phi_arguments()?;
        Ok(std::mem::take(&mut self.body))
    }

    fn block(&mut self, block: Block) -> Result<()> {
        let label = matches!(self.lex.token.kind, Kind::Label | Kind::LabelId).then(|| self.lex.take());
        self.define_label(label, block)?;
        let first = self.body.insts.len();
        while self.body.blocks[block].terminator.is_none() {
            self.statement(block, self.body.insts.len() == first)?;
        }
        let insts = (first..self.body.insts.len()).map(Inst::new);
        self.body.blocks[block].insts = EntityList::from_iter(insts, &mut self.body.inst_lists);
        Ok(())
    }

    fn statement(&mut self, block: Block, at_top: bool) -> Result<()> {
        let position = self.lex.token.position();
        let name = match self.lex.token.kind {
            Kind::Local | Kind::LocalId => {
                let name = self.lex.take();
                self.lex.expect(b'=')?;
                Some(name)
            }
            Kind::Record => {
                self.lex.advance();
                return self.lex.skip_brackets();
            }
            Kind::Label | Kind::LabelId | Kind::Punct(b'}') => {
                return Err(self.lex.expected("an instruction (a block must end with `br`, `ret` or the like)"));
            }
            _ => None,
        };
        match self.lex.word() {
            "phi" if at_top && block != Block::ENTRY => self.phi(block, name, position),
            "phi" => {
                let message = "a phi must be at the top of a block other than the first";
                Err(self.lex.token.error(ErrorKind::Structure, message))
            }
            "br" | "ret" | "switch" | "unreachable" if name.is_none() => {
                let terminator = self.terminator()?;
                self.end_block(block, terminator, position)
            }
            "resume" | "indirectbr" => {
                let terminator = self.refused_terminator()?;
                self.end_block(block, terminator, position)
            }
            // The targets of an `invoke` or a `callbr`, whose call was the statement before.
            "to" if !self.refusals.is_empty() => {
                let terminator = self.targets_of_call()?;
                self.end_block(block, terminator, position)
            }
            _ => self.instruction(name, position),
        }
    }

    /// Sets the block's terminator, and reads the metadata after it.
    fn end_block(&mut self, block: Block, terminator: Terminator, position: Position) -> Result<()> {
        let data = &mut self.body.blocks[block];
        data.terminator = Some(terminator);
        data.terminator_position = position;
        self.attachments(false, None).map(drop)
    }

    fn instruction(&mut self, name: Option<Token<'a>>, position: Position) -> Result<()> {
        self.statement_position = position;
        let mut parsed = self.operation()?;
        if self.is_statement_refused || self.has_wide_floats {
            self.replace_if_refused(&mut parsed);
        }
        let Some(op) = parsed.op else {
            if parsed.ty != Type::VOID {
                self.skip_definition(name);
            }
            return self.attachments(parsed.comma_taken, None).map(drop);
        };
        let inst = self.body.insts.next_key();
        let result = match (parsed.ty, name) {
            (Type::VOID, None) => None,
            (Type::VOID, Some(name)) => {
                return Err(name.error(ErrorKind::Type, "this instruction has no result to name"));
            }
            (ty, _) => Some(self.define_value(name, ty, ValueDef::Result(inst))?),
        };
        let flags = parsed.flags | self.attachments(parsed.comma_taken, Some(inst))?;
        self.body.insts.push(Instruction { op, flags, result, position });
        Ok(())
    }

    /// Reads `, !name !node` any number of times. `comma_taken` says that the first comma is already taken.
    #[inline]
    fn attachments(&mut self, mut comma_taken: bool, inst: Option<Inst>) -> Result<Flags> {
        let mut flags = Flags::empty();
        while std::mem::take(&mut comma_taken) || self.lex.eat(b',') {
            flags |= self.instruction_attachment(inst)?;
        }
        Ok(flags)
    }

    fn phi(&mut self, block: Block, name: Option<Token<'a>>, position: Position) -> Result<()> {
        self.lex.advance();
        self.flags(Flags::FAST)?;
        let ty = self.ty()?;
        self.block_param(block, name, ty)?;
        self.body.blocks[block].phi_lines.push(position.line);
        let comma_taken = self.phi_incoming(block, ty, position)?;
        self.attachments(comma_taken, None).map(drop)
    }

    fn terminator(&mut self) -> Result<Terminator> {
        Ok(match self.lex.take().text {
            "br" if self.lex.word() == "label" => Terminator::Jump(self.target()?),
            "br" => {
                let condition = self.typed_operand_and_comma()?;
                let if_true = self.target()?;
                self.lex.expect(b',')?;
                Terminator::Branch { condition, if_true, if_false: self.target()? }
            }
            "ret" => match self.ty()? {
                Type::VOID => Terminator::Return(None),
                ty => Terminator::Return(Some(self.operand(ty)?)),
            },
            "switch" => self.switch()?,
            _ => Terminator::Unreachable,
        })
    }

    fn switch(&mut self) -> Result<Terminator> {
        let value = self.typed_operand_and_comma()?;
        let default = self.target()?;
        let mut cases = Vec::new();
        self.lex.expect(b'[')?;
        while !self.lex.eat(b']') {
            let value = self.typed_constant()?;
            self.lex.expect(b',')?;
            cases.push(Case { value, target: self.target()? });
        }
        Ok(Terminator::Switch { value, default, cases: cases.into() })
    }

    /// Reads `label %name`. Blocks are not all known yet, so `block` holds the label's number until the function ends.
    pub(super) fn target(&mut self) -> Result<Target> {
        self.lex.expect_word("label")?;
        Ok(Target { block: Block::new(self.label()?.index()), args: List::<Operand>::EMPTY })
    }
}
