//! The two cycle models, which share their costs and predict no running time.
//!
//! `cycles` times each wave alone, while it executes. `elapsed_cycles` is worked out afterwards, so that it cannot change
//! a result: each wave leaves a [`Timeline`], and a [`Simulation`] replays the timelines of the resident work-groups
//! against each other.

mod cost;
mod scoreboard;
mod simulation;
mod timeline;

pub(crate) use cost::InstCost;
pub(crate) use scoreboard::Scoreboard;
pub(crate) use simulation::{Capacity, Simulation};
pub(crate) use timeline::{BarrierStep, Timeline};
