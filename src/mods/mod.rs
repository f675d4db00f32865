//! Vintage Story's files: reading them as the game does, and writing values back without touching the rest.

mod built_in;
mod dialect;
mod entity_file;
mod fields;
mod node;
mod patch;
mod resolve;
mod shape;
mod source;
mod splice;
mod store;
#[cfg(test)]
pub mod tests;
mod variants;
mod warnings;
mod write;

pub use built_in::{built_in, built_in_names};
pub use dialect::{blank_length, parse};
pub use entity_file::EntityFile;
pub use fields::{Resolved, Side, to_json};
pub use node::Node;
pub use source::Source;
pub use store::{Mod, find_install};
pub use warnings::Warning;
pub use write::{Scope, place_for};
