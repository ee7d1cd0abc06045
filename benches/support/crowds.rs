//! Crowds on generated maps, and how well each flows. The times are simulated seconds, so they do not
//! depend on the machine.

use throng::glam::{Vec2, vec2};
use throng::{AgentId, EventKind, Execution, Kind, Map, Order, Settings, Spawn, Terrain, World2};

/// No two bodies may overlap by more than this, and all must have reported this long after most are home.
pub const MOST_OVERLAP: f32 = 0.15;
pub const SECONDS_TO_SETTLE: f32 = 20.0;

const RADIUS: f32 = 0.5;
const STEPS_A_SECOND: u64 = 30;

/// How many units stand in a block round one point, and the point that they are sent to.
type Block = (usize, [f32; 2], [f32; 2]);

pub struct Case {
    pub name: &'static str,
    /// The seconds by which 95% should be home.
    pub limit: f32,
    size: [u32; 2],
    /// Two corner tiles of each.
    walls: Vec<[u32; 4]>,
    blocks: Vec<Block>,
}

pub fn cases() -> Vec<Case> {
    let case = |name, limit, size, walls: &[[u32; 4]], blocks: &[Block]| Case {
        name,
        limit,
        size,
        walls: walls.into(),
        blocks: blocks.into(),
    };
    let swapped = |count, here, there| [(count, here, there), (count, there, here)];
    let gap = |name, limit, half: u32| {
        case(
            name,
            limit,
            [140, 80],
            &[[68, 0, 71, 39 - half], [68, 40 + half, 71, 79]],
            &[(400, [40.0, 40.0], [115.0, 40.0])],
        )
    };
    let (spur, across) = ([[78, 0, 81, 79]], [(400, [30.0, 50.0], [170.0, 50.0])]);
    let zigzag = [[68, 0, 71, 79], [118, 40, 121, 119], [168, 0, 171, 79]];
    let doors = [[68, 0, 71, 38], [68, 41, 71, 65], [68, 78, 71, 99]];
    let crossing = [(500, [25.0, 80.0], [135.0, 80.0]), (500, [80.0, 25.0], [80.0, 135.0])];
    let hall = [[70, 0, 129, 34], [70, 45, 129, 79]];
    vec![
        case("open", 52.0, [200, 100], &[], &across),
        case("corner", 59.0, [160, 140], &spur, &[(400, [40.0, 30.0], [120.0, 30.0])]),
        case("u-turn", 68.0, [160, 140], &spur, &[(1000, [57.0, 30.0], [104.0, 30.0])]),
        case("zigzag", 112.0, [240, 120], &zigzag, &[(400, [30.0, 30.0], [210.0, 30.0])]),
        gap("gap-2", 105.0, 1),
        gap("gap-4", 54.0, 2),
        gap("gap-8", 37.0, 4),
        case("doors", 48.0, [140, 100], &doors, &[(400, [40.0, 40.0], [110.0, 40.0])]),
        case("swap", 58.0, [200, 120], &[], &swapped(500, [30.0, 60.0], [170.0, 60.0])),
        case("cross", 62.0, [160, 160], &[], &crossing),
        case("corner-swap", 70.0, [160, 140], &spur, &swapped(400, [40.0, 30.0], [120.0, 30.0])),
        case("hall", 90.0, [200, 80], &hall, &swapped(300, [35.0, 40.0], [165.0, 40.0])),
        case("forest", 63.0, [200, 100], &trees(), &across),
    ]
}

fn trees() -> Vec<[u32; 4]> {
    let mut state = 1_u32;
    let mut below = |limit: u32| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) % limit
    };
    (0..260).map(|_| (55 + below(88), below(98))).map(|(x, y)| [x, y, x + 1, y + 1]).collect()
}

/// A time is infinite if it never came.
#[derive(Debug)]
pub struct Score {
    /// When half, and when 95%, had been within 1.25 times the radius of their crowd from its goal.
    pub half: f32,
    pub most: f32,
    /// When the last reported its arrival.
    pub settled: f32,
    /// The worst, looked at every 2 seconds.
    pub overlap: f32,
}

impl Case {
    /// Runs it until all have reported, and shows `look` each step.
    pub fn score(&self, mut look: impl FnMut(&World2)) -> Score {
        let (mut world, mut away) = self.start();
        let (count, mut times) = (away.len(), Vec::new());
        let (mut arrivals, mut overlap, mut seconds) = (0, 0.0_f32, 0.0);
        while arrivals < count && seconds < 2.0 * self.limit {
            world.step();
            look(&world);
            seconds = world.steps() as f32 / STEPS_A_SECOND as f32;
            let kinds = world.events().iter().map(|event| event.kind);
            arrivals += kinds
                .filter(|kind| matches!(kind, EventKind::Arrived | EventKind::ArrivedNear))
                .count();
            if world.steps() % (STEPS_A_SECOND / 2) == 0 {
                away.retain(|&(id, goal, near)| {
                    world.agent(id).unwrap().position().distance(goal) > near
                });
                times.resize(count - away.len(), seconds);
            }
            if world.steps() % (2 * STEPS_A_SECOND) == 0 {
                let nearest = world
                    .agents()
                    .map(|agent| world.query().k_nearest(agent.position(), 2).unwrap()[1].distance);
                overlap = overlap.max(1.0 - nearest.fold(f32::INFINITY, f32::min) / (2.0 * RADIUS));
            }
        }
        let time = |place: usize| times.get(place).copied().unwrap_or(f32::INFINITY);
        let settled = if arrivals == count { seconds } else { f32::INFINITY };
        Score {
            half: time(count / 2),
            most: time((count * 95).div_ceil(100) - 1),
            settled,
            overlap,
        }
    }

    pub fn is_met_by(&self, score: &Score) -> bool {
        score.most <= self.limit
            && score.settled <= score.most + SECONDS_TO_SETTLE
            && score.overlap <= MOST_OVERLAP
    }

    /// The world, and each unit with its goal and the distance within which it is home.
    fn start(&self) -> (World2, Vec<(AgentId, Vec2, f32)>) {
        let settings = Settings::new().dt(1.0 / STEPS_A_SECOND as f32);
        let mut world = World2::with_execution(settings, Execution::new().threads(1)).unwrap();
        let mut map = Map::new(self.size[0], self.size[1]).unwrap();
        self.walls
            .iter()
            .for_each(|&[x0, y0, x1, y1]| map.fill([x0, y0], [x1, y1], Terrain::WALL).unwrap());
        world.set_map(map).unwrap();
        let kind =
            world.add_kind(Kind::new().radius(RADIUS).max_speed(3.0).max_accel(6.0)).unwrap();
        let mut units = Vec::new();
        for &(count, centre, goal) in &self.blocks {
            let files = (count as f32).sqrt().ceil() as usize;
            let middle = vec2(files as f32 - 1.0, count.div_ceil(files) as f32 - 1.0) / 2.0;
            let place = |n: usize| {
                Vec2::from(centre) + (vec2((n % files) as f32, (n / files) as f32) - middle) * 1.25
            };
            let ids = world
                .spawn_many(&Vec::from_iter((0..count).map(|n| Spawn::new(kind, place(n)))))
                .unwrap();
            world.order(&ids, Order::move_to(goal)).unwrap();
            let near = 1.25 * RADIUS * (count as f32 / 0.75).sqrt();
            units.extend(ids.into_iter().map(|id| (id, goal.into(), near)));
        }
        (world, units)
    }
}
