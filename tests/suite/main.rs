//! Tests of the built program. They are one binary, because each takes long to link with Bevy.

mod bad_input;
mod ballistics;
mod bodies;
mod conformance;
mod docs;
mod entity_files;
mod program;
#[cfg(feature = "gui")]
mod window;
