//! Runs on public data sets, which are not part of the project. `THRONG_DATA` names their folder.

use std::path::Path;

use crate::support::Folder;

pub fn data(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("THRONG_DATA").expect("THRONG_DATA should name the data folder");
    std::fs::read(Path::new(&folder).join(name)).unwrap()
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn pedestrian_trajectories_start_from_their_first_frame() {
    for (name, people, first) in [
        ("030_c_56_h0", 75, ["2.27855", "2.6407"]),
        ("traj_UNI_CORR_500_01", 1, ["4.6012", "1.8909"]),
    ] {
        let folder = Folder::new();
        folder.write("t.txt", data(&format!("trajectories/{name}.txt")));
        assert_eq!(folder.json("run t.txt --steps 60 --out o.csv")["agents"], people);
        assert_eq!(folder.rows("o.csv")[0][2..4], first);
    }
}
