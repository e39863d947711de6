//! Runs the commands in docs/workbench.md, and holds each to the output that the page shows under it.
//!
//! A better compiler changes figures, the names of what is spilled and which variants are best, and must not break
//! this test. So only the words are compared, and the few figures that the page's story rests on are checked apart.

use std::path::Path;
use std::process::Command;
use std::{env, iter};

use serde_json::Value;
use tempfile::TempDir;

const PAGE: &str = include_str!("../../../docs/workbench.md");
/// In shown output, this stands for any text.
const OMISSION: &str = "...";

/// Each command of the `console` blocks, with the output that is shown for it.
fn steps() -> Vec<(String, String)> {
    let blocks = PAGE.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap().replace("\\\n", ""));
    let step = |text: &str| {
        let (command, shown) = text.split_once('\n').unwrap_or((text, ""));
        (command.to_owned(), shown.to_owned())
    };
    blocks.flat_map(|block| block.split("\n$ ").skip(1).map(step).collect::<Vec<_>>()).collect()
}

/// The words, with one sign for every figure and one for every value's name.
fn shape(text: &str) -> String {
    let word = |word: &str| match word.trim_start_matches('(') {
        "*" => String::new(),
        name if name.starts_with('%') => " %".to_owned(),
        figure if figure.starts_with(|c: char| c.is_ascii_digit()) => " #".to_owned(),
        _ => format!(" {word}"),
    };
    text.split_whitespace().map(word).collect()
}

fn fits(shown: &str, found: &str) -> bool {
    let parts: Vec<String> = shown.split(OMISSION).map(|part| regex_lite::escape(&shape(part))).collect();
    regex_lite::Regex::new(&format!("^{}$", parts.join(".*"))).unwrap().is_match(&shape(found))
}

/// Runs a command in `folder` as if that were the project's root, with `wavelift` installed.
fn run(command: &str, folder: &Path) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    let programs = [env!("CARGO_BIN_EXE_wavelift"), env!("CARGO")].map(|path| Path::new(path).parent().unwrap().into());
    let path = env::join_paths(iter::chain(programs, env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let output = Command::new("sh")
        .args(["-c", &command.replace(" examples/", r#" "$ROOT"/examples/"#)])
        .current_dir(folder)
        .env("ROOT", &root)
        .env("PATH", path)
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("examples"))
        .env("CARGO_NET_OFFLINE", "true")
        .output()
        .unwrap();
    assert!(output.status.success(), "{command}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().replace(&format!("{}/", root.display()), "")
}

/// The page says that `cycles` favours the fewest waves, and that the best occupancy is neither lowest nor highest.
fn assert_middle_occupancy_wins(sweep: &str) {
    let lines: Vec<Vec<&str>> = sweep.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    let (head, rest) = lines.split_first().unwrap();
    let rows: Vec<_> = rest.iter().take_while(|row| !row.is_empty()).collect();
    // Columns count from the right, since only some rows start with a mark.
    let waves_with_least = |name: &str| {
        let figure = |row: &[&str], name: &str| {
            let from_right = head.iter().rev().position(|word| *word == name).unwrap();
            row[row.len() - 1 - from_right].parse::<u64>().unwrap()
        };
        rows.iter().map(|row| (figure(row, name), figure(row, "Waves"))).min().unwrap().1
    };
    let fewest = waves_with_least("Waves");
    assert_eq!(waves_with_least("Cycles"), fewest, "{sweep}");
    assert!((fewest + 1..10).contains(&waves_with_least("Elapsed")), "{sweep}");
}

#[test]
fn the_commands_print_what_the_page_shows() {
    let folder = TempDir::new().unwrap();
    let steps = steps();
    assert!(
        ["wavelift report", "wavelift sweep", "cargo run"]
            .iter()
            .all(|start| steps.iter().any(|(command, _)| command.starts_with(start)))
    );
    for (command, shown) in steps {
        let found = run(&command, folder.path());
        assert!(fits(&shown, &found), "$ {command}\n{found}\nbut the page shows:\n{shown}");
        if command.contains("chase.ll") {
            assert_middle_occupancy_wins(&found);
        }
    }
    assert!(PAGE.contains("$ wavelift sweep examples/chase.ll"));
    assert!(["tile.html", "sweep.html"].iter().all(|page| folder.path().join(page).is_file()));

    let json = |command: &str| serde_json::from_str::<Value>(&run(command, folder.path())).unwrap();
    let spilling = &json("wavelift report examples/tile.ll --mcpu gfx900 --json")["kernels"][0];
    assert!(spilling["vgprs"]["budget"] == 64 && spilling["vgprs"]["peak"].as_u64() > Some(64));
    let variants = &json("wavelift sweep tile.ll --mcpu gfx900 --regalloc ion --targets 3,4 --json")["variants"];
    assert!(variants[0]["waves"] == 3 && variants[0]["vgpr_spills"] == 0, "the page says that 3 waves are free");
    assert!(variants[1]["vgpr_spills"].as_u64() > Some(0), "the page says that 4 are not");
}

#[test]
fn only_figures_names_and_marks_may_differ() {
    let shown = "* It needs 84 VGPRs (%b).\n...\nDone";
    assert!(fits(shown, "It needs 7\nVGPRs (%sum). And more. Done"));
    assert!(!fits(shown, "It needs 84 SGPRs (%b). Done") && !fits(shown, "It needs 84 VGPRs (%b). Done twice"));
}
