//! Matches a matrix instruction and a later one against the rows of [`MATRIX_HAZARDS`].

use crate::{Authority, Field, Format, Inst, MATRIX_HAZARDS, Matrix, MatrixNeed, Processor, RegRange};

/// One way in which an instruction uses vector registers that an earlier matrix instruction may be working on.
#[derive(Clone, Copy)]
pub struct MatrixAccess {
    /// C is given as `OverlapsAddend`, since only the earlier instruction tells whether it `Accumulates`.
    need: MatrixNeed,
    range: RegRange,
}

/// What a pair of instructions that share registers needs.
#[derive(Clone, Copy)]
pub struct MatrixWait {
    pub need: MatrixNeed,
    /// Perhaps none.
    pub wait_states: u8,
}

impl Inst {
    /// The accesses by which this can be the second instruction of a matrix hazard.
    pub fn matrix_accesses(&self, processor: &Processor) -> impl Iterator<Item = MatrixAccess> {
        let row = self.row();
        let as_access = |need| move |range| MatrixAccess { need, range };
        let of_matrix = row.matrix.map(|matrix| {
            let addend = self.addend().map(as_access(MatrixNeed::OverlapsAddend(matrix.pipeline(processor))));
            self.factors().map(as_access(MatrixNeed::ReadsFactor)).chain(addend)
        });
        let is_memory = row.format.is_vmem() || row.format == Format::Ds;
        let of_other = row.matrix.is_none().then(|| {
            let read = if is_memory { MatrixNeed::MemoryReads } else { MatrixNeed::ValuReads };
            let reads = self.reads(processor).map(as_access(read));
            let writes = self.writes().map(as_access(MatrixNeed::Overwrites));
            reads.chain(writes).chain(self.writes().map(as_access(MatrixNeed::OverwritesAddend)))
        });
        let all = of_matrix.into_iter().flatten().chain(of_other.into_iter().flatten());
        all.filter(|access| access.range.first.is_vector())
    }

    /// What LLVM leaves between this instruction and a later access. `None` unless this is a matrix instruction and
    /// the access is to its registers.
    pub fn matrix_wait_of_llvm(&self, access: MatrixAccess, processor: &Processor) -> Option<MatrixWait> {
        let need = self.need_of(access)?;
        let wait_states = look_up(self.matrix()?, need, Authority::ManualAndLlvm, processor);
        Some(MatrixWait { need, wait_states })
    }

    /// The wait states that every matrix hazard is content with between this instruction and `second`, on every
    /// processor that runs the code.
    pub fn matrix_wait_states(&self, second: &Inst, processor: &Processor) -> u8 {
        let Some(matrix) = self.matrix() else { return 0 };
        let mut most = 0;
        for access in second.matrix_accesses(processor) {
            let Some(need) = self.need_of(access) else { continue };
            for member in processor.members() {
                // The manuals promise forwarding only between instructions of the same length.
                let is_other_length =
                    second.matrix().is_some_and(|other| other.passes(member) != matrix.passes(member));
                let needs = [need, if is_other_length { access.need } else { need }];
                for authority in [Authority::ManualAndLlvm, Authority::ManualOnly] {
                    most = needs.into_iter().map(|need| look_up(matrix, need, authority, member)).fold(most, u8::max);
                }
            }
        }
        most
    }

    fn need_of(&self, access: MatrixAccess) -> Option<MatrixNeed> {
        self.row().matrix?;
        let field = if access.need == MatrixNeed::OverwritesAddend { Field::Src2 } else { Field::Dst };
        let own = self.range_of(field).filter(|own| own.overlaps(access.range))?;
        match access.need {
            MatrixNeed::OverlapsAddend(_) if own == access.range => Some(MatrixNeed::Accumulates),
            // The `Src2` of a sparse instruction is not C.
            MatrixNeed::OverwritesAddend if self.addend() != Some(own) => None,
            need => Some(need),
        }
    }
}

fn look_up(first: Matrix, need: MatrixNeed, authority: Authority, processor: &Processor) -> u8 {
    let key = (first.pipeline(processor), need, authority);
    let row = MATRIX_HAZARDS.iter().find(|row| (row.pipeline, row.need, row.authority) == key);
    row.map_or(0, |row| row.wait_states(first.passes(processor), processor))
}
