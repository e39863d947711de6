//! Damages texts, and compiles on from them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use wavelift::{ErrorKind, Options, compile};

use crate::sources::for_each_text;

const MUTANTS_OF_EACH_TEXT: u64 = 20;

/// Each token keeps the spaces and punctuation that follow it apart, so the tokens of a line join up to it again.
fn tokens(line: &str) -> Vec<&str> {
    let is_separator = |byte: &u8| b" ,:()[]=".contains(byte);
    let chunks = line.as_bytes().chunk_by(|a, b| !is_separator(a) && !is_separator(b));
    chunks.map(|chunk| str::from_utf8(chunk).unwrap()).collect()
}

/// Changes a line or a token of the function's body.
fn mutate(text: &str, extra_words: &[&str], rng: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let body = lines.iter().position(|line| line.starts_with("function")).unwrap() + 1..lines.len() - 1;
    let at = rng.usize(body.clone());
    let other = rng.usize(body.clone());
    let words: Vec<&str> = text.lines().skip(body.start).flat_map(tokens).chain(extra_words.iter().copied()).collect();
    let mut own = tokens(text.lines().nth(at).unwrap());
    let token = rng.choice((0..own.len()).filter(|&index| own[index] != " ").collect::<Vec<_>>()).unwrap();
    // A word like the old one is far more likely to get past the parser.
    let class = |word: &str| word.bytes().next().map(|first| (first == b'%', first.is_ascii_alphanumeric()));
    let similar: Vec<&str> = words.iter().copied().filter(|word| class(word) == class(own[token])).collect();
    let extra = *rng.choice(extra_words).unwrap();
    match rng.u32(0..12) {
        0 => drop(lines.remove(at)),
        1 => lines.swap(at, other),
        2 => lines.insert(at, lines[other].clone()),
        3 => lines[at] = format!("{} {extra}", lines[at]),
        4 => lines[at] = lines[at].replacen(" =", &format!(": {extra} ="), 1),
        kind => {
            own[token] = match kind {
                5 => "",
                6 | 7 => extra,
                _ => rng.choice(similar).unwrap(),
            };
            lines[at] = own.concat();
        }
    }
    lines.join("\n")
}

/// Mutates the texts after these passes. `extra_words` are words that they may lack.
pub fn assert_mutants_are_compiled_or_refused(passes: &[&str], extra_words: &[&str]) {
    let mut options = Options::default();
    options.verify = true;
    let mut rng = Rng::with_seed(1);
    let mut compiled = 0;
    let mut refused = 0;
    for_each_text(passes, |text, _, _| {
        for _ in 0..MUTANTS_OF_EACH_TEXT {
            let mutant = mutate(text, extra_words, &mut rng);
            match catch_unwind(AssertUnwindSafe(|| compile(&mutant, &options))) {
                Ok(Ok(_)) => compiled += 1,
                Ok(Err(error)) if error.kind != ErrorKind::Internal && error.diagnostic.location.is_some() => {
                    refused += 1;
                }
                Ok(Err(error)) => panic!("{error}\n{mutant}"),
                Err(_) => panic!("the compiler panicked on\n{mutant}"),
            }
        }
    });
    assert!(compiled > refused / 10 && refused > compiled / 10, "{compiled} were compiled and {refused} refused");
}
