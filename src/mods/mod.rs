//! Vintage Story's files: reading them as the game does, and writing values back without touching the rest.

mod built_in;
mod compact;
mod dialect;
mod entity_file;
mod export;
mod fields;
mod folders;
mod node;
mod patch;
mod patterns;
mod resolve;
mod shape;
mod source;
mod splice;
mod store;
mod tables;
#[cfg(test)]
pub mod tests;
mod variants;
mod warnings;
mod write;

pub use built_in::{built_in, built_in_names};
pub use compact::to_json;
pub use dialect::parse;
pub use entity_file::EntityFile;
pub use fields::{Resolved, Side};
pub use node::Node;
pub use source::{Source, diff};
pub use store::{Mod, find_install};
pub use warnings::Warning;
pub use write::{Scope, place_for};
