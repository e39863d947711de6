//! Gathers compiled functions and variables into a program.
//!
//! It keeps all that an entry function or a variable needs. An exported function or alias that none needs is kept too,
//! unless it leads to something that could not be compiled; that gets a warning. A kernel's resources are raised to
//! cover what it can call.

use rustc_hash::FxHashMap;
use wavelift_abi::{Calls, Resources, ScratchSetup, Target, Warning};
use wavelift_ir::{Align, Func, Module, Position};
use wavelift_object::{Callable, Contents, Data, Entry, Symbol};
use wavelift_translate::{Definitions, Symbols, is_exported};

use crate::callees::{Callees, named_symbols};
use crate::error::Error;
use crate::function::{Compiled, Finished};
use crate::limits::Limits;
use crate::reach::Reach;

pub(crate) struct Table<'a> {
    module: &'a Module,
    target: &'a Target,
    symbols: &'a Symbols,
    /// Whether the module may take a function's address.
    is_address_taken: &'a dyn Fn(Func) -> bool,
    data: Vec<Data>,
    /// Why a symbol has no contents.
    faults: FxHashMap<u32, Error>,
    is_kept: Vec<bool>,
}

impl<'a> Table<'a> {
    pub fn new(
        module: &'a Module,
        target: &'a Target,
        symbols: &'a Symbols,
        Definitions { data, faults }: Definitions,
        is_address_taken: &'a dyn Fn(Func) -> bool,
    ) -> Self {
        let faults = faults.into_iter().map(|(symbol, error)| (symbol, error.into())).collect();
        Self { module, target, symbols, is_address_taken, is_kept: vec![false; data.len()], data, faults }
    }

    pub fn define(&mut self, symbol: u32, outcome: Result<Finished, Error>) {
        match outcome {
            Ok(Finished { listing, usage }) => {
                let data = &mut self.data[symbol as usize];
                data.align = data.align.max(Align::covering(4));
                data.contents = Contents::Code(Box::new(Callable { listing, usage }));
            }
            Err(error) => _ = self.faults.insert(symbol, error),
        }
    }

    fn references(&self, symbol: u32) -> Vec<u32> {
        match &self.data[symbol as usize].contents {
            Contents::Bytes { pointers, .. } => pointers.iter().map(|pointer| pointer.target).collect(),
            Contents::Code(callable) => named_symbols(&callable.listing),
            &Contents::Alias { target, .. } => vec![target],
            Contents::Zeros(_) | Contents::Undefined => Vec::new(),
        }
    }

    /// Keeps these symbols and all that they lead to, or else none of them.
    pub fn keep(&mut self, mut worklist: Vec<u32>) -> Result<(), Error> {
        let mut added = Vec::new();
        while let Some(symbol) = worklist.pop() {
            if let Some(fault) = self.faults.get(&symbol) {
                for symbol in added {
                    self.is_kept[symbol] = false;
                }
                return Err(fault.clone());
            } else if !std::mem::replace(&mut self.is_kept[symbol as usize], true) {
                added.push(symbol as usize);
                worklist.extend(self.references(symbol));
            }
        }
        Ok(())
    }

    /// Keeps what other objects can name, and gives a warning for each that it cannot.
    /// If the last entry `runs_on` into what a driver appends, no code may follow it.
    pub fn keep_exported(&mut self, runs_on: bool) -> Vec<(Position, Warning)> {
        for (id, function) in self.module.functions.iter().filter(|_| runs_on) {
            let what = "a function after a shader that returns values";
            let symbol = self.symbols.of_function(id);
            if !self.is_kept[symbol as usize] {
                self.faults.insert(symbol, wavelift_translate::Error::unsupported(function.position, what).into());
            }
        }
        let Self { module, symbols, .. } = *self;
        let functions = module.functions.iter().filter(|(_, function)| is_exported(function));
        let aliases = module.aliases.iter().enumerate().filter(|(_, alias)| !alias.linkage.is_local());
        let exported =
            functions.map(|(id, _)| symbols.of_function(id)).chain(aliases.map(|(index, _)| symbols.of_alias(index)));
        let warning = |symbol: u32| {
            let Error { position, message, .. } = self.keep(vec![symbol]).err()?;
            Some((
                position,
                Warning::LeftOut { symbol: self.data[symbol as usize].symbol.name.clone(), cause: message },
            ))
        };
        exported.filter_map(warning).collect()
    }

    /// What was not kept has no contents in it, and so no symbol in a file.
    pub fn into_data(mut self) -> Vec<Data> {
        for (data, _) in self.data.iter_mut().zip(&self.is_kept).filter(|&(_, &is_kept)| !is_kept) {
            data.contents = Contents::Undefined;
        }
        self.data
    }

    /// What a call through an address may lead to. An undefined symbol stands for any code from outside.
    fn pointer_targets(&self) -> Vec<u32> {
        let is_target = |&symbol: &u32| {
            let is_own_target = |id: Func| (self.is_address_taken)(id) || is_exported(&self.module.functions[id]);
            let is_undefined = matches!(self.data[symbol as usize].contents, Contents::Undefined);
            self.is_kept[symbol as usize] && (is_undefined || self.symbols.function(symbol).is_some_and(is_own_target))
        };
        (self.symbols.scratch() + ScratchSetup::SYMBOLS.len() as u32..self.symbols.count).filter(is_target).collect()
    }

    /// The entry for a kernel or shader, and what it can call. All that is needed must have been kept.
    pub fn entry(
        &self,
        limits: Limits,
        callees: &Callees,
        function: Compiled,
        finished: Finished,
    ) -> Result<(Entry, Option<Reach>), Error> {
        let Compiled { id, position, interface, .. } = function;
        let Finished { listing, usage } = finished;
        let Self { module, target, symbols, .. } = *self;
        let mut reach = None;
        if usage.calls != Calls::None {
            let is_function = |&symbol: &u32| symbols.function(symbol).is_some();
            let named: Vec<u32> = named_symbols(&listing).into_iter().filter(is_function).collect();
            let budget = limits.budget(&interface, target, usage.needs());
            let total = reach.insert(Reach::of(callees, usage, &named, &self.pointer_targets(), &budget)).usage;
            let count = target.vector_count(total.vgprs, total.agprs);
            let most = target.vector_count(budget.vgprs, budget.agprs);
            if count > most {
                let message = format!(
                    "function '{}' needs {count} VGPRs and AGPRs with its callees, but its budget is {most}",
                    interface.name
                );
                return Err(Error::limit(position, message));
            }
        }
        let usage = reach.as_ref().map_or(usage, |reach| reach.usage);
        let resources = Resources::new(target, &interface, usage).map_err(|error| Error::of_abi(position, error))?;
        let source = &module.functions[id];
        let symbol = Symbol { name: source.name.clone(), linkage: source.linkage, visibility: source.visibility };
        Ok((Entry { symbol, interface, resources, listing }, reach))
    }
}
