//! What every life-tools command shares, so that a flag or a failure means the same in all of them.
//!
//! This crate serves the commands of life-tools and changes with them. Programs should build on
//! `life-core` and `life-draw`.

mod generate;
mod hints;
mod input;
mod interrupt;
mod lookup;
mod memory;
mod number;
mod output;
mod parallel;
mod pipe;
mod progress;
mod replacement;
mod report;
mod row_format;
mod rule_args;
mod system;
mod table;

pub use input::{InputArgs, LiveArgs, Record, Records, Sources, or_standard_input};
pub use interrupt::InterruptGuard;
pub use memory::MemoryArgs;
pub use number::{
    Count, format_thousands, parse_bounds, parse_fraction, parse_offsets, parse_rect, parse_sides, parse_size,
};
pub use output::{Output, OutputArgs, PatternWriter};
pub use parallel::{Next, OrderedResults, ThreadArgs};
pub use progress::Progress;
pub use report::{Interrupted, hold_warnings, note, run, usage_error, warn};
pub use row_format::{ENDING_KEYS, RowFormat, TableFormat, Value, unescape_formula};
pub use rule_args::RuleArgs;
pub use table::Table;
