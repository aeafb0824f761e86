//! The built-in actions. Menus, inspectors, node titles, checks and the reference page all
//! come from here.

use std::sync::LazyLock;

use super::{Action, Argument, Expr, Form, Role, Type};

macro_rules! builtins {
    ($($variant:ident = $id:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin { $($variant,)+ }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)+ }
            }
        }
    };
}

builtins! {
    Wait = "wait",
    MoveTo = "move_to",
    Follow = "follow",
    Flee = "flee",
    Wander = "wander",
    Face = "face",
    Dash = "dash",
    AddTag = "add_tag",
    RemoveTag = "remove_tag",
    HoldTag = "hold_tag",
    ChangeAttribute = "change_attribute",
    SetAttribute = "set_attribute",
    SetVariable = "set_variable",
    Remember = "remember",
    SendEvent = "send_event",
    Say = "say",
    UseAbility = "use_ability",
    Spawn = "spawn",
    Remove = "remove",
    Work = "work",
    FindMaterial = "find_material",
    PickUp = "pick_up",
    PutDown = "drop",
    UseUp = "use_up",
    Transform = "transform",
    PostTask = "post_task",
    RunCommand = "run_command",
    IssueOrder = "issue_order",
    AppendOrder = "append_order",
    InsertOrder = "insert_order",
    CancelOrder = "cancel_order",
}

