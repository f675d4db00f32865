pub mod dialogs;
pub mod inspector;
pub mod menu;
pub mod notices;
pub mod transport;
