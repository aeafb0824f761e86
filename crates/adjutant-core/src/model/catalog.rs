//! The built-in actions. Menus, inspectors, node titles, checks and the reference page all
//! come from here.
//!
//! An entry reads `Variant(id, name, node title, form, role) { arguments }`, and its doc comments
//! are the help that designers see. An argument is `required`, `optional` or has a `default`.

mod declare;

pub use declare::{Arg, types};

use super::{ActionId, Assets, Expr};

declare::builtins! {
    /// Waits for a time, and then succeeds.
    Wait("wait", "Wait", "Wait {seconds} s", Lasting, Neither) {
        /// How long to wait, in seconds.
        seconds: Number = default(Expr::number(1.0)),
    }
    /// Walks until the unit is in range of the goal, with no wall between them. Fails if there is
    /// no path.
    MoveTo("move_to", "Move to", "Move to {to}", Lasting, Does) {
        /// The goal: a location, or an actor to track as it moves.
        to: Location = required,
        /// The distance, in tiles, at which the unit has arrived.
        within: Number = default(Expr::number(0.0)),
    }
    /// Keeps the unit near an actor. It never succeeds, and it fails if the actor is gone or cannot
    /// be reached.
    Follow("follow", "Follow", "Follow {actor}", Lasting, Does) {
        /// The actor to follow.
        actor: Actor = default(Expr::Target),
        /// The distance to stay within, in tiles.
        within: Number = default(Expr::number(2.0)),
    }
    /// Runs away until the unit is at a safe distance. Fails if the unit is cornered.
    Flee("flee", "Flee", "Flee from {from}", Lasting, Does) {
        /// The location or actor to run from.
        from: Location = required,
        /// The safe distance, in tiles.
        distance: Number = default(Expr::number(8.0)),
    }
    /// Walks to one random spot in an area, and then succeeds.
    Wander("wander", "Wander", "Wander near {around}", Lasting, Does) {
        /// The center of the area.
        around: Location = default(Expr::Unit),
        /// The radius of the area, in tiles.
        radius: Number = default(Expr::number(3.0)),
    }
    /// Turns the unit to face a direction, a location or an actor.
    Face("face", "Face", "Face {toward}", Instant, Does) {
        /// A direction, a location or an actor.
        toward: Direction = required,
    }
    /// Rushes in a straight line. A wall ends the dash early, and so does a body that does not make way.
    Dash("dash", "Dash", "Dash {distance} tiles toward {toward}", Lasting, Does) {
        /// A direction, a location or an actor.
        toward: Direction = required,
        /// How far to dash, in tiles.
        distance: Number = default(Expr::number(5.0)),
        /// The speed, in tiles per second.
        speed: Number = default(Expr::number(10.0)),
    }
    /// Adds a tag to actors. Tags are counted, so a tag that is added twice must be removed twice.
    AddTag("add_tag", "Add tag", "Add {tag} to {actor}", Instant, Does) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The tag.
        tag: Tag = required,
        /// How long the tag lasts, in seconds. If this is left out, the tag stays until it is
        /// removed.
        seconds: Number = optional,
    }
    /// Removes one count of exactly this tag, and not of the tags under it. A tag that comes from a
    /// tag rule stays.
    RemoveTag("remove_tag", "Remove tag", "Remove {tag} from {actor}", Instant, Does) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The tag.
        tag: Tag = required,
    }
    /// Adds a tag for as long as this action's state or node is active. The action never finishes
    /// by itself.
    HoldTag("hold_tag", "Hold tag", "Hold tag {tag}", Lasting, Does) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The tag.
        tag: Tag = required,
    }
    /// Adds an amount to an attribute. A negative amount subtracts.
    ChangeAttribute("change_attribute", "Change attribute", "{actor} {attribute} + {by}", Instant, Does) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The attribute.
        attribute: Attribute = required,
        /// The amount to add. It is evaluated for each actor, which it can read as Candidate.
        by: Number = required,
        /// The change does not take the attribute below this. A value that is already lower is not
        /// raised to it.
        min: Number = optional,
        /// The change does not take the attribute above this. A value that is already higher is not
        /// lowered to it.
        max: Number = optional,
    }
    /// Gives an attribute a new value.
    SetAttribute("set_attribute", "Set attribute", "Set {actor} {attribute} to {to}", Instant, Does) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The attribute.
        attribute: Attribute = required,
        /// The new value. It is evaluated for each actor, which it can read as Candidate.
        to: Number = required,
    }
    /// Gives a variable a new value.
    SetVariable("set_variable", "Set variable", "Set {variable} to {to}", Instant, Neither) {
        /// The variable.
        variable: Variable = required,
        /// A value of the variable's type.
        to: Any = required,
    }
    /// Stores a value on an actor's blackboard. The value stays after the order ends, and other
    /// trees can read it.
    Remember("remember", "Remember", "Remember {entry} as {as}", Instant, Neither) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The blackboard entry.
        entry: Entry = required,
        /// A value of the entry's type.
        r#as: Any = required,
    }
    /// Sends an event to an actor's state trees, whose transitions can react to it. The unit is the
    /// event's source.
    SendEvent("send_event", "Send event", "Send {event} to {actor}", Instant, Neither) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The event's tag.
        event: Tag = required,
        /// The actor that the event is about. The receiver reads it as Event target.
        target: Actor = default(Expr::Nobody),
        /// A number to send along, such as the damage dealt. The receiver reads it as Event
        /// magnitude.
        magnitude: Number = default(Expr::number(0.0)),
        /// A place to send along. The receiver reads it as Event place.
        at: Location = optional,
    }
    /// Makes an actor say a line of text.
    Say("say", "Say", "Say {text}", Instant, Neither) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Unit),
        /// The text to say.
        text: Text = required,
    }
    /// Casts an ability. Fails if the unit does not have the ability or cannot pay its cost, or if
    /// it is on cooldown.
    UseAbility("use_ability", "Use ability", "Use {ability}", Lasting, Does) {
        /// The ability's tag.
        ability: Tag = required,
        /// What the ability is aimed at.
        target: Target = default(Expr::Target),
    }
    /// Creates a new actor. For example, a director's brain can use it to send waves of enemies.
    Spawn("spawn", "Spawn", "Spawn {kind}", Instant, Neither) -> actor: Actor {
        /// The kind of actor to create.
        kind: Kind = required,
        /// Where the actor appears. If there is no room, it appears as near as possible.
        at: Location = default(Expr::Unit),
        /// The squad or team that the actor joins. If this is left out, it joins the unit's team.
        group: Actor = optional,
        /// How many to create. Items are put in stacks. If this is left out, one is created.
        count: Number = optional,
    }
    /// Takes an actor out of the world, and ends its orders.
    Remove("remove", "Remove", "Remove {actor}", Instant, Does) {
        /// One actor, or a list of actors.
        actor: Actors = default(Expr::Target),
    }
    /// Works on an object, and succeeds when the work is complete. The work of several units adds
    /// up, and progress is kept if they leave.
    Work("work", "Work", "Work on {on} (seconds: {seconds})", Lasting, Does) {
        /// The object to work on.
        on: Actor = default(Expr::Target),
        /// How many seconds the work takes one worker whose rate is 1.
        seconds: Number = default(Expr::number(1.0)),
        /// How fast this unit works. At 2, it needs half the time.
        rate: Number = default(Expr::number(1.0)),
    }
    /// Asks the task board to reserve the nearest suitable stack for a supply task, unless one is
    /// already reserved. The tree then reads that stack as Material. Fails if there is none.
    FindMaterial("find_material", "Find material", "Find the material", Lasting, Does) {
        /// If the unit already carries a load, how far it may walk for another stack, in tiles. The
        /// action fails if the load is full.
        more_within: Number = optional,
    }
    /// Picks up items from a stack, and drops any items of another kind that the unit carries. A
    /// worker on a task also fills up its load from other stacks within reach. Fails if the stack
    /// is out of reach.
    PickUp("pick_up", "Pick up", "Pick up {item}", Instant, Does) {
        /// The stack to take items from.
        item: Actor = default(Expr::Material),
        /// How many items to take. If this is left out, the unit takes what its task reserved, or
        /// else as many as it can carry.
        count: Number = optional,
        /// How far the unit can reach, in tiles.
        within: Number = default(Expr::number(2.0)),
    }
    /// Puts down everything that the unit carries. Fails if the store or site is out of reach, or
    /// has no room.
    PutDown("drop", "Drop", "Drop the load", Instant, Does) {
        /// The store or site that takes the items, such as Destination. If this is left out, they
        /// go on the ground.
        into: Actor = optional,
        /// How far the unit can reach, in tiles.
        within: Number = default(Expr::number(2.0)),
    }
    /// Consumes items. If there are too few, it fails and consumes none.
    UseUp("use_up", "Use up", "Use up the items of {from}", Instant, Does) {
        /// A stack, or an actor that holds items.
        from: Actor = default(Expr::Target),
        /// If this is set, only items with this tag are consumed.
        tag: Tag = optional,
        /// How many items to consume. If this is left out, all are consumed.
        count: Number = optional,
    }
    /// Replaces an object, and the materials in it, with the actors that its kind lists under
    /// `becomes`: a blueprint turns into a building, for example. It fails and changes nothing if
    /// the object lacks the materials that its kind lists, or if there is no room for the result.
    /// If the object stands for a wall tile, that tile becomes open ground. If the result blocks
    /// its tile, the unit first steps aside and waits for others to leave the tile.
    Transform("transform", "Transform", "Transform {object}", Lasting, Does) {
        /// The object to replace, such as a blueprint or a rock.
        object: Actor = default(Expr::Target),
    }
    /// Posts a task on the task board, unless the same task is already there.
    PostTask("post_task", "Post task", "Post {task} on {object}", Instant, Neither) {
        /// One actor, or a list of actors.
        object: Actors = default(Expr::Target),
        /// The task type.
        task: TaskType = required,
        /// Whether to raise an alert on the object too.
        alert: Bool = default(Expr::Never),
    }
    /// Runs another command as a part of this order. That command's own checks and end conditions
    /// apply.
    RunCommand("run_command", "Run command", "Run {command} on {target}", Lasting, Does) {
        /// The command.
        command: Command = required,
        /// The target for that command.
        target: Target = default(Expr::Target),
    }
    /// Gives an order that replaces what the unit is doing.
    IssueOrder("issue_order", "Issue order", "Issue {command} to {unit}", Instant, Decides) {
        /// A unit, a squad, a team, or a list of them.
        unit: Actors = default(Expr::Unit),
        /// The command.
        command: Command = required,
        /// The order's target.
        target: Target = default(Expr::Nobody),
        /// Whether only the most suitable of the units gets the order.
        only_best: Bool = default(Expr::Never),
    }
    /// Gives an order that waits at the end of the queue.
    AppendOrder("append_order", "Append order", "Append {command} for {unit}", Instant, Decides) {
        /// A unit, a squad, a team, or a list of them.
        unit: Actors = default(Expr::Unit),
        /// The command.
        command: Command = required,
        /// The order's target.
        target: Target = default(Expr::Nobody),
        /// Whether only the most suitable of the units gets the order.
        only_best: Bool = default(Expr::Never),
    }
    /// Gives an order that starts at once and displaces the current order, even an uncancellable
    /// one.
    InsertOrder("insert_order", "Insert order in front", "Insert {command} for {unit}", Instant, Decides) {
        /// A unit, a squad, a team, or a list of them.
        unit: Actors = default(Expr::Unit),
        /// The command.
        command: Command = required,
        /// The order's target.
        target: Target = default(Expr::Nobody),
        /// Whether only the most suitable of the units gets the order.
        only_best: Bool = default(Expr::Never),
    }
    /// Cancels a unit's current order, unless it is uncancellable. The unit goes on with its queue.
    CancelOrder("cancel_order", "Cancel order", "Cancel the order of {unit}", Instant, Decides) {
        /// A unit, a squad, a team, or a list of them.
        unit: Actors = default(Expr::Unit),
    }
    /// Makes a noise, which actors with senses hear in the next tick. It goes around opaque walls,
    /// and not through them.
    MakeNoise("make_noise", "Make a noise", "Make a noise of {loudness}", Instant, Does) {
        /// How many tiles it carries, for a listener whose hearing is 1.
        loudness: Number = default(Expr::number(8.0)),
        /// Where it is made, such as where a thrown stone lands. If this is left out, it is made
        /// where the unit is.
        at: Location = optional,
    }
    /// Turns the unit the shorter way round, and succeeds when it faces the goal.
    Turn("turn", "Turn", "Turn toward {toward}", Lasting, Does) {
        /// A direction, a location, or an actor to track as it moves.
        toward: Direction = required,
        /// How fast it turns. The action fails if this is not above 0.
        degrees_per_second: Number = default(Expr::number(180.0)),
    }
    /// Waits until a condition holds, and then succeeds.
    WaitUntil("wait_until", "Wait until", "Wait until {that}", Lasting, Neither) {
        /// The condition, which is evaluated in each tick.
        that: Bool = required,
    }
    /// Walks a route of the map from its first point, and succeeds at its last. A unit that was
    /// interrupted goes on at the point that it was heading for. Fails if there is no such route,
    /// or no path to a point.
    WalkRoute("walk_route", "Walk a route", "Walk along {route}", Lasting, Does) {
        /// The route's name. If this is left out, the unit walks its own route.
        route: Route = optional,
        /// Whether it goes on from the last point to the first, and so never succeeds.
        r#loop: Bool = default(Expr::Never),
        /// Whether it turns round at each end, and so never succeeds.
        back_and_forth: Bool = default(Expr::Never),
        /// How long it waits at each point, in seconds.
        pause: Number = default(Expr::number(0.0)),
    }
    /// Makes a unit, as a barracks does, and shows its progress on the card. The unit appears on free
    /// ground beside this one, on the side of the rally point, and gets the smart order for that
    /// point. Until there is room, and `when` holds, it waits. Once the unit is out, the order's cost
    /// is not refunded.
    Produce("produce", "Produce", "Produce {kind}", Lasting, Does) -> actor: Actor {
        /// The kind of unit.
        kind: Kind = required,
        /// How long it takes, in seconds.
        seconds: Number = default(Expr::number(5.0)),
        /// A condition for the unit to come out, such as that the population is below its cap.
        when: Bool = default(Expr::Always),
        /// What the card says while `when` does not hold.
        otherwise: Text = default(Expr::Text("The population is capped".to_owned())),
    }
    /// Sets the rally point, to which `produce` sends new units.
    SetRally("set_rally", "Set the rally point", "Rally new units at {to}", Instant, Does) {
        /// A location or an actor. Nobody clears it.
        to: Target = default(Expr::Target),
    }
    /// Issues to each unit the first command of its `smart` list that suits the target and passes its
    /// checks.
    SmartOrder("smart_order", "Smart order", "Send {unit} to {target}", Instant, Decides) {
        /// A unit, a squad, a team, or a list of them.
        unit: Actors = default(Expr::Unit),
        /// A location or an actor.
        target: Target = required,
    }
}

