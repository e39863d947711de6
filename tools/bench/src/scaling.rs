//! Inputs that grow in one way each, to show how cost grows with size.

use std::io::{self, Write};

/// Writes a module of about this many instructions, or of fewer where lanes diverge everywhere.
type Generator = fn(&mut dyn Write, u32) -> io::Result<()>;

pub const SHAPES: [(&str, Generator); 9] = [
    ("one long block", long_block),
    ("many blocks", many_blocks),
    ("nested branches", nested_branches),
    ("nested loops", nested_loops),
    ("many kernels", many_kernels),
    ("divergent switch", divergent_switch),
    ("irreducible", irreducible),
    ("divergent ifs", divergent_branches),
    ("divergent loops", divergent_loops),
];

/// Starts a kernel in which `%p` and `%v0` differ from lane to lane.
fn begin(out: &mut dyn Write, number: u32) -> io::Result<()> {
    if number == 0 {
        writeln!(out, "declare i32 @llvm.amdgcn.workitem.id.x()")?;
    }
    writeln!(
        out,
        "define amdgpu_kernel void @kernel{number}(ptr addrspace(1) %buffer, i32 %n) {{
b0:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %buffer, i32 %id
  %v0 = load i32, ptr addrspace(1) %p"
    )
}

fn end(out: &mut dyn Write, last: u32) -> io::Result<()> {
    writeln!(out, "  store i32 %v{last}, ptr addrspace(1) %p\n  ret void\n}}")
}

/// A kernel of loads, arithmetic and stores, with some values that live for 16 steps.
fn straight_kernel(out: &mut dyn Write, number: u32, steps: u32) -> io::Result<()> {
    begin(out, number)?;
    for i in 1..=steps {
        let previous = i - 1;
        let old = i.saturating_sub(16);
        writeln!(
            out,
            "  %p{i} = getelementptr i32, ptr addrspace(1) %p, i32 {i}
  %l{i} = load i32, ptr addrspace(1) %p{i}
  %m{i} = mul i32 %l{i}, %v{previous}
  %v{i} = xor i32 %m{i}, %v{old}
  store i32 %v{i}, ptr addrspace(1) %p{i}"
        )?;
    }
    end(out, steps)
}

fn long_block(out: &mut dyn Write, size: u32) -> io::Result<()> {
    straight_kernel(out, 0, size / 5)
}

fn many_kernels(out: &mut dyn Write, size: u32) -> io::Result<()> {
    for number in 0..size / 50 {
        straight_kernel(out, number, 9)?;
    }
    Ok(())
}

/// One `if` after another, divergent and uniform by turns.
fn many_blocks(out: &mut dyn Write, size: u32) -> io::Result<()> {
    let count = size / 6;
    begin(out, 0)?;
    for i in 1..=count {
        let previous = i - 1;
        let tested = if i % 2 == 0 { "%n".to_owned() } else { format!("%v{previous}") };
        writeln!(
            out,
            "  %c{i} = icmp ugt i32 {tested}, {i}
  br i1 %c{i}, label %then{i}, label %b{i}
then{i}:
  %m{i} = mul i32 %v{previous}, %n
  store i32 %m{i}, ptr addrspace(1) %p
  br label %b{i}
b{i}:
  %v{i} = phi i32 [ %m{i}, %then{i} ], [ %v{previous}, %b{previous} ]"
        )?;
    }
    end(out, count)
}

/// In the nests that are mostly uniform, so many outer levels diverge.
const OUTER_LEVELS: u32 = 8;

fn tested_at(level: u32, divergent_levels: u32) -> &'static str {
    if level <= divergent_levels { "%id" } else { "%n" }
}

fn nested_branches(out: &mut dyn Write, size: u32) -> io::Result<()> {
    nest_of_branches(out, size / 7, OUTER_LEVELS)
}

fn divergent_branches(out: &mut dyn Write, size: u32) -> io::Result<()> {
    nest_of_branches(out, size / 20, u32::MAX)
}

fn nested_loops(out: &mut dyn Write, size: u32) -> io::Result<()> {
    nest_of_loops(out, size / 18, OUTER_LEVELS)
}

fn divergent_loops(out: &mut dyn Write, size: u32) -> io::Result<()> {
    nest_of_loops(out, size / 100, u32::MAX)
}

