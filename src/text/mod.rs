//! Text that people paste or save: commands, entity data, target lists and position logs.

mod command;
mod log;
mod table;

pub use command::{MAX_MOTION, Pasted, read_pasted, summon_command};
pub use log::{Log, read_log};
pub use table::{Columns, read_point};
