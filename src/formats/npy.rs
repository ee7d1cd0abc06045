//! Trajectories as a NumPy array.

use std::io::{self, Seek, SeekFrom, Write};

use super::trajectory::{MOTION, motion, numbers};
use crate::World;

/// The header has a fixed length, so that the count can be filled in at the end.
const HEADER_BYTES: usize = 320;

/// Streams the state of every agent, a step at a time, as one `.npy` array of records. The fields
/// are the columns of [`TrajectoryWriter`](super::TrajectoryWriter), and `kind` is the kind's index.
/// The numbers are `f4`, but for the positions of a world that has an origin, which are `f8`.
#[derive(Debug)]
pub struct NpyWriter<W, const D: usize> {
    out: W,
    records: u64,
    /// Whether positions are in double precision, which the first world decides.
    is_far: Option<bool>,
}

impl<W: Write + Seek, const D: usize> NpyWriter<W, D> {
    /// Writes a header for an empty array. Give it a buffered writer at the start of a file.
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = Self { out, records: 0, is_far: None };
        writer.write_header().map(|()| writer)
    }

    /// Writes a record for each agent, in id order.
    pub fn write(&mut self, world: &World<D>) -> io::Result<()> {
        let is_far = *self.is_far.get_or_insert(world.settings().origin != [0.0; D]);
        let mut record = Vec::new();
        for agent in world.agents() {
            record.clear();
            record.extend(
                [world.steps(), agent.id().number()].into_iter().flat_map(u64::to_le_bytes),
            );
            if is_far {
                record.extend(
                    world
                        .settings()
                        .absolute(agent.vectors()[0].0)
                        .map(f64::to_le_bytes)
                        .as_flattened(),
                );
            }
            record
                .extend(numbers(agent).skip(if is_far { D } else { 0 }).flat_map(f32::to_le_bytes));
            record.extend([agent.kind().0, agent.team()].into_iter().flat_map(u16::to_le_bytes));
            record.extend(motion(agent).map(f32::to_le_bytes).as_flattened());
            self.out.write_all(&record)?;
            self.records += 1;
        }
        Ok(())
    }

    /// Fills in the number of records, and gives the writer back, unflushed.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_header().map(|()| self.out)
    }

    fn write_header(&mut self) -> io::Result<()> {
        let floats = if D == 2 { "x y vx vy heading" } else { "x y z vx vy vz heading" };
        let floats: String = (floats.split(' ').enumerate())
            .map(|(place, name)| {
                let bytes = if place < D && self.is_far == Some(true) { 8 } else { 4 };
                format!("('{name}','<f{bytes}'),")
            })
            .collect();
        let motion: String = MOTION[..D].iter().map(|name| format!(",('{name}','<f4')")).collect();
        let fields =
            format!("[('step','<i8'),('id','<i8'),{floats}('kind','<u2'),('team','<u2'){motion}]");
        let (text, length) = (
            format!("{{'descr':{fields},'fortran_order':False,'shape':({},)}}", self.records),
            HEADER_BYTES - 10,
        );
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(b"\x93NUMPY\x01\x00")?;
        self.out.write_all(&(length as u16).to_le_bytes())?;
        writeln!(self.out, "{text:<0$}", length - 1)
    }
}
