//! A whole small game on any pack: a field, the navigator, and an animation as its own action.
//!
//! ```sh
//! cargo run --example game_loop --no-default-features                # a duel from the skirmish pack
//! cargo run --example game_loop --no-default-features -- my_pack     # its kinds and their commands
//! cargo run --example game_loop --no-default-features -- my_pack mage fireball foe:orc@9,1 ally:orc
//! ```
//!
//! After the pack come the unit's kind, its command, and the kinds of the other actors. The order
//! aims at the first of those. A last word `squad:KIND` makes a squad of the unit and its allies.
//! The field is open, unless a word such as `map:pass` names one of the pack's maps.

use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use adjutant::grid::Grid;
use adjutant::{
    ActionContext, ActionHandle, ActorId, AttributeIndex, Availability, EventKind, ExitReason,
    GroupKind, Host, HostAction, KindIndex, Location, MovePhase, Navigator, NavigatorHost, Order,
    OrderChange, Pack, Runtime, Stack, Status, Target, TargetType, Tick, Way, WorldMap,
};

const DUEL: [&str; 4] = ["assets/skirmish", "soldier", "attack", "foe:raider"];
/// The width and height of the open field.
const FIELD_TILES: u16 = 64;
/// Some orders never end.
const LONGEST_SECONDS: f64 = 120.0;

/// The game's own state. The runtime has the queues, the trees and the tags.
#[derive(Default)]
pub struct Field {
    /// Where each actor stands.
    pub positions: BTreeMap<ActorId, Location>,
    /// Where each actor looks, if it has turned.
    facings: BTreeMap<ActorId, Location>,
    attributes: BTreeMap<(ActorId, AttributeIndex), f64>,
    /// It has the map, and carries out every move.
    pub navigator: Navigator,
    /// The tick at which each animation ends.
    animations: BTreeMap<ActionHandle, Tick>,
    stacks: BTreeMap<ActorId, Stack>,
    contents: BTreeMap<ActorId, Vec<ActorId>>,
    /// The game chooses the ids.
    next_id: u64,
}

impl Field {
    fn new_id(&mut self) -> ActorId {
        self.next_id += 1;
        ActorId(self.next_id - 1)
    }

    fn take_from_holder(&mut self, item: ActorId) {
        if let Some(holder) = self.stacks.remove(&item).and_then(|stack| stack.holder) {
            self.contents.entry(holder).or_default().retain(|&held| held != item);
            self.positions.extend(self.position(holder).map(|at| (item, at)));
        }
    }
}

impl NavigatorHost for Field {
    fn navigator_mut(&mut self) -> &mut Navigator {
        &mut self.navigator
    }

    fn move_actor(&mut self, actor: ActorId, to: Location, facing: Option<Location>) {
        self.facings.extend(facing.map(|direction| (actor, direction)));
        self.positions.insert(actor, to);
    }
}

impl Host for Field {
    fn position(&self, actor: ActorId) -> Option<Location> {
        let holder = self.stack(actor).and_then(|stack| stack.holder);
        self.positions.get(&holder.unwrap_or(actor)).copied()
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
        match action {
            HostAction::Declared { id: "play_montage", arguments, .. } => {
                let number = |name: &str| arguments.number(name).unwrap_or(1.0);
                let montage = arguments.text("montage").cloned().unwrap_or_default();
                println!("{:>4}  the animation \"{montage}\" plays", cx.now());
                let length = cx.pack().ticks(number("length") / number("rate"));
                self.animations.insert(cx.handle(), cx.now() + length);
                self.poll_action(cx)
            }
            HostAction::Face { direction, .. } => {
                self.facings.insert(cx.unit(), direction);
                Status::Succeeded
            }
            HostAction::Clear { .. } => Status::Succeeded,
            _ => self.start_move(action, cx).unwrap_or(Status::Failed),
        }
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        match self.animations.get(&cx.handle()) {
            Some(&end) if end <= cx.now() => Status::Succeeded,
            Some(_) => Status::Running,
            None => self.poll_move(cx).unwrap_or(Status::Failed),
        }
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, _: ExitReason) {
        self.animations.remove(&cx.handle());
        self.stop_move(cx);
    }

