//! Which dialogs are open.

use egui_file_dialog::FileDialog;

use super::opening::{Loss, Request};
use super::saving::Purpose;

#[derive(Default)]
pub struct Desk {
    pub dialog: Option<(Purpose, FileDialog)>,
    /// What waits for the user to decide about unsaved work.
    pub pending: Option<(Request, Loss)>,
    pub shows_shortcuts: bool,
    /// Whether a field had the keyboard as the last frame ended.
    pub was_typing: bool,
}
