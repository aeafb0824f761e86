//! The skirmish pack in a Bevy game with no window. It ends when the raider has fallen.
//!
//! `cargo run --example bevy_headless --no-default-features --features bevy_0_19`
//!
//! With the feature `bevy_0_19_watch` and `-- --endless`, raiders keep coming in real time, and
//! `adjutant export projects/skirmish --out assets/skirmish` changes the running game. The
//! editor can then attach, with **Run › Attach to a game**, and tell why the recruit will not charge.

use std::time::Duration;

use adjutant::bevy::{
    Action, Actor, AdjutantApp, AdjutantPlugin, Attributes, GiveOrder, OrderChanged, PackAsset,
    PackLoaded,
};
use adjutant::{GroupKind, OrderChange, Status};
// A game has all of these in `bevy::prelude`.
use bevy_app::ScheduleRunnerPlugin;
use bevy_app::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const FRAME: Duration = Duration::from_millis(16);

#[derive(Resource)]
struct Game {
    is_endless: bool,
    /// The raiders' team.
    red: Entity,
    hero: Entity,
    recruit: Option<Entity>,
}

#[derive(Component)]
struct Raider;

fn main() -> AppExit {
    let is_endless = std::env::args().any(|argument| argument == "--endless");
    let plugin = AdjutantPlugin::new("skirmish/pack.ron").with_map("training_ground").with_seed(7);
    #[cfg(feature = "link")]
    let plugin = if is_endless { plugin.with_link("Bevy example") } else { plugin };
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        AssetPlugin::default(),
        ScheduleRunnerPlugin::run_loop(if is_endless { FRAME } else { FRAME / 16 }),
        plugin,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
    .add_action("play_montage", play_montage)
    .add_observer(|loaded: On<PackLoaded>| {
        println!("Loaded. Not implemented: {:?}", loaded.missing)
    })
    .add_observer(end_with_the_raider)
    .add_systems(Update, (report_orders, report_failed_loads, send_raider, finish_the_dying));

    let world = app.world_mut();
    let [blue, red] = ["Blue", "Red"]
        .map(|name| world.spawn((Name::new(name), Actor::group(GroupKind::Team))).id());
    let soldier = Actor::new("soldier").joining(blue);
    let hero = world.spawn((Name::new("hero"), soldier, Transform::from_xyz(2.0, -2.0, 0.0))).id();
    let recruit = is_endless.then(|| {
        let squad = Actor::group(GroupKind::Squad).of_kind("squad");
        let morale = Attributes::default().with("morale", 10.0);
        let squad = world.spawn((Name::new("Stragglers"), squad, morale)).id();
        let recruit = Actor::new("soldier").joining(blue).joining(squad);
        world.spawn((Name::new("recruit"), recruit, Transform::from_xyz(2.0, -10.0, 0.0))).id()
    });
    app.insert_resource(Game { is_endless, red, hero, recruit }).run()
}

/// The game's own action, which the project declares.
fn play_montage(action: Action, names: Query<&Name>) -> Status {
    if action.is_starting()
        && let (Ok(name), Some(montage)) = (names.get(action.unit()), action.text("montage"))
    {
        println!("      {name} plays the animation \"{montage}\"");
    }
    let length = action.number("length").unwrap_or(1.0) / action.number("rate").unwrap_or(1.0);
    if action.elapsed() >= length { Status::Succeeded } else { Status::Running }
}

fn send_raider(game: Res<Game>, raiders: Query<(), With<Raider>>, mut commands: Commands) {
    if raiders.is_empty() {
        let (actor, at) =
            (Actor::new("raider").joining(game.red), Transform::from_xyz(11.0, -2.0, 0.0));
        let raider = commands.spawn((Raider, Name::new("raider"), actor, at)).id();
        commands.entity(game.hero).insert(Attributes::default().with("health", 100.0));
        commands.write_message(GiveOrder::new(game.hero, "attack").at(raider));
        if let Some(recruit) = game.recruit {
            commands.write_message(GiveOrder::new(recruit, "charge").toward(Vec3::X));
        }
    }
}

type Hurt = (With<Raider>, Changed<Attributes>);

fn finish_the_dying(
    game: Res<Game>,
    raiders: Query<(Entity, &Attributes), Hurt>,
    mut orders: MessageWriter<GiveOrder>,
) {
    for (raider, attributes) in &raiders {
        if attributes.get("health").is_some_and(|health| 0.0 < health && health <= 30.0) {
            orders.write(GiveOrder::new(game.hero, "execute").at(raider));
        }
    }
}

fn report_orders(mut events: MessageReader<OrderChanged>, names: Query<&Name>) {
    for OrderChanged { entity, tick, command, change, .. } in events.read() {
        if let Ok(name) = names.get(*entity)
            && !matches!(change, OrderChange::Entered(_) | OrderChange::Exited(_))
        {
            println!("{tick:>4}  {name}: {command} {change:?}");
        }
    }
}

/// A game with Bevy's `LogPlugin` gets these in its log.
fn report_failed_loads(
    mut failures: MessageReader<AssetLoadFailedEvent<PackAsset>>,
    game: Res<Game>,
    mut exit: MessageWriter<AppExit>,
) {
    for failure in failures.read() {
        eprintln!("{}", failure.error);
        if !game.is_endless {
            exit.write(AppExit::error());
        }
    }
}

/// A fallen raider's own tree removes it, and the plugin despawns its entity.
fn end_with_the_raider(_: On<Remove, Raider>, game: Res<Game>, mut exit: MessageWriter<AppExit>) {
    if !game.is_endless {
        exit.write(AppExit::Success);
    }
}
