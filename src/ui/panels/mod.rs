pub mod dialogs;
pub mod inspector;
pub mod menu;
pub mod report;
pub mod transport;
