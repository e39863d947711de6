//! Random programs that pass accumulators through loops, branches and other instructions. Each must give the same
//! results with them in AGPRs, and under any budget, as with all of them in VGPRs.

use std::fmt::Write;

use fastrand::Rng;
use wavelift::{Argument, Launch, Options, Spill, policy};

const PROGRAMS: u64 = 250;
const LANES: usize = 64;
const TILES: usize = 5;
const TILE: &str = "<4 x i32>";

struct Generator {
    random: Rng,
    text: String,
    names: u32,
    /// The label of the block that is being written.
    block: String,
    /// The current value of each variable.
    tiles: Vec<String>,
}

impl Generator {
    fn program(seed: u64) -> String {
        let random = Rng::with_seed(seed);
        let mut this = Self { random, text: String::new(), names: 0, block: "entry".into(), tiles: Vec::new() };
        let place = |tile| format!("getelementptr [{TILES} x {TILE}], ptr addrspace(1) %data, i32 %lane, i32 {tile}");
        for tile in 0..TILES {
            let place = this.define(place(tile));
            let loaded = this.define(format!("load {TILE}, ptr addrspace(1) {place}"));
            this.tiles.push(loaded);
        }
        this.statements(10, 2, false);
        for tile in 0..TILES {
            let place = this.define(place(tile));
            writeln!(this.text, "store {TILE} {}, ptr addrspace(1) {place}", this.tiles[tile]).unwrap();
        }
        format!("entry:\n%lane = call i32 @llvm.amdgcn.workitem.id.x()\n{}ret void", this.text)
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn define(&mut self, operation: String) -> String {
        let name = format!("%{}", self.name());
        writeln!(self.text, "{name} = {operation}").unwrap();
        name
    }

    fn start_block(&mut self, label: &str) {
        writeln!(self.text, "{label}:").unwrap();
        self.block = label.into();
    }

    fn any_tile(&mut self) -> String {
        self.tiles[self.random.usize(..TILES)].clone()
    }

    fn any_element(&mut self) -> String {
        let tile = self.any_tile();
        let index = self.random.u8(..4);
        self.define(format!("extractelement {TILE} {tile}, i32 {index}"))
    }

    /// A product needs all lanes, so there is none where they diverge.
    fn statements(&mut self, count: usize, depth: u32, diverges: bool) {
        for _ in 0..count {
            let target = self.random.usize(..TILES);
            let own = self.tiles[target].clone();
            let other = self.any_tile();
            match self.random.u8(..12) {
                0..5 if !diverges => {
                    let addend = match self.random.u8(..6) {
                        0 => other,
                        1 => format!("splat (i32 {})", self.random.choice([0, 1000]).unwrap()),
                        _ => own,
                    };
                    let factor = self.any_element();
                    let arguments = format!("i32 {factor}, i32 %lane, {TILE} {addend}, i32 0, i32 0, i32 0");
                    self.tiles[target] = self.define(format!("call {TILE} @llvm.amdgcn.mfma.i32.4x4x4i8({arguments})"));
                }
                5 => self.tiles.swap(target, self.random.usize(..TILES)),
                6 => {
                    let mask = "<4 x i32> <i32 1, i32 0, i32 6, i32 3>";
                    self.tiles[target] = self.define(format!("shufflevector {TILE} {own}, {TILE} {other}, {mask}"));
                }
                7 => self.tiles[target] = self.define(format!("insertelement {TILE} {own}, i32 %rounds, i32 2")),
                8 | 9 if depth > 0 => self.repeat(depth - 1, diverges),
                10 if depth > 0 => self.branch(depth - 1, diverges),
                _ => self.tiles[target] = self.define(format!("add {TILE} {own}, {other}")),
            }
        }
    }

    fn repeat(&mut self, depth: u32, diverges: bool) {
        let header = self.name();
        let before = self.block.clone();
        let initial = self.tiles.clone();
        writeln!(self.text, "br label %{header}").unwrap();
        self.start_block(&header);
        let phis_at = self.text.len();
        self.tiles = (0..TILES).map(|tile| format!("%{header}.{tile}")).collect();
        self.statements(4, depth, diverges);

        let next = self.define(format!("add i32 %{header}.round, 1"));
        let more = self.define(format!("icmp ult i32 {next}, %rounds"));
        let latch = &self.block;
        let mut phis = format!("%{header}.round = phi i32 [0, %{before}], [{next}, %{latch}]\n");
        for (tile, (first, last)) in initial.iter().zip(&self.tiles).enumerate() {
            writeln!(phis, "%{header}.{tile} = phi {TILE} [{first}, %{before}], [{last}, %{latch}]").unwrap();
        }
        self.text.insert_str(phis_at, &phis);
        let exit = self.name();
        writeln!(self.text, "br i1 {more}, label %{header}, label %{exit}").unwrap();
        self.start_block(&exit);
    }

    fn branch(&mut self, depth: u32, diverges: bool) {
        let is_divergent = self.random.bool();
        let tested = if is_divergent { "%lane" } else { "%rounds" };
        let bit = 1 << self.random.u8(..2);
        let masked = self.define(format!("and i32 {tested}, {bit}"));
        let condition = self.define(format!("icmp ne i32 {masked}, 0"));
        let taken = self.name();
        let join = self.name();
        let before = self.block.clone();
        let skipped = self.tiles.clone();
        writeln!(self.text, "br i1 {condition}, label %{taken}, label %{join}").unwrap();
        self.start_block(&taken);
        self.statements(3, depth, diverges || is_divergent);
        let end = self.block.clone();
        writeln!(self.text, "br label %{join}").unwrap();
        self.start_block(&join);
        for (tile, skipped) in skipped.iter().enumerate() {
            self.tiles[tile] =
                self.define(format!("phi {TILE} [{skipped}, %{before}], [{}, %{end}]", self.tiles[tile]));
        }
    }
}

fn results(body: &str, attributes: &str, options: &Options) -> Vec<u8> {
    let source =
        format!("define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %rounds) {attributes} {{\n{body}\n}}");
    let output = wavelift::compile(&source, options).unwrap_or_else(|error| panic!("{error}\n{options:?}\n{source}"));
    let mut data = vec![0; 16 * TILES * LANES];
    Rng::with_seed(1).fill(&mut data);
    let rounds = 2u32.to_le_bytes();
    let launch = Launch::new(&[LANES as u32], &[LANES as u32]);
    wavelift::run(&output.bytes, &launch, &mut [Argument::Buffer(&mut data), Argument::Value(&rounds)])
        .unwrap_or_else(|error| panic!("{error}\n{options:?}\n{source}"));
    data
}

#[test]
fn the_class_of_an_accumulator_changes_no_result() {
    let policies: Vec<_> = policy::builtins().collect();
    for seed in 0..PROGRAMS {
        let body = Generator::program(seed);
        let mut random = Rng::with_seed(seed);
        let mut options = Options::default();
        options.processor = Some("gfx90a".into());
        options.verify = true;
        let expected = results(&body, "", &options);
        for (processor, vgprs, attributes) in
            [("gfx908", 64, ""), ("gfx908", random.u32(8..24), ""), ("gfx90a", 48, r#""amdgpu-agpr-alloc"="16""#)]
        {
            options.processor = Some(processor.into());
            options.max_vgprs = Some(vgprs);
            options.regalloc = Some(random.choice(&policies).unwrap().name.into());
            options.spill = random.choice([Spill::Furthest, Spill::Furthest, Spill::Rarest, Spill::Ion]).unwrap();
            assert!(results(&body, attributes, &options) == expected, "seed {seed}: {options:?}");
        }
    }
}
