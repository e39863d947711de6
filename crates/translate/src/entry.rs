//! The arguments and results of kernels and shaders, and what the launch tells them.

use smallvec::smallvec;
use wavelift_abi::{Convention, Form, Input, Kernarg, ShaderSignature, Source};
use wavelift_ir::{Align, Type};

use super::Translator;
use crate::Error;
use crate::expand::{Float, Pointer, Words};
use wavelift_lir::{Op, Space, Stability, Terminator, Value};

impl Translator<'_> {
    pub(super) fn entry_function(&mut self) -> Result<(), Error> {
        let function = self.frame.function;
        match &self.context.interface.convention {
            Convention::Kernel(kernarg) => {
                let args = self.kernel_arguments(kernarg)?;
                self.body(&args, None)
            }
            Convention::Shader(signature) => {
                let args = self.shader_arguments(signature);
                let exit = self.builder.block_like(&self.zero(function.return_type));
                self.body(&args, Some(exit))?;
                let words = self.builder.enter(exit);
                let results = self.shader_results(signature, &words);
                self.builder.terminate(Terminator::Return(results));
                Ok(())
            }
        }
    }

    /// Constant memory at an offset from an input.
    pub(super) fn input_pointer(&mut self, input: Input, offset: u32) -> Pointer {
        let base = self.builder.op64(Op::Input(input), &[]);
        Pointer {
            stability: Stability::Invariant,
            ..Pointer::new(Space::Global, &base, Align::covering(4)).plus(offset)
        }
    }

    pub(super) fn launch_value(&mut self, source: Source) -> Words {
        match source {
            Source::Input(input) if let Some(dimension) = Input::WORK_ITEM_IDS.iter().position(|&id| id == input) => {
                let max = self.context.interface.work_group.max_id(dimension) as u16;
                smallvec![self.builder.op(Op::WorkItemId { dimension: dimension as u8, max }, &[])]
            }
            Source::Input(input) => {
                Words::from_slice(&self.builder.op64(Op::Input(input), &[])[..input.dwords().into()])
            }
            Source::KernargAddress(offset) => {
                let base = self.builder.op64(Op::Input(Input::KernargPtr), &[]);
                Words::from_slice(&self.builder.offset64(base, offset.into()))
            }
            Source::KernargWord(offset) => {
                let pointer = self.input_pointer(Input::KernargPtr, offset);
                self.memory().load(pointer, 4)
            }
        }
    }

    /// Each argument is loaded as its own type from the place that the type gives it, and only then split into parts,
    /// each of which takes the bits that `parts_in_memory` recovers for it.
    fn kernel_arguments(&mut self, kernarg: &Kernarg) -> Result<Vec<Words>, Error> {
        let params = self.frame.function.params.iter().zip(&kernarg.arguments);
        let argument = |(param, argument): (&wavelift_ir::Param, &wavelift_abi::KernelArgument)| {
            if !argument.by_ref {
                let pointer = self.input_pointer(Input::KernargPtr, argument.offset);
                return self.load(pointer, param.ty);
            } else if self.space(param.ty)?.pointer_dwords() != 2 {
                return Err(self.unsupported("a byref argument outside the constant address space"));
            }
            Ok(self.launch_value(Source::KernargAddress(argument.offset)))
        };
        params.map(argument).collect()
    }

    /// The scalar type of each element of each leaf.
    fn scalars(&self, ty: Type) -> Vec<Type> {
        let elements = |(leaf, _)| std::iter::repeat_n(self.module.types.scalar(leaf), self.lane_count(leaf));
        self.leaves(ty).into_iter().flat_map(elements).collect()
    }

    fn shader_arguments(&mut self, signature: &ShaderSignature) -> Vec<Words> {
        let mut args = Vec::new();
        for (param, slots) in self.frame.function.params.iter().zip(&signature.arguments) {
            let mut words = if slots.is_empty() { self.zero(param.ty) } else { Words::new() };
            for (ty, &slot) in self.scalars(param.ty).into_iter().zip(slots) {
                // A register is one argument, however many elements it holds.
                if let (Form::HighHalf, Some(&dword)) = (slot.form, words.last()) {
                    words.push(self.builder.lshr(dword, 16));
                    continue;
                }
                let raw: Words = (0..self.word_count(ty) as u16)
                    .map(|dword| self.builder.op(Op::Argument { file: slot.file, index: slot.index + dword }, &[]))
                    .collect();
                let format = self.format(ty);
                words.extend(match slot.form {
                    Form::Bits { .. } | Form::HighHalf => self.of_integers(raw, self.width(ty)),
                    Form::AsFloat => self.floats(Float::Single).convert(&raw, format),
                });
            }
            args.push(words);
        }
        args
    }

    /// A value for each of the shader's result registers.
    fn shader_results(&mut self, signature: &ShaderSignature, mut words: &[Value]) -> Vec<Value> {
        let mut results: Vec<Value> = Vec::new();
        for (ty, slot) in self.scalars(self.frame.function.return_type).into_iter().zip(&signature.results) {
            let (own, rest) = words.split_at(self.word_count(ty));
            words = rest;
            let format = self.format(ty);
            match slot.form {
                Form::Bits { dwords } => {
                    let integers = self.as_integers(own);
                    results.extend(integers.into_iter().chain(std::iter::repeat(Value::ZERO)).take(dwords.into()));
                }
                Form::AsFloat => results.extend(self.floats(format).convert(own, Float::Single)),
                Form::HighHalf => {
                    let low = results.pop().unwrap_or(Value::ZERO);
                    results.extend(self.builder.pack(&[low, own[0]], 16));
                }
            }
        }
        results
    }
}