impl Builtin {
    /// Returns whether the arguments after the first are evaluated once per actor, as `Candidate`.
    pub fn is_per_actor(self) -> bool {
        matches!(self, Self::ChangeAttribute | Self::SetAttribute)
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.id() == id)
    }

    pub fn action(self) -> &'static Action {
        static ACTIONS: LazyLock<Vec<Action>> =
            LazyLock::new(|| Builtin::ALL.iter().map(|builtin| builtin.declare().0).collect());
        &ACTIONS[self as usize]
    }

    /// Returns whether it gives or runs a command, and so can pass arguments to that command.
    pub fn takes_command(self) -> bool {
        self.action().arguments.contains_key("command")
    }

    /// The runtime reads arguments by position, in the order given here.
    #[rustfmt::skip]
    fn declare(self) -> Entry {
        use Role::{Decides, Does, Neither};
        let number = Expr::number;
        match self {
            Self::Wait => lasting("Wait", "Wait {seconds} s", Neither)
                .help("Waits for a time, and then succeeds.")
                .default("seconds", Type::Number, number(1.0), "How long to wait, in seconds."),
            Self::MoveTo => lasting("Move to", "Move to {to}", Does)
                .help("Walks until the unit is in range of the goal, with no wall between them. \
                    Fails if there is no path.")
                .needs("to", Type::Location,
                    "The goal: a location, or an actor to track as it moves.")
                .default("within", Type::Number, number(0.0),
                    "The distance, in tiles, at which the unit has arrived."),
            Self::Follow => lasting("Follow", "Follow {actor}", Does)
                .help("Keeps the unit near an actor. It never succeeds, and it fails if the actor \
                    is gone or cannot be reached.")
                .default("actor", Type::Actor, Expr::Target, "The actor to follow.")
                .default("within", Type::Number, number(2.0),
                    "The distance to stay within, in tiles."),
            Self::Flee => lasting("Flee", "Flee from {from}", Does)
                .help("Runs away until the unit is at a safe distance. Fails if the unit is \
                    cornered.")
                .needs("from", Type::Location, "The location or actor to run from.")
                .default("distance", Type::Number, number(8.0), "The safe distance, in tiles."),
            Self::Wander => lasting("Wander", "Wander near {around}", Does)
                .help("Walks to one random spot in an area, and then succeeds.")
                .default("around", Type::Location, Expr::Unit, "The center of the area.")
                .default("radius", Type::Number, number(3.0), "The radius of the area, in tiles."),
            Self::Face => instant("Face", "Face {toward}", Does)
                .help("Turns the unit to face a direction, a location or an actor.")
                .needs("toward", Type::Direction, "A direction, a location or an actor."),
            Self::Dash => lasting("Dash", "Dash {distance} tiles toward {toward}", Does)
                .help("Rushes in a straight line. A wall ends the dash early.")
                .needs("toward", Type::Direction, "A direction, a location or an actor.")
                .default("distance", Type::Number, number(5.0), "How far to dash, in tiles.")
                .default("speed", Type::Number, number(10.0), "The speed, in tiles per second."),
            Self::AddTag => instant("Add tag", "Add {tag} to {actor}", Does)
                .help("Adds a tag to actors. Tags are counted, so a tag that is added twice must \
                    be removed twice.")
                .on_actors()
                .needs("tag", Type::Tag, "The tag.")
                .optional("seconds", Type::Number,
                    "How long the tag lasts, in seconds. If this is left out, the tag stays until \
                    it is removed."),
            Self::RemoveTag => instant("Remove tag", "Remove {tag} from {actor}", Does)
                .help("Removes one count of exactly this tag, and not of the tags under it. A tag \
                    that comes from a tag rule stays.")
                .on_actors()
                .needs("tag", Type::Tag, "The tag."),
            Self::HoldTag => lasting("Hold tag", "Hold tag {tag}", Does)
                .help("Adds a tag for as long as this action's state or node is active. The action \
                    never finishes by itself.")
                .on_actors()
                .needs("tag", Type::Tag, "The tag."),
            Self::ChangeAttribute => instant("Change attribute", "{actor} {attribute} + {by}", Does)
                .help("Adds an amount to an attribute. A negative amount subtracts.")
                .on_actors()
                .needs("attribute", Type::Attribute, "The attribute.")
                .needs("by", Type::Number,
                    "The amount to add. It is evaluated for each actor, which it can read as \
                    Candidate.")
                .optional("min", Type::Number,
                    "The change does not take the attribute below this. A value that is already \
                    lower is not raised to it.")
                .optional("max", Type::Number,
                    "The change does not take the attribute above this. A value that is already \
                    higher is not lowered to it."),
            Self::SetAttribute => instant("Set attribute", "Set {actor} {attribute} to {to}", Does)
                .help("Gives an attribute a new value.")
                .on_actors()
                .needs("attribute", Type::Attribute, "The attribute.")
                .needs("to", Type::Number,
                    "The new value. It is evaluated for each actor, which it can read as \
                    Candidate."),
            Self::SetVariable => instant("Set variable", "Set {variable} to {to}", Neither)
                .help("Gives a variable a new value.")
                .needs("variable", Type::Variable, "The variable.")
                .needs("to", Type::Any, "A value of the variable's type."),
            Self::Remember => instant("Remember", "Remember {entry} as {as}", Neither)
                .help("Stores a value on an actor's blackboard. The value stays after the order \
                    ends, and other trees can read it.")
                .on_actors()
                .needs("entry", Type::Entry, "The blackboard entry.")
                .needs("as", Type::Any, "A value of the entry's type."),
            Self::SendEvent => instant("Send event", "Send {event} to {actor}", Neither)
                .help("Sends an event to an actor's state trees, whose transitions can react to \
                    it. The unit is the event's source.")
                .on_actors()
                .needs("event", Type::Tag, "The event's tag.")
                .default("target", Type::Actor, Expr::Nobody,
                    "The actor that the event is about. The receiver reads it as Event target.")
                .default("magnitude", Type::Number, number(0.0),
                    "A number to send along, such as the damage dealt. The receiver reads it as \
                    Event magnitude."),
            Self::Say => instant("Say", "Say {text}", Neither)
                .help("Makes an actor say a line of text.")
                .on_actors()
                .needs("text", Type::Text, "The text to say."),
            Self::UseAbility => lasting("Use ability", "Use {ability}", Does)
                .help("Casts an ability. Fails if the unit does not have the ability or cannot pay \
                    its cost, or if it is on cooldown.")
                .needs("ability", Type::Tag, "The ability's tag.")
                .default("target", Type::Target, Expr::Target, "What the ability is aimed at."),
            Self::Spawn => instant("Spawn", "Spawn {kind}", Neither)
                .help("Creates a new actor. For example, a director's brain can use it to send \
                    waves of enemies.")
                .needs("kind", Type::Kind, "The kind of actor to create.")
                .default("at", Type::Location, Expr::Unit,
                    "Where the actor appears. If there is no room, it appears as near as possible.")
                .optional("group", Type::Actor,
                    "The squad or team that the actor joins. If this is left out, it joins the \
                    unit's team.")
                .optional("count", Type::Number,
                    "How many to create. Items are put in stacks. If this is left out, one is \
                    created.")
                .output("actor", Type::Actor),
            Self::Remove => instant("Remove", "Remove {actor}", Does)
                .help("Takes an actor out of the world, and ends its orders.")
                .default("actor", Type::Actors, Expr::Target, "One actor, or a list of actors."),
            Self::Work => lasting("Work", "Work on {on} (seconds: {seconds})", Does)
                .help("Works on an object, and succeeds when the work is complete. The work of \
                    several units adds up, and progress is kept if they leave.")
                .default("on", Type::Actor, Expr::Target, "The object to work on.")
                .default("seconds", Type::Number, number(1.0),
                    "How many seconds the work takes one worker whose rate is 1.")
                .default("rate", Type::Number, number(1.0),
                    "How fast this unit works. At 2, it needs half the time."),
            Self::FindMaterial => lasting("Find material", "Find the material", Does)
                .help("Asks the task board to reserve the nearest suitable stack for a supply \
                    task, unless one is already reserved. The tree then reads that stack as \
                    Material. Fails if there is none.")
                .optional("more_within", Type::Number,
                    "If the unit already carries a load, how far it may walk for another stack, in \
                    tiles. The action fails if the load is full."),
            Self::PickUp => instant("Pick up", "Pick up {item}", Does)
                .help("Picks up items from a stack, and drops any items of another kind that the \
                    unit carries. A worker on a task also fills up its load from other stacks \
                    within reach. Fails if the stack is out of reach.")
                .default("item", Type::Actor, Expr::Material, "The stack to take items from.")
                .optional("count", Type::Number,
                    "How many items to take. If this is left out, the unit takes what its task \
                    reserved, or else as many as it can carry.")
                .default("within", Type::Number, number(2.0),
                    "How far the unit can reach, in tiles."),
            Self::PutDown => instant("Drop", "Drop the load", Does)
                .help("Puts down everything that the unit carries. Fails if the store or site is \
                    out of reach, or has no room.")
                .optional("into", Type::Actor,
                    "The store or site that takes the items, such as Destination. If this is left \
                    out, they go on the ground.")
                .default("within", Type::Number, number(2.0),
                    "How far the unit can reach, in tiles."),
            Self::UseUp => instant("Use up", "Use up the items of {from}", Does)
                .help("Consumes items. If there are too few, it fails and consumes none.")
                .default("from", Type::Actor, Expr::Target,
                    "A stack, or an actor that holds items.")
                .optional("tag", Type::Tag,
                    "If this is set, only items with this tag are consumed.")
                .optional("count", Type::Number,
                    "How many items to consume. If this is left out, all are consumed."),
            Self::Transform => lasting("Transform", "Transform {object}", Does)
                .help("Replaces an object, and the materials in it, with what its actor kind \
                    becomes: a blueprint turns into a building, for example. It fails and changes \
                    nothing if the object lacks the materials that its kind lists, or if there is \
                    no room for the result. If the object is a wall, the wall is dug out. If the \
                    result is a wall, the unit first steps aside and waits for others to leave the \
                    tile.")
                .default("object", Type::Actor, Expr::Target,
                    "The object to replace, such as a blueprint or a rock."),
            Self::PostTask => instant("Post task", "Post {task} on {object}", Neither)
                .help("Posts a task on the task board, unless the same task is already there.")
                .default("object", Type::Actors, Expr::Target, "One actor, or a list of actors.")
                .needs("task", Type::TaskType, "The task type.")
                .default("alert", Type::Bool, Expr::Never,
                    "Whether to raise an alert on the object too."),
            Self::RunCommand => lasting("Run command", "Run {command} on {target}", Does)
                .help("Runs another command as a part of this order. That command's own checks and \
                    end conditions apply.")
                .needs("command", Type::Command, "The command.")
                .default("target", Type::Target, Expr::Target, "The target for that command."),
            Self::IssueOrder => order("Issue order", "Issue {command} to {unit}")
                .help("Gives an order that replaces what the unit is doing."),
            Self::AppendOrder => order("Append order", "Append {command} for {unit}")
                .help("Gives an order that waits at the end of the queue."),
            Self::InsertOrder => order("Insert order in front", "Insert {command} for {unit}")
                .help("Gives an order that starts at once and displaces the current order, even an \
                    uncancellable one."),
            Self::CancelOrder => instant("Cancel order", "Cancel the order of {unit}", Decides)
                .help("Cancels a unit's current order, unless it is uncancellable. The unit goes \
                    on with its queue.")
                .default("unit", Type::Actors, Expr::Unit,
                    "A unit, a squad, a team, or a list of them."),
        }
    }
}