impl Builtin {
    /// Returns whether the arguments after the first are evaluated once per actor, as `Candidate`.
    pub fn is_per_actor(self) -> bool {
        matches!(self, Self::ChangeAttribute | Self::SetAttribute)
    }

    /// Returns the built-in action that an id means in a project with these `declared` actions.
    ///
    /// A declared action wins unless its id is reserved, since the project may have had the id first.
    pub fn find(declared: &Assets<ActionId, Action>, id: &str) -> Option<Self> {
        let later = || Self::ALL.iter().copied().find(|builtin| builtin.id() == id);
        Self::reserved(id).or_else(|| later().filter(|_| !declared.contains_key(id)))
    }

    /// Returns the action if it is one of the first release's, whose ids no project can declare.
    /// They are the entries up to `CancelOrder`, so add new ones at the end.
    pub fn reserved(id: &str) -> Option<Self> {
        Self::ALL[..=Self::CancelOrder as usize].iter().copied().find(|builtin| builtin.id() == id)
    }

    /// Returns whether it gives or runs a command, and so can pass arguments to that command.
    pub fn takes_command(self) -> bool {
        self.action().arguments.contains_key("command")
    }
}

#[cfg(test)]
mod tests {
    use super::Builtin;

    #[test]
    fn no_later_action_reserves_its_id() {
        let reserved = Builtin::ALL.iter().filter_map(|builtin| Builtin::reserved(builtin.id()));
        assert_eq!(reserved.count(), 31, "add new actions at the end of the list");
    }
}
