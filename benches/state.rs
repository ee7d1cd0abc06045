//! What it costs to keep a world: snapshots and hashes against a step, and each reader and writer at a usual
//! size against ten times that.

mod support;

use std::io::{Cursor, sink};
use std::time::{Duration, Instant};

use peak_alloc::PeakAlloc;
use support::table::Table;
use support::{THREADS, flock, start};
use throng::formats::*;
use throng::plumbing::read_trips;
use throng::{Execution, Map, Save, World2};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

fn timed(total: &mut Duration, work: impl FnOnce()) {
    let started = Instant::now();
    work();
    *total += started.elapsed();
}

/// As a game with rollback does: a snapshot before every step into a ring of them, and now and then
/// back by three. The steps include whatever copying the snapshots cause them.
fn rollback(mut run: Run<2>) -> String {
    const STEPS: usize = 300;
    run.step().unwrap();
    let world = run.world_mut();
    let mut ring = vec![world.snapshot(); 4];
    let [mut taking, mut restoring, mut stepping] = [Duration::ZERO; 3];
    for step in 0..STEPS {
        timed(&mut taking, || world.snapshot_into(&mut ring[step % 4]));
        timed(&mut stepping, || world.step());
        if step % 10 == 9 {
            timed(&mut restoring, || world.restore(&ring[(step + 2) % 4]));
        }
    }
    let [take, restore, step] =
        [taking, restoring * 10, stepping].map(|time| time.as_secs_f64() * 1e3 / STEPS as f64);
    format!("step {step:.3} ms, take {:.2} of it, restore {:.2}", take / step, restore / step)
}

/// As a game in lockstep does: a hash after every step.
fn hashing(mut run: Run<2>) -> String {
    const STEPS: u32 = 300;
    let [mut hashing, mut stepping] = [Duration::ZERO; 2];
    for _ in 0..STEPS {
        timed(&mut stepping, || run.step().unwrap());
        timed(&mut hashing, || _ = std::hint::black_box(run.world().state_hash()));
    }
    let step = (stepping / STEPS).as_secs_f64() * 1e3;
    format!("step {step:.3} ms, hash {:.2} of it", hashing.div_duration_f64(stepping))
}

/// `prepare` returns the work for a size. Each time is the least of three.
fn tenfold<Work: FnMut()>(usual: usize, prepare: impl Fn(usize) -> Work) -> String {
    let [(time, bytes), (ten_times, ten_bytes)] = [usual, 10 * usual].map(|size| {
        let (mut work, mut times) = (prepare(size), [Duration::ZERO; 3]);
        let before = MEMORY.current_usage();
        MEMORY.reset_peak_usage();
        times.iter_mut().for_each(|time| timed(time, &mut work));
        (
            times.into_iter().min().unwrap().as_secs_f64() * 1e3,
            (MEMORY.peak_usage() - before) as f64 / 1e6,
        )
    });
    format!("{time:>9.1}{ten_times:>10.1}{:>8.1}{bytes:>7.1}MB{ten_bytes:>6.1}MB", ten_times / time)
}

fn readers(table: &Table) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let starting = |path: std::path::PathBuf| {
        move || {
            drop(Scenario::open(&path).unwrap().start::<2>(Execution::new().threads(1)).unwrap())
        }
    };
    table.row("read a table, 100,000 rows : ten times", || {
        tenfold(100_000, |rows| {
            starting(file("a.csv", format!("x,y,vx,vy\n{}", "12.5,7.25,1,-1\n".repeat(rows))))
        })
    });
    table.row("read 5,000 rows, kinds, columns : ten times", || {
        tenfold(5000, |count| {
            let rows = String::from_iter((0..count).map(|n| format!("0,0,k{n}\n")));
            file("b.csv", format!("x,y,kind{}\n{rows}", ",".repeat(count)));
            let kinds = String::from_iter((0..count).map(|n| format!("[kind.k{n}]\n")));
            starting(file("b.toml", format!("{kinds}[[spawn]]\nfile = 'b.csv'")))
        })
    });
    table.row("read a scenario, 2,000 groups : ten times", || {
        let group = |n| format!("[[spawn]]\ngroup = 'g{n}'\nat = [[{n}, 0]]\n[[order]]\ngroup = 'g{n}'\nmove = [{n}, 9]\n");
        tenfold(2000, |groups| starting(file("a.toml", format!("[kind.a]\n{}", String::from_iter((0..groups).map(group))))))
    });
    table.row("read a map, 1,024 by 400 : ten times", || {
        tenfold(400, |rows| {
            let tiles = format!("{}\n", "...@".repeat(256)).repeat(rows);
            let path =
                file("a.map", format!("type octile\nheight {rows}\nwidth 1024\nmap\n{tiles}"));
            move || drop(read_map(&path).unwrap())
        })
    });
    table.row("read trips, 10,000 : ten times", || {
        tenfold(10_000, |rows| {
            let path =
                file("a.scen", format!("version 1\n{}", "0 a 9 9 1 1 2 2 1.41\n".repeat(rows)));
            move || drop(read_trips(&path, Some(&Map::new(9, 9).unwrap())).unwrap())
        })
    });
    for (name, scenario, usual) in
        [("100,000 boids", "flock-2d", 100_000), ("10,000 units", "field", 10_000)]
    {
        table.row(&format!("load, {name} : ten times"), || {
            tenfold(usual, |agents| {
                let bytes = start::<2>(scenario, agents, THREADS, &[]).save().as_bytes().to_vec();
                move || {
                    drop(
                        World2::load(
                            &Save::from_bytes(bytes.clone()).unwrap(),
                            Execution::new().threads(1),
                        )
                        .unwrap(),
                    )
                }
            })
        });
        table.row(&format!("save, {name} : ten times"), || {
            tenfold(usual, |agents| {
                let run = start::<2>(scenario, agents, THREADS, &[]);
                move || drop(run.save())
            })
        });
    }
}

fn writers(table: &Table) {
    let row = |name: &str, write: fn(&World2)| {
        table.row(&format!("write {name}, 100,000 : ten times"), || {
            tenfold(100_000, |agents| {
                let run = flock::<2>(agents, THREADS);
                move || write(run.world())
            })
        });
    };
    row("CSV", |world| TrajectoryWriter::new(sink()).unwrap().write(world).unwrap());
    row("NPY", |world| NpyWriter::new(Cursor::new(Vec::new())).unwrap().write(world).unwrap());
    row("PNG", |world| {
        Painter::new(Style::new()).unwrap().paint(world).write_png(&mut sink()).unwrap()
    });
    row("GIF", |world| {
        drop(
            GifWriter::new(sink(), &Painter::new(Style::new()).unwrap().paint(world), 25.0)
                .unwrap(),
        )
    });
    table.row("write events, 100,000 : ten times", || {
        tenfold(100_000, |agents| {
            let mut world =
                start::<2>("field", agents, THREADS, &[("kind.unit.radius", "0")]).into_world();
            world.order(&Vec::from_iter(world.columns().ids()), throng::Order::Hold).unwrap();
            world.step();
            move || EventWriter::new(Vec::new()).unwrap().write(&world).unwrap()
        })
    });
}

fn main() {
    let Some(table) = Table::from_arguments() else { return };
    for (name, agents) in
        [("flock-2d", 100_000), ("field", 10_000), ("field", 100_000), ("army", 10_000)]
    {
        table.row(&format!("snapshot, {name}, {agents}"), || {
            rollback(start(name, agents, THREADS, &[]))
        });
        table
            .row(&format!("hash, {name}, {agents}"), || hashing(start(name, agents, THREADS, &[])));
    }
    readers(&table);
    writers(&table);
}
