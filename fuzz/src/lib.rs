//! What the fuzz targets share.

use std::path::PathBuf;
use std::sync::LazyLock;

use tempfile::TempDir;
use throng::formats::{Run, Scenario};
use throng::{Dim, Dimension, Execution, Save};

/// The bytes, as a file of this name.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn alone() -> Execution {
    Execution::new().threads(1)
}

pub fn start(scenario: &Scenario) {
    scenario.start::<2>(alone()).into_iter().for_each(exercise);
    scenario.start::<3>(alone()).into_iter().for_each(exercise);
}

pub fn resume(save: &Save) {
    Run::<2>::resume(save, alone()).into_iter().for_each(exercise);
    Run::<3>::resume(save, alone()).into_iter().for_each(exercise);
}

/// Whatever was accepted must step, stay finite, and be saved and loaded again.
pub fn exercise<const D: usize>(mut run: Run<D>)
where
    Dim<D>: Dimension<D>,
{
    for _ in 0..6 {
        // An order that the world refuses is an error, and no fault.
        let _ = run.step();
        assert_eq!(run.world().validate(), Ok(()));
    }
    for agent in run.world().agents() {
        let vectors: [[f32; D]; 3] =
            [agent.position(), agent.velocity(), agent.direction()].map(Into::into);
        assert!(vectors.as_flattened().iter().all(|part| part.is_finite()), "{agent:?}");
        std::hint::black_box((agent.explain(), agent.orders().count()));
    }
    let save = run.save();
    assert_eq!(Run::<D>::resume(&save, alone()).map(|run| run.save().difference(&save)), Ok(None));
}
