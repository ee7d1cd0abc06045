//! The native window.

use eframe::egui::{self, ViewportCommand};
use throng::host::{Either, FileError};
use throng::{either, in_dimensions};

use crate::controls::Source;
use crate::ui::{self, Gpu, Viewer};

/// A scenario that has started, and the window to show it in.
pub struct Window {
    viewer: AnyViewer,
    gpu: Option<Gpu>,
    title: String,
}

type AnyViewer = Either<Viewer<2>, Viewer<3>>;

fn start(source: Source) -> Result<AnyViewer, FileError> {
    Ok(in_dimensions!(source.scenario.dimensions()?, Viewer::<D>::new(source)?))
}

impl Window {
    /// Starts the scenario, so that its faults are told before a window opens.
    pub fn new(source: Source) -> Result<Self, FileError> {
        Ok(Self { viewer: start(source)?, gpu: None, title: String::new() })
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
        match chosen.map(|source| source.and_then(start)) {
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
