//! Remembering which kernel beat which, in the user's cache folder.
//!
//! A file is for one adapter, size class and kind of rule. It holds a heading that names the driver
//! and the shaders, and a line for each contest, so a later run carries on where this one stops. A
//! file that is missing, stale, damaged or cannot be written costs only the contests.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::engine::{
    gpu::{kernel::Kernel, shaders},
    hashing::hash,
};

/// What timings depend on, apart from the kernels.
#[derive(Clone)]
pub(in crate::engine::gpu) struct Conditions {
    pub adapter: wgpu::AdapterInfo,
    pub size_class: u32,
    /// Other rules share one circuit, which is longer than Life's.
    pub is_life: bool,
}

pub(super) struct Record {
    path: Option<PathBuf>,
    heading: String,
    contests: Vec<String>,
}

impl Record {
    pub fn open(cache_folder: Option<&Path>, Conditions { adapter, size_class, is_life }: &Conditions) -> Self {
        let wgpu::AdapterInfo { name, vendor, device, backend, driver, driver_info, .. } = adapter;
        let rules = if *is_life { "life" } else { "other-rules" };
        let file_name = format!("{backend}-{:016x}-{rules}-{size_class}.txt", hash((name, vendor, device)));
        let path = cache_folder.map(|folder| folder.join("kernels").join(file_name));
        let heading =
            format!("{name:?} {driver:?} {driver_info:?}, shaders {:016x}\n", hash(shaders::kernel_sources()));

        let text = path.as_ref().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        let contests = text.strip_prefix(&heading).unwrap_or_default().lines().map(String::from).collect();
        Self { path, heading, contests }
    }

    pub fn has_beaten(&self, winner: &Kernel, loser: &Kernel) -> bool {
        self.contests.contains(&line(winner, loser))
    }

    pub fn add(&mut self, winner: &Kernel, loser: &Kernel) {
        self.contests.push(line(winner, loser));
        self.save();
    }

    pub fn clear(&mut self) {
        self.contests.clear();
        self.save();
    }

    fn save(&self) {
        let Some(path) = &self.path else { return };
        if let Err(error) = self.write_to(path) {
            log::info!("cannot write {}: {error}", path.display());
        }
    }

    /// Replaces the file atomically, since another process may be reading.
    fn write_to(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(draft, "{}{}", self.heading, self.contests.join("\n"))?;
        draft.persist(path)?;
        Ok(())
    }
}

fn line(winner: &Kernel, loser: &Kernel) -> String {
    format!("({winner}) beats ({loser})")
}
