//! What `compile` needs to stand in for llc, beside the spelling of options.

use clap::{Args, ValueEnum};
use wavelift::{Options, Source};

use crate::failure::warn_without_source;
use crate::llc_spelling::IGNORED;

/// llc's triple, where only the architecture is known.
const WITHOUT_OS: &str = "amdgcn--";
/// The processors that have what llc's `generic` and `generic-hsa` have.
const GENERIC: [(&str, &str); 2] = [("generic", "gfx600"), ("generic-hsa", "gfx700")];

#[derive(Clone, Copy, ValueEnum)]
enum Architecture {
    Amdgcn,
}

#[derive(Args)]
pub struct LlcFlags {
    /// As in llc: a module without a triple is compiled for no OS
    #[arg(long, value_name = "ARCH")]
    march: Option<Architecture>,
    #[arg(long = IGNORED, hide = true)]
    ignored: Vec<String>,
    /// `wavelift test --llc` asks for llc's defaults with this
    #[arg(long, hide = true)]
    pub as_llc: bool,
}

impl LlcFlags {
    pub fn apply(&self, options: &mut Options, sources: &[Source]) {
        for name in &self.ignored {
            warn_without_source(format!("-{name} only tunes LLVM, and has no effect here"));
        }
        if options.triple.is_none() && self.march.is_some() && line_with(sources, "target triple").is_none() {
            options.triple = Some(WITHOUT_OS.to_owned());
        }
        if !self.as_llc {
            return;
        }
        let triple = options.triple.clone().or_else(|| line_with(sources, "target triple"));
        let is_hsa = triple.as_ref().is_none_or(|triple| triple.contains("amdhsa"));
        // The newer triples can name the processor themselves.
        let is_named =
            triple.is_some_and(|triple| triple.contains("amdgpu")) || line_with(sources, "\"target-cpu\"").is_some();
        let default = (!is_named).then_some(GENERIC[usize::from(is_hsa)].0);
        let name = options.processor.as_deref().or(default);
        if let Some((_, processor)) = GENERIC.into_iter().find(|(generic, _)| name == Some(generic)) {
            options.processor = Some(processor.to_owned());
        }
    }
}

/// The first line of IR that has these words, without its comment.
fn line_with(sources: &[Source], words: &str) -> Option<String> {
    let mut lines = sources.iter().flat_map(|source| source.text().split(|&byte| byte == b'\n'));
    lines.find_map(|line| {
        let code = String::from_utf8_lossy(line.split(|&byte| byte == b';').next()?);
        code.contains(words).then(|| code.into_owned())
    })
}
