//! A record of where a measurement was made.

use std::fmt;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// A computer, and the build of throng on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    processor: String,
    cores: usize,
    os: String,
    arch: String,
    /// Whether the build was a debug one, whose times mean little.
    debug: bool,
}

impl Machine {
    /// The one that this runs on.
    #[doc(hidden)]
    pub fn this() -> Self {
        let asked = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(asked);
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
        Self {
            processor: brand.unwrap_or("unknown processor").into(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            debug: cfg!(debug_assertions),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { processor, cores, os, arch, debug } = self;
        let text = format!(
            "{processor}, {cores} cores, {os} {arch}{}",
            if *debug { ", debug build" } else { "" }
        );
        text.escape_debug().fmt(f)
    }
}
