//! Writes a failing program, with all that it takes to run it again.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use wavelift_emu::Argument;

use crate::check::{DYNAMIC_STACK, llvm_commands};
use crate::{Compiler, Failure, Program};

/// Fills `folder` and returns the path of the `.ll` file, whose first lines give the failure and the commands.
pub fn write_reproduction(
    folder: &Path,
    program: &Program,
    compiler: &Compiler,
    processor: &str,
    failure: &Failure,
) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let compile = match compiler {
        Compiler::Wavelift(knobs) => {
            format!("wavelift compile kernel.ll --mcpu {processor} {} -o kernel.hsaco", knobs.flags())
        }
        &Compiler::Llc(level) => llvm_commands(processor, level).map(|words| words.join(" ")).join("\n"),
    };
    let [grid_x, grid_y] = program.grid.work_items();
    let [block_x, block_y] = program.grid.block;
    let mut run = format!("wavelift run kernel.hsaco --grid {grid_x},{grid_y} --block {block_x},{block_y}");
    run += &format!(" --dynamic-stack {DYNAMIC_STACK}");
    if compiler.tolerates_rough_reciprocals(&program.text()) {
        run += " --perturb";
    }
    for (index, argument) in program.arguments.iter().enumerate() {
        run += &match argument {
            Argument::Buffer(bytes) => {
                fs::write(folder.join(format!("arg{index}.bin")), bytes)?;
                format!(" --arg file=arg{index}.bin")
            }
            Argument::Value(bytes) => {
                format!(" --arg hex={}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
            }
            Argument::Local(bytes) => format!(" --arg local={bytes}"),
        };
    }
    if let Ok(expected) = program.expected_output() {
        fs::write(folder.join("expected.bin"), expected)?;
    }
    let commands = format!("{compile}\n{run} --save 0=found.bin\ncmp found.bin expected.bin");
    let mut text = String::new();
    for line in format!("{failure}\n\nIn this folder:\n{commands}").lines() {
        writeln!(text, "; {line}").map_err(io::Error::other)?;
    }
    let path = folder.join("kernel.ll");
    fs::write(&path, format!("{text}\n{}", program.text()))?;
    Ok(path)
}
