//! What `--render` draws, and where.

use tiny_skia::Pixmap;

use crate::support::Folder;

const BACKGROUND: [u8; 3] = [13, 17, 26];

fn rendered(folder: &Folder, arguments: &str) -> impl Fn(u32, u32) -> [u8; 3] + use<> {
    folder.run(&format!("run {arguments} --render p.png"));
    let picture = Pixmap::load_png(folder.path("p.png")).unwrap();
    move |x, y| picture.pixel(x, y).map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).unwrap()
}

#[test]
fn bodies_walls_goals_and_trails_are_where_they_are_in_the_world() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "[world]\ndt = 0.5\nmap = { size = [20, 20] }\n[kind.a]\nradius = 2\nmax_speed = 1
        [[spawn]]\ngroup = 'g'\nat = [[3, 4.95]]\n[[spawn]]\nteam = 1\nat = [[5, 15]]
        [[order]]\ngroup = 'g'\nmove = [17.05, 4.95]\n[[edit]]\nblock = [[14, 14], [15, 17]]",
    );
    let pixel = rendered(&folder, "s.toml --steps 14 --size 200x200 --view 0,0,20,20");
    assert_eq!(
        [pixel(100, 133), pixel(50, 33), pixel(150, 40)],
        [[86, 180, 233], [255, 128, 64], [74, 82, 98]]
    );
    assert_eq!([pixel(100, 127), pixel(50, 27), pixel(135, 40)], [BACKGROUND; 3]);
    assert!(pixel(50, 150)[2] > 100 && pixel(170, 150)[0] > 100 && pixel(135, 150) == BACKGROUND);
}

#[test]
fn a_vast_crowd_shows_its_density_and_direction() {
    let folder = Folder::new();
    let half = |count, min, heading| {
        format!(
            "[[spawn]]\ncount = {count}\nmin = [{min}, 0]\nmax = [{}, 90]\nheading = {heading}\n",
            min + 40
        )
    };
    let pixel = rendered(
        folder
            .write("s.toml", format!("[kind.a]\n{}{}", half(200_000, 0, 0), half(50_000, 50, 180))),
        "s.toml --steps 0 --size 90x90 --view 0,0,90,90",
    );
    let (east, west) = (pixel(20, 45), pixel(70, 45));
    assert!(
        east[0] > east[1] + 50 && west[1] > west[0] + 25 && east[0] > west[1] + 40,
        "{east:?} {west:?}"
    );
    assert_eq!(pixel(45, 45), BACKGROUND);
}

#[test]
fn in_3d_z_is_up_and_the_far_are_dimmer() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "[world]\ndimensions = 3\n[kind.a]\nradius = 2\n[[spawn]]\nat = [[-5, -9, -5], [5, 9, 5]]",
    );
    let pixel = rendered(
        &folder,
        "s.toml --steps 0 --size 200x200 --view -10,-10,10,10 --camera 90,0 --colour kind",
    );
    assert!(
        pixel(50, 165)[2] > pixel(150, 65)[2] + 80
            && pixel(150, 65)[2] > 60
            && pixel(50, 50) == BACKGROUND
    );
}

#[test]
fn an_animation_has_its_frames_and_follows_the_motion() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "[world]\ndt = 0.05\n[kind.a]\nradius = 1\n[[spawn]]\nat = [[2, 5]]\nvelocity = [3, 0]",
    );
    folder.run(
        "run s.toml --steps 40 --render a.gif --size 100x100 --view 0,0,10,10 --fps 10 --trail 0",
    );
    let mut decoder =
        gif::Decoder::new(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    let (mut row, mut middles) = ([0; 100], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.delay, if middles.len() < 20 { 10 } else { 2 });
        row.iter_mut()
            .zip(&frame.buffer[4200..])
            .filter(|(_, new)| Some(**new) != frame.transparent)
            .for_each(|(shown, new)| *shown = *new);
        let lit: Vec<usize> = (0..100).filter(|&x| row[x] != 0).collect();
        middles.push(lit.iter().sum::<usize>() / lit.len());
    }
    assert!(
        middles.len() == 21
            && middles.iter().zip(0..).all(|(middle, frame)| middle.abs_diff(20 + 3 * frame) <= 1),
        "{middles:?}"
    );
}

#[test]
fn every_built_in_scenario_draws_and_bad_options_are_refused() {
    let folder = Folder::new();
    for name in throng::formats::Scenario::built_in_names() {
        let pixel = rendered(&folder, &format!("{name} --steps 2 --size 120x120"));
        assert!(
            (0..14_400)
                .filter(|place| pixel(place % 120, place / 120).iter().any(|&part| part > 110))
                .count()
                > 30,
            "{name}"
        );
    }
    for (options, cause) in [
        ("p.jpg", ".png or .gif"),
        ("q.png --size 99999x9", "8192"),
        ("q.png --view 0,0,0,1", "`view`"),
        ("q.gif --fps 0", "--fps"),
    ] {
        folder.refuses(&format!("run flock --render {options}"), &[cause]);
    }
}

#[test]
fn an_animation_plays_at_the_speed_that_was_asked() {
    let folder = Folder::new();
    folder.write("s.toml", "kind.a = {}\nspawn.at = [[0, 0]]");
    for rate in [1, 4, 10, 30, 60, 144] {
        for (options, seconds) in
            [("", 10.0), ("--fps 50", 10.0), ("--fps 1", 10.0), ("--fps 17 --speed 3", 10.0 / 3.0)]
        {
            let (dt, steps) = (1.0 / f64::from(rate), 10 * rate);
            folder.run(&format!("run s.toml --set world.dt={dt} --steps {steps} --render a.gif --size 16x16 {options}"));
            let decoder =
                gif::Decoder::new(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
            let delays = Vec::from_iter(decoder.into_iter().map(|frame| frame.unwrap().delay));
            let played = f64::from(delays.iter().sum::<u16>()) / 100.0;
            assert!(
                (played / seconds - 1.0).abs() < 0.015,
                "{played} s at {rate} Hz with {options}"
            );
            assert!(delays.iter().all(|&delay| delay >= 2), "{delays:?}");
        }
    }
}

#[test]
fn the_view_keeps_up_with_a_flock_that_travels() {
    use throng::formats::{Painter, Scenario, Style};

    let text =
        "kind.a = {}\nspawn = { count = 25, layout = 'lattice', spacing = 1, velocity = [60, 0] }";
    let mut run = Scenario::parse("s", text).unwrap().start::<2>(throng::Execution::new()).unwrap();
    let mut painter = Painter::new(Style::new().size([99, 99]).trail(0.0)).unwrap();
    let frames = [(); 60].map(|()| run.step().map(|()| painter.paint(run.world())).unwrap());
    let lit = frames[59].rgba().chunks(4).enumerate().filter(|(_, pixel)| pixel[0] > 100);
    let columns = Vec::from_iter(lit.map(|(place, _)| place % 99));
    assert!(columns.iter().max().unwrap() - columns.iter().min().unwrap() > 50);
}
