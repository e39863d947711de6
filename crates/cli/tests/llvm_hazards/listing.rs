//! Reads what `llvm-mc --show-inst` prints: functions, their labels, and each instruction in LLVM's terms.

use std::collections::BTreeMap;

pub struct Function {
    /// Names the function in messages, with the input that it came from.
    pub title: String,
    pub instructions: Vec<Instruction>,
    /// The index of the instruction that follows each label.
    pub labels: BTreeMap<String, usize>,
}

pub struct Instruction {
    pub text: String,
    /// The name of one encoding, such as `V_MOV_B32_e32_vi`.
    pub opcode: String,
    /// The explicit ones, results first.
    pub operands: Vec<Operand>,
}

impl Instruction {
    /// The counts, if it is a wait of any kind.
    pub fn wait_bits(&self) -> Option<u16> {
        match self.operands.last()? {
            Operand::Immediate(bits) if self.opcode.starts_with("S_WAIT") => Some(*bits as u16),
            _ => None,
        }
    }
}

pub enum Operand {
    /// A name such as `SGPR0_SGPR1`.
    Register(String),
    Immediate(i64),
    /// A label, or a sum that depends on an address.
    Expression(String),
}

impl Operand {
    fn parse(text: &str) -> Self {
        match text.trim_end_matches('>').split_once(':') {
            Some(("Reg", name)) => Self::Register(name.to_owned()),
            Some(("Imm", value)) => Self::Immediate(value.parse().unwrap()),
            Some(("Expr", expression)) => Self::Expression(expression.to_owned()),
            _ => panic!("unknown kind of operand: {text}"),
        }
    }
}

/// A function runs from its `.type` directive to its `.size` directive.
pub fn parse(listing: &str, source: &str) -> Vec<Function> {
    let mut functions = Vec::new();
    let mut lines = listing.lines().map(str::trim);
    while let Some(line) = lines.next() {
        assert!(!line.contains("<MCInst"), "{source}: an instruction outside every function: {line}");
        if let Some(name) = line.strip_prefix(".type").and_then(|rest| rest.strip_suffix(",@function")) {
            let body = lines.by_ref().take_while(|line| !line.starts_with(".size"));
            functions.push(parse_function(format!("@{} of {source}", name.trim()), body));
        }
    }
    functions
}

fn parse_function<'a>(title: String, lines: impl Iterator<Item = &'a str>) -> Function {
    let mut instructions: Vec<Instruction> = Vec::new();
    let mut labels = BTreeMap::new();
    for line in lines {
        if let Some((text, comment)) = line.split_once("; <MCInst #") {
            let (_number, opcode) = comment.trim_end_matches('>').split_once(' ').unwrap();
            let text = text.trim_end().to_owned();
            instructions.push(Instruction { text, opcode: opcode.to_owned(), operands: Vec::new() });
        } else if let Some((_, operand)) = line.split_once("<MCOperand ") {
            instructions.last_mut().unwrap().operands.push(Operand::parse(operand));
        } else if let Some(label) = line.strip_suffix(':') {
            labels.insert(label.to_owned(), instructions.len());
        } else {
            let is_data = [".byte", ".short", ".long", ".quad"].iter().any(|directive| line.starts_with(directive));
            assert!(line.is_empty() || line.starts_with('.') && !is_data, "{title}: cannot convert `{line}`");
        }
    }
    Function { title, instructions, labels }
}
