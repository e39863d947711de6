//! Each command as a shell sees it: its output, its messages, its status and its files.

#[path = "../check_cases/mod.rs"]
mod check_cases;
mod compile;
mod folder;
mod lit;
#[cfg(target_os = "linux")]
mod outputs;
mod run;
mod test;
mod workbench;
