//! Text that people paste or save: commands, entity data, target lists and position logs.

mod command;
mod log;
mod source;
mod table;

pub use command::{MAX_MOTION, Pasted, read_pasted};
pub use log::{Log, read_log};
pub use source::Source;
pub use table::{Columns, read_point};
