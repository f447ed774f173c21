//! The one way in which the tools write their results.
//!
//! | Module | Guards against |
//! |---|---|
//! | [`args`] | a file whose name or contents belong to another format |
//! | [`saver`] | a format that cannot hold a pattern |
//! | [`output`] | an incomplete result that passes for a whole one |
//! | [`stream`] | a killed writer whose stream looks finished |
//! | [`replacement`] | a half-written file, and a finished one that cannot be put in place |
//! | [`timer`] | a long job that is killed with nothing saved |

mod args;
mod format_args;
mod output;
mod replacement;
mod saver;
mod stream;
mod timer;

pub use args::OutputArgs;
pub use format_args::{PatternFormat, SaveArgs};
pub(crate) use output::InputFailure;
pub use output::Output;
pub use saver::Saver;
pub use timer::SaveTimer;
