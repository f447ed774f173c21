//! What every life-tools command shares, so that a flag or a failure means the same in all of them.
//!
//! This crate serves the commands of life-tools and changes with them. Programs should build on
//! `life-core` and `life-draw`.

mod allocator;
mod collision_args;
mod errors;
mod generate;
mod hints;
mod input;
mod interrupt;
mod limit_args;
mod lookup;
mod memory;
mod messages;
mod number;
mod parallel;
mod pipe;
mod progress;
mod report;
mod rows;
mod rule_args;
mod rule_folders;
mod save;
mod soup_args;
mod sweep;
#[cfg(unix)]
mod system;
pub mod terminal;
mod totals;

pub use collision_args::{CollisionArgs, Collisions};
pub use errors::{Interrupted, usage_error};
pub use input::{
    InputArgs, LiveArgs, Record, Records, SelectionArgs, Sources, input_would_be_lost, or_standard_input,
};
pub use interrupt::InterruptGuard;
pub use limit_args::LimitArgs;
pub use lookup::has_piped_input;
pub use memory::MemoryArgs;
pub use messages::{hold_warnings, note, warn};
pub use number::{
    Count, format_thousands, parse_bounds, parse_fraction, parse_offsets, parse_rect, parse_sides, parse_size,
};
pub use parallel::{Next, OrderedResults, ThreadArgs};
pub use progress::Progress;
pub use report::{Agreement, run, run_comparison};
pub use rows::{
    Answer, ColumnArgs, ENDING_KEYS, IDENTITY_KEYS, Row, RowFormat, TableFormat, TableWriter, Value,
    find_column,
};
pub use rule_args::RuleArgs;
pub use save::{Output, OutputArgs, PatternFormat, SaveArgs, SaveTimer, Saver};
pub use soup_args::{Series, SoupArgs, Soups, parse_shard};
pub use sweep::Rules;
pub use totals::{Report, ReportArgs, ReportFormat, Totals, read_totals};
