//! What the window remembers between starts.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Where these and unsaved runs are kept. Tests have none.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    pub window_size: [u32; 2],
    pub panel_widths: [f32; 2],
    pub recent: Vec<PathBuf>,
    /// Vintage Story's folder, if the user chose one.
    pub install: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { folder: None, window_size: [1280, 720], panel_widths: [300.0; 2], recent: Vec::new(), install: None }
    }
}

impl Settings {
    pub fn load() -> Self {
        let folder = std::env::var_os("TICKFALL_HOME")
            .map(PathBuf::from)
            .or(dirs::data_local_dir().map(|data| data.join("tickfall")));
        let saved = folder
            .as_ref()
            .and_then(|folder| serde_json::from_slice(&std::fs::read(folder.join("settings.json")).ok()?).ok());
        let saved: Self = saved.unwrap_or_default();
        Self { folder, window_size: saved.window_size.map(|side| side.clamp(600, 8192)), ..saved }
    }

    /// Losing these is no reason to trouble the user, so a failure is ignored.
    pub fn save(&self) {
        if let (Some(folder), Ok(text)) = (&self.folder, serde_json::to_vec_pretty(self)) {
            let _ = std::fs::create_dir_all(folder).map(|()| crate::files::write(&folder.join("settings.json"), &text));
        }
    }

    pub fn remember(&mut self, path: &Path) {
        let Ok(path) = std::fs::canonicalize(path) else { return };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(10);
        self.save();
    }

    pub fn install(&self) -> Option<PathBuf> {
        self.install.clone().or_else(crate::mods::find_install)
    }
}
