//! The controls of a strategy game.

use throng::{Order, Shape, Terrain};

use super::*;

fn with_squad() -> User<2> {
    let mut user = User::<2>::of(SKIRMISH);
    user.drag(LEFT, [10.0, 17.0], [3.0, 10.0]);
    user
}

fn target(user: &User<2>, number: u64) -> Option<u64> {
    user.world().agent(user.id(number)).unwrap().target().map(|id| id.number())
}

#[test]
fn clicks_boxes_and_groups_select() {
    let mut user = with_squad();
    assert_eq!(user.selected(), [0, 1, 2, 3]);
    user.with(Modifiers::SHIFT).click(LEFT, [5.0, 15.0]);
    assert_eq!(user.selected(), [0, 2, 3]);
    user.with(Modifiers::COMMAND).key(Key::Num2);

    user.drag(LEFT, [7.0, 2.0], [35.0, 28.0]);
    assert_eq!(user.selected(), [4, 5, 6], "a box takes the team with the most in it");
    user.click(LEFT, [20.0, 20.0]);
    assert!(user.selected().is_empty());
    user.key(Key::Num2);
    assert_eq!(user.selected(), [0, 2, 3]);

    user.drag_between(LEFT, egui::pos2(280.0, 790.0), egui::pos2(1200.0, 10.0));
    assert_eq!(user.selected(), [0, 2, 3], "a drag from the panel is not the scene's");
}

#[test]
fn a_right_click_moves_and_shift_queues() {
    let mut user = User::<2>::of(SKIRMISH);
    user.click(LEFT, [8.0, 15.0]);
    user.click(RIGHT, [8.0, 26.0]);
    user.with(Modifiers::SHIFT).click(RIGHT, [20.0, 26.0]);
    user.steps(60);
    assert_near(user.position(3), [8.0, 24.0], 1.0);
    user.steps(200);
    assert_near(user.position(3), [20.0, 26.0], 0.01);
    assert_near(user.position(0), [5.0, 12.0], 0.0);
    assert!(user.viewer.title().contains("| 1 selected at 20.0, 26.0 | 0 under orders"));
}

#[test]
fn a_right_drag_sets_the_facing_of_a_formation() {
    let mut user = with_squad();
    user.key(Key::V);
    user.key(Key::V);
    assert_eq!(user.session().formation, Shape::Line);
    user.drag(RIGHT, [18.0, 22.0], [18.0, 28.0]);
    user.steps(600);
    for number in 0..4 {
        assert!((user.position(number).y - 22.0).abs() < 0.1, "{}", user.position(number));
        assert!(user.world().agent(user.id(number)).unwrap().direction().y > 0.99);
    }
}

#[test]
fn a_right_click_on_an_enemy_attacks_it() {
    let mut user = with_squad();
    user.click(RIGHT, [30.0, 8.0]);
    user.steps(400);
    for number in 0..4 {
        assert_eq!(target(&user, number), Some(6));
        assert!(user.position(number).distance(user.position(6)) < 3.0);
    }
    user.key(Key::S);
    user.steps(30);
    assert!(user.viewer.title().contains("0 under orders"));
}

#[test]
fn the_keyboard_locks_and_cycles() {
    let mut user = User::<2>::of(SKIRMISH);
    user.key(Key::L);
    assert!(user.refusal().starts_with("nobody is selected"));
    user.click(LEFT, [8.0, 15.0]);
    let keys = [
        (Key::L, Some(5)),
        (Key::Q, Some(4)),
        (Key::E, Some(5)),
        (Key::E, Some(6)),
        (Key::L, None),
    ];
    for (key, expected) in keys {
        user.key(key);
        assert_eq!(target(&user, 3), expected);
    }
}

#[test]
fn a_key_and_a_click_give_an_order_and_a_right_click_on_a_friend_follows_it() {
    let mut user = User::<2>::of(SKIRMISH);
    user.click(LEFT, [8.0, 15.0]);
    let order =
        |user: &User<2>| user.world().agent(user.id(3)).unwrap().orders().next().unwrap().1.name();
    for (key, at, name) in [
        (Key::A, [20.0, 26.0], "attack_move"),
        (Key::A, [30.0, 8.0], "attack"),
        (Key::P, [20.0, 26.0], "patrol"),
        (Key::M, [30.0, 8.0], "follow"),
        (Key::M, [20.0, 26.0], "move"),
    ] {
        user.key(key);
        user.click(LEFT, at);
        assert_eq!((order(&user), user.selected()), (name, vec![3]));
    }
    user.key(Key::A);
    user.click(RIGHT, [5.0, 12.0]);
    assert_eq!(order(&user), "move", "a right click first puts the order down");
    user.click(RIGHT, [5.0, 12.0]);
    assert_eq!(order(&user), "follow");
    user.key(Key::W);
    assert!(user.session().marches);
}

#[test]
fn an_order_that_the_engine_refuses_shows_its_message() {
    let mut user = User::<2>::built_in("flock", 200);
    user.with(Modifiers::COMMAND).key(Key::A);
    user.key(Key::H);
    assert!(user.refusal().contains("min_speed"));
}

#[test]
fn walls_are_tiles_on_a_map() {
    let mut user = User::<2>::of(SKIRMISH);
    let walls = |user: &User<2>| -> Vec<[u32; 2]> {
        let tiles = (0..40).flat_map(|column| (0..30).map(move |row| [column, row]));
        tiles.filter(|&tile| user.world().map().unwrap().get(tile) == Some(Terrain::WALL)).collect()
    };
    user.key(Key::B);
    user.drag(LEFT, [20.2, 27.9], [20.8, 31.0]);
    assert_eq!(walls(&user), [[20, 27], [20, 28], [20, 29]]);
    user.key(Key::X);
    user.click(LEFT, [20.5, 28.5]);
    assert_eq!(walls(&user), [[20, 27], [20, 29]]);
    user.click(LEFT, [20.0, 30.4]);
    assert_eq!(user.refusal(), "that is off the map");
    user.key(Key::Escape);
    user.click(LEFT, [5.0, 12.0]);
    assert_eq!(user.selected(), [0]);
}

#[test]
fn walls_are_obstacles_without_a_map() {
    let mut user = User::<2>::built_in("two-armies", 50);
    let sees = |user: &User<2>| user.world().line_of_sight([-5.0, 0.0], [5.0, 0.0]).unwrap();
    user.key(Key::B);
    user.drag(LEFT, [0.0, -3.0], [0.0, 3.0]);
    assert!(!sees(&user));
    user.key(Key::X);
    user.click(LEFT, [3.0, 0.0]);
    assert!(!sees(&user));
    user.click(LEFT, [0.0, 2.0]);
    assert!(sees(&user));
}

#[test]
fn a_right_click_on_a_building_walks_up_to_it_and_a_polygon_is_drawn_filled() {
    let mut user = User::<2>::built_in("town", 72);
    user.with(Modifiers::COMMAND).key(Key::A);
    user.click(RIGHT, [18.0, 22.0]);
    let (world, house) = (user.world(), user.world().obstacle_id(6).unwrap());
    assert!(
        world
            .agents()
            .all(|agent| agent.orders().any(|(_, order)| order == Order::approach(house, 0.4)))
    );

    let area = |mark: &crate::view::Mark| match mark.figure {
        crate::view::Figure::Triangle([a, b, c]) => 0.5 * (b - a).cross(c - a).length(),
        _ => 0.0,
    };
    let filled: f32 =
        crate::view::scenery::Buildings::default().marks(world).iter().map(area).sum();
    assert!((filled - 180.5).abs() < 0.01, "{filled}");
}
