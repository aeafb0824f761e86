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
    /// Whether its arguments after the first are worked out anew for each actor, as the candidate.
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

    /// Whether it gives or runs a command, and so can pass arguments to that command.
    pub fn takes_command(self) -> bool {
        self.action().arguments.contains_key("command")
    }

    /// The runtime reads arguments by position, in the order given here.
    fn declare(self) -> Entry {
        use Role::{Decides, Does, Neither};
        let number = Expr::number;
        match self {
            Self::Wait => lasting("Wait", "Wait {seconds} s", Neither)
                .help("Succeeds when the time is up.")
                .default("seconds", Type::Number, number(1.0), "How long."),
            Self::MoveTo => lasting("Move to", "Move to {to}", Does)
                .help("Walks until it is near enough with no wall between. Fails if there is no way.")
                .needs("to", Type::Location, "A place, or an actor, which is tracked as it moves.")
                .default("within", Type::Number, number(0.0), "How near is near enough."),
            Self::Follow => lasting("Follow", "Follow {actor}", Does)
                .help("Keeps near an actor. Never succeeds; fails if the actor is gone or out of reach.")
                .default("actor", Type::Actor, Expr::Target, "Whom to follow.")
                .default("within", Type::Number, number(2.0), "How near to keep."),
            Self::Flee => lasting("Flee", "Flee from {from}", Does)
                .help("Runs until it is far enough away. Fails if it is cornered.")
                .needs("from", Type::Location, "A place or an actor.")
                .default("distance", Type::Number, number(8.0), "How far is far enough."),
            Self::Wander => lasting("Wander", "Wander near {around}", Does)
                .help("Walks to one random spot.")
                .default("around", Type::Location, Expr::Unit, "The middle of the area.")
                .default("radius", Type::Number, number(3.0), "The size of the area."),
            Self::Face => instant("Face", "Face {toward}", Does)
                .help("Turns the unit.")
                .needs("toward", Type::Direction, "A direction, a place or an actor."),
            Self::Dash => lasting("Dash", "Dash {distance} toward {toward}", Does)
                .help("Rushes in a straight line. A wall ends the dash early.")
                .needs("toward", Type::Direction, "A direction, a place or an actor.")
                .default("distance", Type::Number, number(5.0), "How far.")
                .default("speed", Type::Number, number(10.0), "In tiles a second."),
            Self::AddTag => instant("Add tag", "Give {actor} {tag}", Does)
                .help("Grants a tag. Grants are counted: two grants need two removals.")
                .on_actors()
                .needs("tag", Type::Tag, "The tag.")
                .optional("seconds", Type::Number, "How long. Left out, it stays until removed."),
            Self::RemoveTag => instant("Remove tag", "Take {tag} from {actor}", Does)
                .help("Takes back one grant of exactly this tag. A tag rule's grant stays.")
                .on_actors()
                .needs("tag", Type::Tag, "The tag."),
            Self::HoldTag => lasting("Hold tag", "Hold {tag}", Does)
                .help("Grants a tag for as long as its state or node is active. Never finishes.")
                .on_actors()
                .needs("tag", Type::Tag, "The tag."),
            Self::ChangeAttribute => instant("Change attribute", "{actor} {attribute} + {by}", Does)
                .help("Adds to an attribute.")
                .on_actors()
                .needs("attribute", Type::Attribute, "The attribute.")
                .needs("by", Type::Number, "How much. It can read each actor as Candidate.")
                .optional("min", Type::Number, "The change stops at this floor.")
                .optional("max", Type::Number, "The change stops at this ceiling."),
            Self::SetAttribute => instant("Set attribute", "Set {actor} {attribute} to {to}", Does)
                .help("Gives an attribute a new value.")
                .on_actors()
                .needs("attribute", Type::Attribute, "The attribute.")
                .needs("to", Type::Number, "The value. It can read each actor as Candidate."),
            Self::SetVariable => instant("Set variable", "Set {variable} to {to}", Neither)
                .help("Gives a variable a new value.")
                .needs("variable", Type::Variable, "The variable.")
                .needs("to", Type::Any, "A value of the variable's type."),
            Self::Remember => instant("Remember", "Remember {entry} as {as}", Neither)
                .help("Writes to a blackboard, which outlives orders and which other trees can read.")
                .on_actors()
                .needs("entry", Type::Entry, "The blackboard entry.")
                .needs("as", Type::Any, "A value of the entry's type."),
            Self::SendEvent => instant("Send event", "Send {event} to {actor}", Neither)
                .help("Tells an actor's state trees that something happened. The unit is the source.")
                .on_actors()
                .needs("event", Type::Tag, "The event's tag.")
                .default("target", Type::Actor, Expr::Nobody, "The actor that it is about.")
                .default("magnitude", Type::Number, number(0.0), "How much."),
            Self::Say => instant("Say", "Say {text}", Neither)
                .help("Has an actor speak.")
                .on_actors()
                .needs("text", Type::Text, "The words."),
            Self::UseAbility => lasting("Use ability", "Use {ability}", Does)
                .help("Casts an ability. Fails if the unit lacks it, cannot pay, or is cooling down.")
                .needs("ability", Type::Tag, "The ability's tag.")
                .default("target", Type::Target, Expr::Target, "What to aim at."),
            Self::Spawn => instant("Spawn", "Spawn {kind}", Neither)
                .help("Brings a new actor into the world. Directors use it to send waves.")
                .needs("kind", Type::Kind, "What to spawn.")
                .default("at", Type::Location, Expr::Unit, "Where, or as near as there is room.")
                .optional("group", Type::Actor, "A squad or team to join. Left out, the unit's team.")
                .optional("count", Type::Number, "How many, in stacks if they are items. Left out, one.")
                .output("actor", Type::Actor),
            Self::Remove => instant("Remove", "Remove {actor}", Does)
                .help("Takes an actor out of the world, and ends its orders.")
                .default("actor", Type::Actors, Expr::Target, "One actor or a list."),
            Self::Work => lasting("Work", "Work on {on} for {seconds} s", Does)
                .help("Adds to the work done on an object. Workers add up, and what is done is kept if they leave.")
                .default("on", Type::Actor, Expr::Target, "The object.")
                .default("seconds", Type::Number, number(1.0), "How long it takes one worker at a rate of 1.")
                .default("rate", Type::Number, number(1.0), "How fast this unit works."),
            Self::FindMaterial => lasting("Find material", "Find the material", Does)
                .help("Has the board reserve the nearest Material for a supply task, unless the claim came with one. Fails if there is none.")
                .optional("more_within", Type::Number, "With a load in hand: how far to walk for a further stack. It fails if the load is full."),
            Self::PickUp => instant("Pick up", "Pick up {item}", Does)
                .help("Takes items from a stack, and sets down any of another kind. A claim's load is filled up from other stacks within reach. Fails if it is out of reach.")
                .default("item", Type::Actor, Expr::Material, "The stack.")
                .optional("count", Type::Number, "How many. Left out, what the claim reserved, or else all that the unit can carry.")
                .default("within", Type::Number, number(2.0), "How far the unit can reach."),
            Self::PutDown => instant("Drop", "Drop the load", Does)
                .help("Sets down all that the unit carries. Fails if the holder is out of reach, or has no room.")
                .optional("into", Type::Actor, "A store or a site, such as Destination. Left out, the ground.")
                .default("within", Type::Number, number(2.0), "How far the unit can reach."),
            Self::UseUp => instant("Use up", "Use up the items of {from}", Does)
                .help("Consumes items. Fails, and consumes none, if there are too few.")
                .default("from", Type::Actor, Expr::Target, "A stack, or an actor that holds some.")
                .optional("tag", Type::Tag, "Only items with this tag.")
                .optional("count", Type::Number, "How many. Left out, all."),
            Self::Transform => lasting("Transform", "Transform {object}", Does)
                .help("Replaces an object and the materials in it with what its kind becomes. It fails, and changes nothing, without the materials that the kind lists or without room for it all. It digs a wall out. Before a new one rises, the unit steps clear and waits for others to.")
                .default("object", Type::Actor, Expr::Target, "A blueprint, a rock or the like."),
            Self::PostTask => instant("Post task", "Post {task} on {object}", Neither)
                .help("Puts a task on the board, unless it is there.")
                .default("object", Type::Actors, Expr::Target, "One actor or a list.")
                .needs("task", Type::TaskType, "The task type.")
                .default("alert", Type::Bool, Expr::Never, "Raise an alert on the object too."),
            Self::RunCommand => lasting("Run command", "Run {command} on {target}", Does)
                .help("Does another command inside this order, with its checks and end conditions.")
                .needs("command", Type::Command, "The command.")
                .default("target", Type::Target, Expr::Target, "Its own target."),
            Self::IssueOrder => order("Issue order", "Issue {command} to {unit}")
                .help("Gives an order that replaces what the unit is doing."),
            Self::AppendOrder => order("Append order", "Append {command} for {unit}")
                .help("Gives an order that waits at the end of the queue."),
            Self::InsertOrder => order("Insert order in front", "Insert {command} for {unit}")
                .help("Gives an order that displaces the current one, whatever its policy."),
            Self::CancelOrder => instant("Cancel order", "Cancel the order of {unit}", Decides)
                .help("Cancels the current order, unless it is uncancellable. The queue goes on.")
                .default("unit", Type::Actors, Expr::Unit, "A unit, a squad, a team or a list."),
        }
    }
}

/// A catalog entry under construction.
struct Entry(Action);

fn instant(name: &str, summary: &str, role: Role) -> Entry {
    Entry(Action { name: name.to_owned(), summary: summary.to_owned(), role, ..Action::default() })
}

fn lasting(name: &str, summary: &str, role: Role) -> Entry {
    Entry(Action { form: Form::Lasting, ..instant(name, summary, role).0 })
}

fn order(name: &str, summary: &str) -> Entry {
    instant(name, summary, Role::Decides)
        .default("unit", Type::Actors, Expr::Unit, "A unit, a squad, a team or a list.")
        .needs("command", Type::Command, "The command.")
        .default("target", Type::Target, Expr::Nobody, "The order's target.")
        .default("only_best", Type::Bool, Expr::Never, "Give it to the most suitable unit alone.")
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
        self.default("actor", Type::Actors, Expr::Unit, "One actor or a list.")
    }

    fn output(mut self, name: &str, gives: Type) -> Self {
        self.0.outputs.insert(name.to_owned(), gives.blank());
        self
    }
}
