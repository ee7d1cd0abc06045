//! Time goes as the user says, and saves hold what was on the screen.

use throng::formats::read_save;

use super::*;

#[test]
fn it_pauses_steps_and_resets() {
    let mut user = User::<2>::built_in("flock", 200);
    let start = user.world().state_hash();
    user.session().advance(1.0, None);
    assert_eq!(user.viewer.title(), "test | paused at step 0 | throng");

    user.key(Key::Period);
    assert_eq!(user.world().steps(), 1);
    user.key(Key::Space);
    user.session().advance(0.02, None);
    assert!(user.world().steps() > 1);

    user.key(Key::Space);
    user.key(Key::R);
    assert_eq!((user.world().steps(), user.world().state_hash()), (0, start));
}

#[test]
fn the_speed_scales_the_steps_that_are_due() {
    let mut user = User::<2>::built_in("flock", 200);
    for (keys, due) in [(&[Key::Plus, Key::Plus][..], 240), (&[Key::Minus; 3], 30)] {
        keys.iter().for_each(|&key| user.key(key));
        let playback = &mut user.session().playback;
        playback.paused = false;
        assert_eq!(playback.advance(1.001), due);
        playback.paused = true;
    }
}

#[test]
fn a_saved_world_is_the_one_shown_and_overwrites_nothing() {
    let mut user = User::<3>::built_in("starlings", 50);
    for name in ["test-1.save", "test-2.save"] {
        user.steps(3);
        user.with(Modifiers::COMMAND).key(Key::D);
        let save = read_save(user.folder.path().join(name)).unwrap();
        let loaded = World::<3>::load(&save, Execution::new().threads(1)).unwrap();
        assert_eq!(loaded.state_hash(), user.world().state_hash());
    }
    user.session().source.folder.push("missing");
    user.with(Modifiers::COMMAND).key(Key::D);
    assert!(user.refusal().starts_with("cannot write"));
}

#[test]
fn an_emptied_world_takes_every_key_and_click() {
    let mut user = User::<2>::of(&format!("{SKIRMISH}\norder = [{{ despawn = true }}]"));
    user.with(Modifiers::COMMAND).key(Key::A);
    user.with(Modifiers::COMMAND).key(Key::Num1);
    user.steps(1);
    Key::ALL.iter().filter(|&&key| key != Key::R).for_each(|&key| user.key(key));
    user.drag(LEFT, [1.0, 1.0], [9.0, 9.0]);
    assert_eq!((user.world().len(), user.selected()), (0, vec![]));
    assert!(user.session().camera.scale.is_finite());
}