    fn move_bodies(&mut self, phase: &MovePhase<'_>) {
        self.step_bodies(phase);
    }

    fn contains(&self, location: Location) -> bool {
        self.navigator.contains(location)
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.navigator.is_line_clear(from, to)
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        Some(self.facings.get(&actor).copied().unwrap_or(Location::new(1.0, 0.0)))
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        Some(&self.navigator)
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        self.navigator.formation_place(wanted, center, taken)
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let (info, actor) = (pack.kind_info(kind)?, self.new_id());
        self.positions.extend((!info.is_bodiless).then_some((actor, at)));
        self.stacks.extend(info.stack_limit.map(|_| (actor, Stack::new(1, None))));
        self.navigator.place(pack, actor, kind, at);
        Some(actor)
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.stacks.get(&actor).copied()
    }

    fn set_stack(&mut self, actor: ActorId, stack: Stack) {
        self.take_from_holder(actor);
        self.stacks.insert(actor, stack);
        if let Some(holder) = stack.holder {
            self.contents.entry(holder).or_default().push(actor);
        }
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.contents.get(&holder).map_or(&[], Vec::as_slice)
    }

    fn removed(&mut self, actor: ActorId) {
        self.take_from_holder(actor);
        self.positions.remove(&actor);
        self.facings.remove(&actor);
        self.navigator.remove(actor);
        self.attributes.retain(|&(owner, _), _| owner != actor);
    }
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match run(if words.is_empty() { &DUEL } else { &words }) {
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Does what the command line asks, and gives the field as it is left.
pub fn run(words: &[&str]) -> Result<Field, Box<dyn Error>> {
    let pack = Arc::new(Pack::load(words.first().ok_or("name a pack's folder")?)?);
    let (maps, words): (Vec<&str>, Vec<&str>) = words.iter().partition(|it| it.starts_with("map:"));
    let navigator = match maps.last().and_then(|word| word.strip_prefix("map:")) {
        Some(id) => Navigator::on_map(&pack, id).ok_or_else(|| unknown("map", id))?,
        None => Navigator::on_grid(&Grid::new(FIELD_TILES, FIELD_TILES, |_| true)),
    };
    let mut field = Field { navigator, ..Field::default() };
    for action in pack.missing_from(&field) {
        println!("Not implemented by this game: {action}");
    }
    let [_, kind, command, others @ ..] = &words[..] else {
        println!("Name a kind, one of its commands, and the kinds of any other actors:");
        for kind in pack.kinds() {
            let card: Vec<&str> = pack.card(kind).iter().map(|&it| pack.command_id(it)).collect();
            println!("  {:<20} {}", pack.kind_id(kind), card.join(" "));
        }
        println!("Its maps: {}", Vec::from_iter(pack.maps()).join(" "));
        return Ok(field);
    };

    let (squad, others) = match others {
        [others @ .., last] if last.starts_with("squad:") => (last.strip_prefix("squad:"), others),
        _ => (None, others),
    };
    let mut runtime = Runtime::new(Arc::clone(&pack), 7);
    let unit = place(&mut field, &mut runtime, &format!("{kind}@1,1"))?;
    let actors = others.iter().map(|word| place(&mut field, &mut runtime, word));
    let actors = actors.collect::<Result<Vec<ActorId>, _>>()?;
    let squad = squad.map(|id| pack.kind(id).ok_or_else(|| unknown("kind", id))).transpose()?;
    let teams = [("ally:", GroupKind::Team, None), ("foe:", GroupKind::Team, None)];
    let squad = squad.map(|kind| ("ally:", GroupKind::Squad, Some(kind)));
    // A team or a squad is an actor with no body.
    for (side, sort, kind) in teams.into_iter().chain(squad) {
        let (group, first) = (field.new_id(), (side == "ally:").then_some(unit));
        runtime.add_actor(&mut field, group, kind);
        runtime.make_group(group, sort);
        let members = actors.iter().zip(others).filter(|(_, word)| word.starts_with(side));
        for member in first.into_iter().chain(members.map(|(&actor, _)| actor)) {
            runtime.join(member, group);
        }
    }

    let command = pack.command(command).ok_or_else(|| unknown("command", command))?;
    let aim = actors.first().copied();
    let spot = aim.and_then(|actor| field.position(actor)).unwrap_or(Location::new(9.0, 1.0));
    let target = match pack.command_info(command).map(|info| info.target) {
        Some(TargetType::Actor) => Target::Actor(aim.ok_or("name a kind for the order to aim at")?),
        Some(TargetType::Location) => Target::Location(spot),
        Some(TargetType::Direction) => Target::Direction(spot),
        _ => Target::None,
    };
    play(&mut field, &mut runtime, unit, &Order::new(command, target));
    Ok(field)
}

/// Adds the actor that a word such as `foe:raider@9,0` asks for. With no place, it joins a row.
fn place(field: &mut Field, runtime: &mut Runtime, word: &str) -> Result<ActorId, String> {
    let rest = word.trim_start_matches("ally:").trim_start_matches("foe:");
    let (id, at) = match rest.split_once('@') {
        None => (rest, Location::new(9.0, 2.0 * field.next_id as f64 - 1.0)),
        Some((id, at)) => {
            let number = |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite());
            let at = at.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
            let (x, y) = at.ok_or(format!("\"{word}\" needs a place such as {id}@9,0"))?;
            (id, Location::new(x, y))
        }
    };
    if !field.contains(at) {
        return Err(format!("\"{word}\" is off the map"));
    }
    let kind = runtime.pack().kind(id).ok_or_else(|| unknown("kind", id))?;
    let actor = field.spawn(runtime.pack(), kind, at).ok_or_else(|| unknown("kind", id))?;
    runtime.add_actor(field, actor, Some(kind));
    Ok(actor)
}

fn unknown(noun: &str, id: &str) -> String {
    format!("the pack has no {noun} with the id \"{id}\"; name only the pack to list what it has")
}

/// Gives the order, and tells what happens until it is over.
fn play(field: &mut Field, runtime: &mut Runtime, unit: ActorId, order: &Order) {
    let pack = Arc::clone(runtime.pack());
    let given = runtime.give(field, unit, order.clone(), Way::Issue);
    let (mut names, mut is_over) = (BTreeMap::new(), false);

    // A real game runs a tick each time that `1 / pack.ticks_per_second()` seconds have passed.
    while !is_over && runtime.now() < Tick(0) + pack.ticks(LONGEST_SECONDS) {
        // An event may tell of an actor that is gone by then.
        names.extend(runtime.actors().filter_map(|actor| {
            Some((actor, format!("{} {}", pack.kind_id(runtime.kind_of(actor)?), actor.0)))
        }));
        runtime.tick(field);

        let name_of = |actor: ActorId| names.get(&actor).map_or("an actor", String::as_str);
        for event in runtime.drain_events() {
            let what = match event.kind {
                EventKind::Order { change: OrderChange::Exited(_), .. } => continue,
                EventKind::Order { change: OrderChange::Entered(state), .. } => {
                    format!("enters {}", state.name())
                }
                EventKind::Order { order, command, change, .. } => {
                    is_over |= order == given && change.is_last();
                    let step = match change {
                        OrderChange::Ended(outcome) => format!("{outcome:?}"),
                        other => format!("{other:?}"),
                    };
                    format!("{} {}", pack.command_id(command), step.to_lowercase())
                }
                EventKind::Said(words) => format!("says \"{words}\""),
                EventKind::WorkBegun(object) => format!("works on {}", name_of(object)),
                EventKind::Removed => "is gone".to_owned(),
                other => format!("{other:?}"),
            };
            println!("{:>4}  {}: {what}", event.tick, name_of(event.actor));
        }
    }
    if !is_over {
        println!("The order has not ended in {LONGEST_SECONDS} seconds");
    }

    for (&(actor, attribute), value) in &field.attributes {
        let who = names.get(&actor).map_or("an actor", String::as_str);
        println!(
            "{who} ends with {} {}",
            pack.attribute_name(attribute),
            (value * 100.0).round() / 100.0
        );
    }
    if let Some(info) = pack.command_info(order.command) {
        // This is what lights or greys a button.
        let answer = match runtime.availability(field, unit, order) {
            Availability::Available => "yes",
            Availability::MayRefuse { .. } => "perhaps",
            _ => "no",
        };
        println!("Would \"{}\" be obeyed again now: {answer}", info.name);
    }
}
