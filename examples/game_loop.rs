//! A whole small game on the skirmish pack: an open field, and an animation as its own action.
//!
//! `cargo run --example game_loop --no-default-features`

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;

use adjutant::{
    ActionContext, ActionHandle, ActorId, AttributeIndex, Availability, EventKind, ExitReason,
    Goal, GroupKind, Host, HostAction, Location, Order, OrderChange, Pack, Runtime, Status, Target,
    Tick, Way,
};

/// The game's own state. The runtime has the queues, the trees and the tags.
#[derive(Default)]
pub struct Field {
    /// Where each actor stands.
    pub positions: BTreeMap<ActorId, Location>,
    attributes: BTreeMap<(ActorId, AttributeIndex), f64>,
    running: BTreeMap<ActionHandle, Work>,
}

#[derive(Clone, Copy)]
enum Work {
    Walk { goal: Goal, within: f64 },
    Animate { until: Tick },
}

impl Field {
    /// Moves an action on by `seconds`. `None` fails it.
    fn advance(&mut self, cx: &ActionContext<'_>, seconds: f64) -> Option<Status> {
        let is_done = match *self.running.get(&cx.handle())? {
            Work::Walk { goal, within } => {
                let (unit, speed) = (cx.unit(), cx.pack().attribute("speed")?);
                let speed =
                    self.attribute(unit, speed).unwrap_or(cx.default_attribute(unit, speed));
                let goal = goal.location(self)?;
                let at = self.positions.get_mut(&unit)?;
                *at = at.toward(goal, speed * seconds);
                at.distance(goal) <= within
            }
            Work::Animate { until } => until <= cx.now(),
        };
        Some(if is_done { Status::Succeeded } else { Status::Running })
    }
}

impl Host for Field {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.positions.get(&actor).copied()
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.attributes.get(&(actor, attribute)).copied()
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.attributes.insert((actor, attribute), value);
    }

    fn implements(&self, id: &str) -> bool {
        id == "play_montage"
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        let work = match action {
            HostAction::MoveTo { goal, within, .. } => Work::Walk { goal, within },
            HostAction::Declared { id: "play_montage", arguments, .. } => {
                let number = |name: &str| arguments.number(name).unwrap_or(1.0);
                let montage = arguments.text("montage").cloned().unwrap_or_default();
                println!("{:>4}  the animation \"{montage}\" plays", cx.now());
                let length = cx.pack().ticks(number("length") / number("rate"));
                Work::Animate { until: cx.now() + length }
            }
            HostAction::Face { .. } => return Status::Succeeded,
            // Nobody in this game follows, flees, wanders or dashes.
            _ => return Status::Failed,
        };
        self.running.insert(cx.handle(), work);
        // There may be nothing to do.
        self.advance(cx, 0.0).unwrap_or(Status::Failed)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        self.advance(cx, cx.tick_seconds()).unwrap_or(Status::Failed)
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, _: ExitReason) {
        self.running.remove(&cx.handle());
    }

    fn removed(&mut self, actor: ActorId) {
        self.positions.remove(&actor);
        self.attributes.retain(|&(owner, _), _| owner != actor);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).unwrap_or("assets/skirmish".to_owned());
    let pack = Arc::new(Pack::load(folder)?);
    let command = |id: &str| pack.command(id).ok_or(format!("the pack has no command \"{id}\""));
    let (mut field, mut runtime) = (Field::default(), Runtime::new(Arc::clone(&pack), 7));
    println!("Not implemented by this game: {:?}", pack.missing_from(&field));

    // The game chooses the ids. A team is an actor with no body.
    let [hero, raider, blue, red] = [0, 1, 2, 3].map(ActorId);
    for (unit, kind, x, team) in [(hero, "soldier", 0.0, blue), (raider, "raider", 9.0, red)] {
        field.positions.insert(unit, Location::new(x, 0.0));
        runtime.add_actor(&mut field, unit, pack.kind(kind));
        runtime.add_actor(&mut field, team, None);
        runtime.make_group(team, GroupKind::Team);
        runtime.join(unit, team);
    }

    let execute = Order::new(command("execute")?, Target::Actor(raider));
    let go_home = Order::new(command("move")?, Target::Location(Location::new(0.0, 0.0)));
    runtime.give(&mut field, hero, Order::new(command("attack")?, execute.target), Way::Issue);

    // A real game runs a tick each time that `1 / pack.ticks_per_second()` seconds have passed.
    let mut has_pressed = false;
    while runtime.contains(raider) {
        // The player presses Execute as soon as its button lights up.
        let is_lit = runtime.availability(&field, hero, &execute) == Availability::Available;
        if is_lit && !has_pressed {
            runtime.give(&mut field, hero, execute.clone(), Way::Issue);
            runtime.give(&mut field, hero, go_home.clone(), Way::Append);
            has_pressed = true;
        }

        runtime.tick(&mut field);

        for event in runtime.drain_events() {
            let who = if event.actor == hero { "hero" } else { "raider" };
            match event.kind {
                EventKind::Order {
                    change: OrderChange::Entered(_) | OrderChange::Exited(_),
                    ..
                } => {}
                EventKind::Order { command, change, .. } => {
                    println!("{:>4}  {who}: {} {change:?}", event.tick, pack.command_id(command));
                }
                other => println!("{:>4}  {who}: {other:?}", event.tick),
            }
        }
        if runtime.now() > Tick(0) + pack.ticks(60.0) {
            return Err("the raider still stands after a minute".into());
        }
    }
    Ok(())
}
