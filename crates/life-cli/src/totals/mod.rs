//! The totals of many games: reading rows and saved totals, and reporting the sum.

mod formats;
mod read;
mod report;

pub use read::{Totals, read_totals};
pub use report::{Report, ReportArgs, ReportFormat};
