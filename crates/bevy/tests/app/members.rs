//! Agents come and go with their entities.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use throng::Spawn;
use throng_bevy::{Crowd, Join, Member, Refusal, Unlinked};

use crate::support::Game;

#[derive(Component)]
struct Hero;

#[test]
fn agents_are_numbered_in_the_order_of_the_commands() {
    let mut game = Game::<2>::of_tanks();
    // Reused entities and a second archetype would each put a query in another order.
    let dead: Vec<_> = (0..300).map(|_| game.world().spawn_empty().id()).collect();
    dead.into_iter().for_each(|entity| assert!(game.world().despawn(entity)));
    let join = Join::new(game.tank());
    let mut commands = game.world().commands();
    for tag in 0..6 {
        commands
            .spawn_empty()
            .insert_if(Hero, || tag % 2 == 1)
            .insert((join.tag(tag), Transform::IDENTITY));
    }
    commands.spawn_batch((6..9).map(move |tag| (join.tag(tag), Transform::IDENTITY)));
    game.world().flush();
    assert!(game.crowd().agents().map(|agent| agent.tag()).eq(0..9));
    assert_eq!(game.crowd().unlinked().count(), 0);
}

#[test]
fn an_agent_goes_with_its_entity_or_its_member() {
    let mut game = Game::<3>::of_tanks();
    let [dead, retired, kept] = [0, 2, 4].map(|x| game.spawn(x, 0));
    let member = *game.world().get::<Member>(kept).unwrap();
    game.world().despawn(dead);
    game.world().entity_mut(retired).remove::<Member>();
    game.world().entity_mut(kept).insert(member);
    assert_eq!(game.crowd().len(), 1);
    assert_eq!(game.crowd().entity_of(member.0), Some(kept));
    assert_eq!(game.crowd().agent_of(retired), Err(Refusal::NotMember));
    assert_eq!((game.refusals(), game.run::<Unlinked>(2)), (vec![], vec![]));
}

#[test]
fn an_entity_is_unlinked_when_its_agent_goes_but_not_when_it_is_stowed() {
    let mut game = Game::<2>::of_tanks();
    let [gone, stowed] = [0, 2].map(|x| game.spawn(x, 0));
    let mut crowd = game.crowd();
    let agents = [gone, stowed].map(|entity| crowd.agent_of(entity).unwrap());
    crowd.despawn(agents[0]).unwrap();
    crowd.stow(agents[1]).unwrap();
    let unlinked = game.run::<Unlinked>(2);
    assert!(unlinked.iter().map(|it| it.entity).eq([gone]));
    assert_eq!(game.world().get::<Member>(gone), None);
    assert_eq!(game.world().get::<Member>(stowed), Some(&Member(agents[1])));
}

#[test]
fn a_bad_join_is_refused() {
    let mut game = Game::<2>::of_tanks();
    let (join, member) = (Join::new(game.tank()), game.spawn(0, 0));
    let nowhere = game.world().spawn(join).id();
    game.world().entity_mut(member).insert(join);
    let expected = [(vec![nowhere], Refusal::NoTransform), (vec![member], Refusal::AlreadyLinked)];
    assert_eq!(game.refusals(), expected);

    let lost = game.world().spawn((join, Transform::from_xyz(f32::NAN, 0.0, 0.0))).id();
    assert!(game.refusals()[0].1.to_string().starts_with("`position` is [NaN"));
    assert!(!game.world().entity(lost).contains::<Member>() && game.crowd().len() == 1);

    game.world().remove_resource::<Crowd<2>>();
    let early = game.world().spawn((join, Transform::IDENTITY)).id();
    assert_eq!(game.refusals(), [(vec![early], Refusal::NoCrowd)]);
    game.world().despawn(member);
    game.0.update();
}

#[test]
fn a_bad_link_is_refused() {
    let mut game = Game::<2>::of_tanks();
    let spawn = Spawn::new(game.tank(), [0.0, 0.0]);
    let agent = game.crowd().spawn(spawn).unwrap();
    let [first, second] = [(); 2].map(|()| game.world().spawn(Member(agent)).id());
    assert_eq!(game.refusals(), [(vec![second], Refusal::AlreadyLinked)]);
    assert_eq!(game.world().get::<Member>(second), None);
    assert_eq!(game.crowd().entity_of(agent), Some(first));

    game.world().despawn(first);
    game.world().spawn(Member(agent));
    assert!(matches!(game.refusals()[..], [(_, Refusal::World(throng::Error::StaleId { .. }))]));
}
