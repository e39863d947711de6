//! Each step on small programs, one rule at a time, and on seeded random ones.

mod branches;
mod hazards;
mod waits;

use wavelift_abi::WaveSize;
use wavelift_cfg::{Block, BlockMap};
use wavelift_finish::{Code, Machine, RegisterUse, count_registers};
use wavelift_isa::{Inst, Label, Listing, Opcode, Operand, Processor, Reg, Relocation, SymbolRef};

const VCC: Operand = Operand::Reg(Reg::VCC);

fn v(number: u16) -> Operand {
    Reg::vgpr(number).into()
}

fn s(number: u16) -> Operand {
    Reg::sgpr(number).into()
}

fn branch(opcode: Opcode, label: u32) -> Inst {
    Inst::new(opcode, &[Label(label).into()])
}

/// Copies a register to one that nothing else uses.
fn read(source: Operand) -> Inst {
    Inst::new(Opcode::v_mov_b32, &[v(99), source])
}

fn write(result: Operand) -> Inst {
    Inst::new(if result.is_vgpr() { Opcode::v_mov_b32 } else { Opcode::s_mov_b32 }, &[result, Operand::Const(0)])
}

fn end() -> Inst {
    Inst::new(Opcode::s_endpgm, &[])
}

fn add_symbol(result: Operand) -> Inst {
    let symbol = SymbolRef { symbol: 0, kind: Relocation::Rel32Lo, addend: 4 };
    Inst::new(Opcode::s_add_u32, &[result, s(0), Operand::Symbol(symbol)])
}

/// A processor's name, with `+` after it for XNACK.
fn machine(name: &str) -> Machine {
    let processor = Processor::by_name(name.trim_end_matches('+')).unwrap();
    Machine {
        processor,
        wave_size: WaveSize::default_on(processor),
        xnack: name.ends_with('+'),
        is_callable: false,
        vgprs_for_most_waves: 24,
    }
}

fn code(blocks: &[&[Inst]]) -> Code {
    blocks.iter().map(|block| block.to_vec()).collect::<Code>()
}

/// Runs a step. In the result `|` parts the blocks, and `.` is any instruction that the steps do not make.
fn outline(step: fn(&mut Code, Machine), name: &str, blocks: &[&[Inst]]) -> String {
    let mut code = code(blocks);
    step(&mut code, machine(name));
    let word = |inst: &Inst| {
        let text = inst.display(machine(name).processor).to_string();
        match inst.opcode {
            Opcode::s_waitcnt => text["s_waitcnt ".len()..].replace(' ', "&"),
            Opcode::s_nop => text["s_".len()..].replace(' ', ""),
            Opcode::s_mov_b64 => text,
            _ => ".".into(),
        }
    };
    let blocks = code.blocks.values().map(|block| block.iter().map(word).collect::<Vec<_>>().join(" "));
    blocks.collect::<Vec<_>>().join(" | ")
}

/// Blocks of random instructions that end in random branches. The last block ends the program.
fn random_code(rng: &mut fastrand::Rng, mut inst: impl FnMut(&mut fastrand::Rng) -> Inst) -> Code {
    let count = rng.u32(1..8);
    let mut blocks = BlockMap::new();
    for _ in 0..count {
        let mut block: Vec<Inst> = (0..rng.usize(..7).saturating_sub(2)).map(|_| inst(rng)).collect();
        block.extend(rng.bool().then(|| branch(Opcode::s_cbranch_scc1, rng.u32(..=count))));
        match rng.u8(..8) {
            0 => block.push(end()),
            1 | 2 => block.push(branch(Opcode::s_branch, rng.u32(..=count))),
            _ => {}
        }
        blocks.push(block);
    }
    blocks.push(vec![end()]);
    Code { blocks, ..Code::default() }
}

/// The instructions along one path, up to a limit. SCC is a function of the seed and of the work done so far.
fn walk(code: &Code, seed: u64, limit: usize) -> Vec<Inst> {
    let mut path = Vec::new();
    let mut block = 0;
    let mut work = 0;
    'blocks: while path.len() < limit {
        for inst in &code.blocks[Block::from_u32(block)] {
            path.push(*inst);
            let scc = fastrand::Rng::with_seed(seed << 32 | work).bool();
            match inst.opcode {
                Opcode::s_endpgm => break 'blocks,
                Opcode::s_cbranch_scc0 if scc => {}
                Opcode::s_cbranch_scc1 if !scc => {}
                _ if let Some(target) = inst.target() => {
                    block = target.0;
                    continue 'blocks;
                }
                _ => work += 1,
            }
        }
        block += 1;
    }
    path
}

#[test]
fn registers_are_counted_to_the_top_of_each_tuple() {
    let count = |insts: &[Inst]| {
        count_registers(
            &Listing { insts: insts.to_vec(), labels: vec![0], ..Listing::default() },
            machine("gfx900").processor,
            RegisterUse::default(),
        )
    };
    let load = Inst::new(Opcode::global_load_dwordx4, &[v(10), v(20), s(6)]);
    assert_eq!(count(&[load]), RegisterUse { sgprs: 8, vgprs: 21, ..RegisterUse::default() });
    assert_eq!(count(&[branch(Opcode::s_cbranch_vccz, 0)]), RegisterUse { vcc: true, ..RegisterUse::default() });
    let halves = [write(Reg::VCC_HI.into()), write(Reg::FLAT_SCRATCH_HI.into()), write(Reg::M0.into())];
    assert_eq!(count(&halves), RegisterUse { vcc: true, flat_scratch: true, ..RegisterUse::default() });
}
