//! Inline assembly and `module asm`. Their text is only kept here, and not read.

use super::lexer::Kind;
use super::{Parser, Result};
use crate::{InlineAssembly, List, ModuleAssembly, Op, Type};

impl Parser<'_> {
    pub(super) fn module_assembly(&mut self) -> Result<()> {
        let position = self.lex.take().position();
        self.lex.expect_word("asm")?;
        // Newer IR can name the target's features in brackets, and has one string for each line.
        self.lex.skip_argument()?;
        loop {
            let text = self.lex.expect_string()?;
            self.module.assembly.push(ModuleAssembly { text, position });
            if self.lex.token.kind != Kind::String {
                return Ok(());
            }
        }
    }

    /// Reads from after `asm` up to the arguments.
    pub(super) fn inline_assembly(&mut self) -> Result<InlineAssembly> {
        let has_side_effects = self.lex.eat_word("sideeffect");
        // The stack is always aligned, there is one dialect, and nothing unwinds.
        for keyword in ["alignstack", "inteldialect", "unwind"] {
            self.lex.eat_word(keyword);
        }
        let text = self.lex.expect_string()?;
        self.lex.expect(b',')?;
        let constraints = self.lex.expect_string()?;
        Ok(InlineAssembly { text, constraints, has_side_effects })
    }

    pub(super) fn assembly_call(&mut self, statement: InlineAssembly, result: Type) -> Result<Op> {
        let values = self.arguments()?.values;
        // AMD's device libraries hide a vote's operand from LLVM's optimiser behind a comment.
        let text = &statement.text;
        let is_blank = text.is_empty() || text.starts_with(';') && !text.contains(['$', '\n', '\r']);
        if let [value] = values[..]
            && is_blank
            && statement.constraints == "=v,0"
            && self.type_of(value) == result
        {
            return Ok(Op::Freeze(value));
        }
        let args = List::append(&mut self.body.operands, &values);
        Ok(Op::Assembly { statement: self.module.inline_assembly.push(statement), args })
    }
}