struct Entry(Action);

fn instant(name: &str, summary: &str, role: Role) -> Entry {
    Entry(Action { name: name.to_owned(), summary: summary.to_owned(), role, ..Action::default() })
}

fn lasting(name: &str, summary: &str, role: Role) -> Entry {
    Entry(Action { form: Form::Lasting, ..instant(name, summary, role).0 })
}

fn order(name: &str, summary: &str) -> Entry {
    instant(name, summary, Role::Decides)
        .default("unit", Type::Actors, Expr::Unit, "A unit, a squad, a team, or a list of them.")
        .needs("command", Type::Command, "The command.")
        .default("target", Type::Target, Expr::Nobody, "The order's target.")
        .default(
            "only_best",
            Type::Bool,
            Expr::Never,
            "Whether only the most suitable of the units gets the order.",
        )
}

impl Entry {
    fn help(mut self, help: &str) -> Self {
        self.0.help = help.to_owned();
        self
    }

    fn argument(mut self, name: &str, argument: Argument, help: &str) -> Self {
        self.0.arguments.insert(name.to_owned(), Argument { help: help.to_owned(), ..argument });
        self
    }

    fn needs(self, name: &str, takes: Type, help: &str) -> Self {
        self.argument(name, Argument { takes, ..Argument::default() }, help)
    }

    fn optional(self, name: &str, takes: Type, help: &str) -> Self {
        self.argument(name, Argument { takes, optional: true, ..Argument::default() }, help)
    }

    fn default(self, name: &str, takes: Type, value: Expr, help: &str) -> Self {
        self.argument(name, Argument { takes, default: Some(value), ..Argument::default() }, help)
    }

    fn on_actors(self) -> Self {
        self.default("actor", Type::Actors, Expr::Unit, "One actor, or a list of actors.")
    }

    fn output(mut self, name: &str, gives: Type) -> Self {
        self.0.outputs.insert(name.to_owned(), gives.blank());
        self
    }
}
