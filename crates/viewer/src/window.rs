//! The native window.

use eframe::egui::{self, ViewportCommand};
use throng::formats::FileError;

use crate::controls::Source;
use crate::ui::{self, Gpu, Viewer};

/// A scenario that has started, and the window to show it in.
pub struct Window {
    viewer: AnyViewer,
    gpu: Option<Gpu>,
    title: String,
}

enum AnyViewer {
    Flat(Box<Viewer<2>>),
    Solid(Box<Viewer<3>>),
}

macro_rules! either {
    ($any:expr, $viewer:ident => $body:expr) => {
        match $any {
            AnyViewer::Flat($viewer) => $body,
            AnyViewer::Solid($viewer) => $body,
        }
    };
}

impl AnyViewer {
    fn new(source: Source) -> Result<Self, FileError> {
        Ok(match source.scenario.dimensions()? {
            2 => Self::Flat(Viewer::new(source)?.into()),
            _ => Self::Solid(Viewer::new(source)?.into()),
        })
    }
}

impl Window {
    /// Starts the scenario, so that its faults are told before a window opens.
    pub fn new(source: Source) -> Result<Self, FileError> {
        Ok(Self { viewer: AnyViewer::new(source)?, gpu: None, title: String::new() })
    }

    /// Shows the window until it is closed, or says why it cannot open.
    pub fn open(mut self) -> Result<(), String> {
        let viewport = egui::ViewportBuilder::default()
            .with_inner_size([1280.0, 800.0])
            .with_min_inner_size([640.0, 400.0]);
        let options = eframe::NativeOptions { viewport, depth_buffer: 24, ..Default::default() };
        let shown = eframe::run_native(
            "throng-viewer",
            options,
            Box::new(|context| {
                ui::set_style(&context.egui_ctx);
                self.gpu = Some(Gpu::new(context.gl.as_ref().ok_or("there is no OpenGL")?)?);
                Ok(Box::new(self))
            }),
        );
        shown.map_err(|error| match error {
            eframe::Error::WinitEventLoop(_) => "there is no display to open a window on".into(),
            error => format!("cannot open a window with OpenGL 3.3 or OpenGL ES 3: {error}"),
        })
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let chosen = either!(&mut self.viewer, viewer => viewer.show(ui, self.gpu));
        match chosen.map(|source| source.and_then(AnyViewer::new)) {
            Some(Ok(viewer)) => self.viewer = viewer,
            Some(Err(error)) => either!(&mut self.viewer, viewer => viewer.report(error)),
            None => {}
        }
        let title = either!(&self.viewer, viewer => viewer.title());
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
