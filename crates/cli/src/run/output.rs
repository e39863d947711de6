//! `--print`, `--save` and `--stats`: what is shown or written after a run.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use wavelift_emu::{Argument, Outcome};

use super::element::Element;
use super::launch::LaunchFlags;
use super::npy::{self, Layout};
use crate::files::Output;
use crate::{Failure, files};

const VALUES_PER_LINE: usize = 8;

#[derive(Args)]
#[command(next_help_heading = "Results")]
pub struct Outputs {
    /// Print buffer argument I (from 0), as the type it was given in or as TYPE
    #[arg(long, value_name = "I[:TYPE]", value_parser = parse_print)]
    print: Vec<(usize, Option<Element>)>,
    /// Write buffer argument I as raw bytes, or as a NumPy array where PATH ends in .npy
    #[arg(long, value_name = "I=PATH", value_parser = parse_save)]
    save: Vec<(usize, PathBuf)>,
    /// Write the counts of waves, instructions and modelled cycles as JSON; - is standard output
    #[arg(long, value_name = "PATH")]
    stats: Option<PathBuf>,
}

/// Where `--save` and `--stats` write.
pub struct Destinations {
    /// Each with the number of its argument.
    buffers: Vec<(usize, Output)>,
    stats: Option<Output>,
}

/// The file that `--stats` writes, on one line.
fn stats_json(outcome: &Outcome) -> String {
    let counts = [
        ("waves", Some(outcome.waves)),
        ("instructions", Some(outcome.instructions)),
        ("cycles", Some(outcome.cycles)),
        ("elapsed_cycles", outcome.elapsed_cycles),
    ];
    let fields: Vec<_> = counts.iter().filter_map(|&(name, count)| Some(format!("\"{name}\": {}", count?))).collect();
    format!("{{{}}}\n", fields.join(", "))
}

fn parse_index(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| format!("`{text}` is not the number of an argument"))
}

fn parse_print(text: &str) -> Result<(usize, Option<Element>), String> {
    let (index, element) = Element::split_suffix(text)?;
    Ok((parse_index(index)?, element))
}

fn parse_save(text: &str) -> Result<(usize, PathBuf), String> {
    let (index, path) = text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("expected I=PATH")?;
    Ok((parse_index(index)?, path.into()))
}

fn buffer(arguments: &[Argument], index: usize) -> Result<&[u8], Failure> {
    match arguments.get(index) {
        Some(Argument::Buffer(bytes)) => Ok(bytes),
        Some(_) => Err(Failure::wrong_call(format!("argument {index} is not a buffer, so it has no result"))),
        None => Err(Failure::wrong_call(format!("there is no argument {index}; they count from 0"))),
    }
}

/// Whether a buffer goes back to the file that it came from, in the same format.
fn is_update(launch: &LaunchFlags, index: usize, output: &Output) -> bool {
    let Some((_, file)) = launch.files().find(|(number, _)| *number == index) else { return false };
    output.replaces() && output.is_input(file) && npy::has_extension(file) == npy::has_extension(output.path())
}

/// Lines such as `arg0[8] = 1 2 3`, each of which starts with the index of its first element.
pub fn listing(name: &str, element: Element, bytes: &[u8]) -> String {
    let mut text = String::new();
    for (line, bytes) in bytes.chunks(VALUES_PER_LINE * element.size).enumerate() {
        let values: Vec<_> = bytes.chunks(element.size).map(|bytes| element.format(bytes)).collect();
        let _ = writeln!(text, "{name}[{}] = {}", line * VALUES_PER_LINE, values.join(" "));
    }
    text
}

impl Outputs {
    pub fn wants_stats(&self) -> bool {
        self.stats.is_some()
    }

    /// Finds mistakes before the run, which may be long.
    pub fn check(&self, arguments: &[Argument]) -> Result<(), Failure> {
        for &(index, _) in &self.save {
            buffer(arguments, index)?;
        }
        for &(index, element) in &self.print {
            let size = buffer(arguments, index)?.len();
            if let Some(element) = element.filter(|element| !size.is_multiple_of(element.size)) {
                let message = format!("argument {index} has {size} bytes, which is no whole number of {element}");
                return Err(Failure::wrong_call(message));
            }
        }
        Ok(())
    }

    /// Refuses outputs that would overwrite an input or each other.
    /// `also_prints` says whether other flags use standard output.
    pub fn destinations(
        &self,
        inputs: &[PathBuf],
        launch: &LaunchFlags,
        also_prints: bool,
    ) -> Result<Destinations, Failure> {
        let buffers: Vec<_> =
            self.save.iter().map(|(index, path)| Ok((*index, Output::new(path)?))).collect::<Result<_, Failure>>()?;
        let stats = self.stats.as_deref().map(Output::new).transpose()?;
        let printed = (also_prints || !self.print.is_empty()).then(Output::standard);

        let others = stats.iter().chain(&printed);
        files::check_distinct(
            &Vec::from_iter(inputs.iter().map(PathBuf::as_path)),
            &Vec::from_iter(buffers.iter().map(|(_, output)| output).chain(others.clone())),
        )?;
        let not_updates = buffers.iter().filter(|(index, output)| !is_update(launch, *index, output));
        for output in not_updates.map(|(_, output)| output).chain(others) {
            launch.files().try_for_each(|(_, file)| output.check_not_input(file))?;
        }
        Ok(Destinations { buffers, stats })
    }

    /// `layouts` has each argument's type and shape, where that is known.
    pub fn write(
        &self,
        destinations: &Destinations,
        arguments: &[Argument],
        layouts: &[Option<Layout>],
        outcome: &Outcome,
    ) -> Result<(), Failure> {
        let mut outputs: Vec<(&Output, Cow<[u8]>)> = Vec::new();
        for (index, output) in &destinations.buffers {
            let path = output.path();
            let mut bytes = Cow::from(buffer(arguments, *index)?);
            if npy::has_extension(path) {
                let layout = layouts[*index].clone().unwrap_or_else(|| Layout::flat(Element::U8, bytes.len()));
                let file =
                    layout.file(&bytes).map_err(|error| Failure::refused(format!("{}: {error}", path.display())));
                bytes = file?.into();
            }
            outputs.push((output, bytes));
        }
        if let Some(output) = &destinations.stats {
            outputs.push((output, stats_json(outcome).into_bytes().into()));
        }
        files::write_all(&outputs)?;
        for &(index, element) in &self.print {
            let element = element.or_else(|| layouts[index].as_ref()?.element()).unwrap_or(Element::U8);
            files::print(listing(&format!("arg{index}"), element, buffer(arguments, index)?))?;
        }
        Ok(())
    }
}
