//! A sweep takes any options as a variant, custom policies included.

use std::sync::Arc;

use wavelift::policy::{Policy, Problem};
use wavelift::sweep::{Sweep, SweepError, VariantError};
use wavelift::{Argument, ErrorKind, Launch, Options, RunErrorKind};

const SAXPY: &str = include_str!("../../../examples/saxpy.ll");

/// Gives each web registers of its own, or with `overlaps` the lowest that it can have whatever else is there.
struct Naive {
    overlaps: bool,
}

impl Policy for Naive {
    fn assign(&self, problem: &Problem) -> Vec<u32> {
        let mut firsts = Vec::new();
        // Webs that are fixed to a register hold inputs, which lie below this.
        let mut next = 16;
        for web in problem.webs() {
            let start = if self.overlaps { 0 } else { next };
            let first = (start..start + 8).chain(0..).find(|&first| web.allows(first)).unwrap();
            next = next.max(first + web.width());
            firsts.push(first);
        }
        firsts
    }
}

fn options(policy: Option<Naive>) -> Options {
    let mut options = Options::default();
    options.processor = Some("gfx900".into());
    options.custom_policy = policy.map(|policy| Arc::new(policy) as _);
    options
}

#[test]
fn a_custom_policy_is_ranked_and_a_wrong_one_is_a_row() {
    let factor = 2f32.to_le_bytes();
    let count = 64u32.to_le_bytes();
    let mut x = [1; 256];
    let mut y = [2; 256];
    let arguments =
        [Argument::Value(&factor), Argument::Buffer(&mut x), Argument::Buffer(&mut y), Argument::Value(&count)];
    let mut sweep = Sweep::with_launch(SAXPY, &options(None), &Launch::new(&[64], &[]), &arguments).unwrap();
    sweep.add("wrong", &options(Some(Naive { overlaps: true }))).unwrap();
    sweep.add("built-in", &options(None)).unwrap();
    sweep.add("wasteful", &options(Some(Naive { overlaps: false }))).unwrap();

    let [wrong, builtin, wasteful] = &sweep.rows("saxpy")[..] else { panic!("each variant has a row") };
    assert!(matches!(wrong.outcome, Err(VariantError::Wrong(_))) && wrong.rank.is_none(), "{wrong:?}");
    assert!(wasteful.outcome.as_ref().unwrap().vgprs > builtin.outcome.as_ref().unwrap().vgprs);
    assert!(wasteful.rank.is_some() && builtin.is_winner != wasteful.is_winner);
    assert_eq!(y, [2; 256], "a sweep runs on copies");
}

#[test]
fn mistakes_of_the_caller_are_errors() {
    let no_arguments = Sweep::with_launch(SAXPY, &options(None), &Launch::default(), &[]);
    assert!(matches!(no_arguments, Err(SweepError::Run(error)) if error.kind == RunErrorKind::Launch));

    let mut sweep = Sweep::new(SAXPY, &options(None)).unwrap();
    let mut unknown_policy = options(None);
    unknown_policy.regalloc = Some("best".into());
    assert!(
        matches!(sweep.add("", &unknown_policy), Err(SweepError::Compile(error)) if error.kind == ErrorKind::Options)
    );
    assert!(
        matches!(sweep.add_baseline("", b"text"), Err(SweepError::Run(error)) if error.kind == RunErrorKind::Object)
    );
    assert_eq!(sweep.rows("saxpy"), []);
}