fn nest_of_branches(out: &mut dyn Write, depth: u32, divergent_levels: u32) -> io::Result<()> {
    begin(out, 0)?;
    for i in 1..=depth {
        let outer = i - 1;
        let tested = tested_at(i, divergent_levels);
        writeln!(
            out,
            "  %t{i} = mul i32 {tested}, {i}
  %c{i} = icmp ugt i32 %t{i}, %n
  br i1 %c{i}, label %b{i}, label %join{i}
b{i}:
  %v{i} = mul i32 %v{outer}, %n"
        )?;
    }
    for i in (1..=depth).rev() {
        let inner = if i == depth { format!("%v{i}, %b{i}") } else { format!("%r{0}, %join{0}", i + 1) };
        writeln!(
            out,
            "  br label %join{i}
join{i}:
  %r{i} = phi i32 [ {inner} ], [ %v{outer}, %b{outer} ]
  store i32 %r{i}, ptr addrspace(1) %p",
            outer = i - 1
        )?;
    }
    end(out, 0)
}

/// Each loop runs until a value in memory says otherwise, so no counter lives across the inner ones.
/// The bodies are long enough to keep the depth under the limit on far branches that cross one place.
fn nest_of_loops(out: &mut dyn Write, depth: u32, divergent_levels: u32) -> io::Result<()> {
    begin(out, 0)?;
    for i in 1..=depth {
        writeln!(out, "  br label %b{i}\nb{i}:")?;
        for step in 0..4 {
            writeln!(
                out,
                "  %q{i}.{step} = getelementptr i32, ptr addrspace(1) %p, i32 {offset}
  %l{i}.{step} = load i32, ptr addrspace(1) %q{i}.{step}
  store i32 %l{i}.{step}, ptr addrspace(1) %p",
                offset = 64 * (step + 1)
            )?;
        }
        writeln!(out, "  store i32 {i}, ptr addrspace(1) %p")?;
    }
    for i in (1..=depth).rev() {
        writeln!(
            out,
            "  %l{i} = load i32, ptr addrspace(1) %buffer
  %m{i} = xor i32 %l{i}, {tested}
  %c{i} = icmp ugt i32 %m{i}, {i}
  br i1 %c{i}, label %b{i}, label %exit{i}
exit{i}:",
            tested = tested_at(i, divergent_levels)
        )?;
    }
    end(out, 0)
}

/// A loop in which each lane takes a case of its own.
fn divergent_switch(out: &mut dyn Write, size: u32) -> io::Result<()> {
    let cases = size / 10;
    begin(out, 0)?;
    writeln!(
        out,
        "  br label %head
head:
  %state = phi i32 [ %v0, %b0 ], [ %v1, %latch ]
  %case = urem i32 %state, {cases}
  switch i32 %case, label %latch ["
    )?;
    (0..cases).try_for_each(|i| writeln!(out, "    i32 {i}, label %case{i}"))?;
    writeln!(out, "  ]")?;
    for i in 0..cases {
        writeln!(
            out,
            "case{i}:
  %m{i} = mul i32 %state, {factor}
  store i32 %m{i}, ptr addrspace(1) %p
  br label %latch",
            factor = 2 * i + 3
        )?;
    }
    write!(out, "latch:\n  %v1 = phi i32 [ %state, %head ]")?;
    (0..cases).try_for_each(|i| write!(out, ", [ %m{i}, %case{i} ]"))?;
    writeln!(out, "\n  %again = icmp ult i32 %v1, %n\n  br i1 %again, label %head, label %exit\nexit:")?;
    end(out, 1)
}

/// Each block goes on to the next one, or to one that a hash of its number picks.
fn irreducible(out: &mut dyn Write, size: u32) -> io::Result<()> {
    let count = size / 50;
    begin(out, 0)?;
    writeln!(out, "  br label %b1")?;
    for i in 1..=count {
        writeln!(
            out,
            "b{i}:
  %l{i} = load volatile i32, ptr addrspace(1) %p
  %m{i} = add i32 %l{i}, {i}
  store i32 %m{i}, ptr addrspace(1) %p
  %c{i} = icmp ult i32 %m{i}, %n
  br i1 %c{i}, label %b{picked}, label %b{next}",
            picked = (i.wrapping_mul(i).wrapping_mul(0x9e37_79b9) >> 8) % count + 1,
            next = i + 1
        )?;
    }
    writeln!(out, "b{}:", count + 1)?;
    end(out, 0)
}
