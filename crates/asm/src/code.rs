//! A piece of a function, as instructions and labels that a compiler can go on with.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use wavelift_abi::{Os, Target, Triple};
use wavelift_isa::{Label, Listing, Operand, Processor, Relocation, SymbolRef};
use wavelift_object::unit::{Place, SectionId, SymbolId};

use crate::error::{Position, Result, Warning};
use crate::read::{Expression, Reader, Statement, Symbols, split};

#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Every instruction is legal. There is a label for each branch to one, and those never leave the piece.
    pub listing: Listing,
    /// Where each instruction is written.
    pub positions: Vec<Position>,
    /// The names that [`SymbolRef::symbol`] counts through.
    pub symbols: Vec<String>,
    pub warnings: Vec<Warning>,
}

impl Code {
    /// Takes instructions, labels, assignments, conditions, macros and repeats, but no data or sections.
    ///
    /// A distance between labels is refused as an operand, since the caller may put instructions between them.
    pub fn parse(text: &str, processor: &'static Processor) -> Result<Code> {
        let start = Place { section: SectionId::new(0), offset: 0 };
        let mut reader = Reader::new(split(text)?, Target::new(processor, Triple::of(Os::Hsa)), start)?;
        let mut code = Code::default();
        let mut offsets = vec![0];
        let mut pending = Vec::new();
        while let Some(statement) = reader.next()? {
            let instruction = match statement {
                Statement::Instruction(instruction) => instruction,
                Statement::Directive(directive) => {
                    return Err(directive.position.unsupported(format!("`{}` cannot stand here", directive.name)));
                }
            };
            pending.extend(instruction.pending.map(|expression| (code.positions.len(), expression)));
            code.listing.insts.push(instruction.inst);
            code.positions.push(instruction.position);
            reader.here.offset += u64::from(instruction.inst.size(processor));
            offsets.push(reader.here.offset);
        }
        let mut numbers = FxHashMap::default();
        for (index, expression) in pending {
            let mut inst = code.listing.insts[index];
            for operand in &mut inst.operands {
                match operand {
                    Operand::Label(label) => *label = code.label(&expression, &mut reader.symbols, &offsets)?,
                    Operand::Symbol(_) => *operand = code.literal(&expression, &mut reader.symbols, &mut numbers)?,
                    _ => {}
                }
            }
            code.listing.insts[index] = inst;
        }
        Ok(Code { warnings: reader.warnings, ..code })
    }

    fn label(&mut self, target: &Expression, symbols: &mut Symbols, offsets: &[u64]) -> Result<Label> {
        let place = symbols.value(target)?.as_place();
        let index = place.and_then(|place| offsets.binary_search(&place.offset).ok());
        let index = index.ok_or_else(|| target.position.error("a branch must go to an instruction of this text"))?;
        self.listing.labels.push(index as u32);
        Ok(Label(self.listing.labels.len() as u32 - 1))
    }

    fn literal(
        &mut self,
        expression: &Expression,
        symbols: &mut Symbols,
        numbers: &mut FxHashMap<SymbolId, u32>,
    ) -> Result<Operand> {
        let value = symbols.value(expression)?;
        let position = expression.position;
        if value.is_from_labels || value.minus.is_some() || value.plus.is_some_and(|base| base.place.is_some()) {
            return Err(position.unsupported("only a branch can refer to a label here"));
        }
        let too_large = || position.error(format!("{} does not fit in 32 bits", value.offset));
        let Some(base) = value.plus else {
            let bits = u32::try_from(value.offset).or(i32::try_from(value.offset).map(i32::cast_unsigned));
            return bits.map(|bits| Operand::Const(bits.into())).map_err(|_| too_large());
        };
        let name = &symbols[base.symbol].name;
        let kind = Relocation::all().into_iter().find(|&kind| Some(kind.into()) == value.specifier);
        let kind = kind.filter(|_| !symbols[base.symbol].is_temporary());
        let kind =
            kind.ok_or_else(|| position.error(format!("`{name}` is undefined, or lacks an `@rel32@lo` or its like")))?;
        let symbol = *numbers.entry(base.symbol).or_insert_with(|| {
            self.symbols.push(name.clone());
            self.symbols.len() as u32 - 1
        });
        Ok(Operand::Symbol(SymbolRef { symbol, kind, addend: value.offset.try_into().map_err(|_| too_large())? }))
    }
}
