//! Entities find their agents again after a load or a rollback.

use bevy_ecs::prelude::*;
use throng::formats::{Run, Scenario};
use throng::{Axes, Execution, Order, World2};
use throng_bevy::{Crowd, CrowdEvent, GiveOrder, Member, Unlinked};

use crate::support::Game;

fn loaded(save: &throng::Save) -> Crowd<2> {
    Crowd::new(World2::load(save, Execution::new()).unwrap(), Axes::YUpRightHanded)
}

#[test]
fn a_new_app_links_by_tag_and_goes_on_alike() {
    let mut game = Game::<2>::of_tanks();
    let [_, mover] = [0, 3].map(|x| game.spawn(x, 0));
    game.world().write_message(GiveOrder::new([mover], Order::move_to([9.0, 9.0])));
    game.run::<CrowdEvent>(5);

    let mut later = Game::new(loaded(&game.crowd().save()));
    let agent = later.crowd().unlinked().find(|agent| agent.tag() == 3).unwrap().id();
    let twin = later.world().spawn(Member(agent)).id();
    assert_eq!(game.run::<CrowdEvent>(60)[0].entity, mover);
    assert_eq!(later.run::<CrowdEvent>(60)[0].entity, twin);
    assert_eq!(later.crowd().state_hash(), game.crowd().state_hash());
    assert_eq!(later.transform(twin), game.transform(mover));
}

#[test]
fn going_back_keeps_the_links_that_still_hold() {
    for by_snapshot in [true, false] {
        let mut game = Game::<2>::of_tanks();
        let [kept, dies] = [0, 3].map(|x| game.spawn(x, 0));
        let (snapshot, save) = (game.crowd().snapshot(), game.crowd().save());
        let born = game.spawn(6, 0);
        let reused = game.crowd().agent_of(born).unwrap();
        game.world().despawn(dies);
        game.world().write_message(GiveOrder::new([kept], Order::move_to([0.0, 9.0])));
        game.run::<CrowdEvent>(10);

        match by_snapshot {
            true => game.crowd().restore(&snapshot),
            false => game.crowd().reload(loaded(&save)),
        }
        let heir = game.spawn(9, 0);
        game.frame(0.0);
        assert!(game.take::<Unlinked>().iter().map(|it| it.entity).eq([born]));
        assert_eq!(game.crowd().entity_of(reused), Some(heir));
        assert!(game.crowd().unlinked().map(|agent| agent.tag()).eq([3]));
        assert_eq!(game.transform(kept).translation.length(), 0.0);
        assert_eq!(game.transform(born).translation.x, 6.0);
    }
}

#[test]
fn the_entities_of_an_old_crowd_have_no_hold_on_a_new_one() {
    let mut game = Game::<2>::of_tanks();
    let [despawned, left] = [0, 3].map(|x| game.spawn(x, 0));
    let crowd = loaded(&game.crowd().save());
    game.world().insert_resource(crowd);
    game.world().despawn(despawned);
    assert!(game.run::<Unlinked>(1).iter().map(|it| it.entity).eq([left]));
    assert_eq!(game.crowd().unlinked().count(), 2);
}

#[test]
fn a_save_keeps_the_orders_of_its_scenario() -> Result {
    let run = Scenario::open("group-move")?.start::<2>(Execution::new())?;
    let save = Crowd::from_run(run, Axes::ZUp).save();
    let mut game =
        Game::<2>::new(Crowd::from_run(Run::resume(&save, Execution::new())?, Axes::ZUp));
    game.frame(1.0);
    assert!(game.crowd().agents().all(|agent| agent.orders().count() == 1));
    Ok(())
}
