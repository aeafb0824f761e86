//! Content in its compiled form: names are indices, and types are checked.

use std::sync::Arc;

use smallvec::SmallVec;

use super::index::{ActionIndex, EntryIndex, Idx, NodeIndex};
use super::run::CallPath;
use super::tag_filter::TagFilter;
use super::value::Named;
use super::{
    AttributeIndex, CommandIndex, KindIndex, NodeRef, TagIndex, TaskTypeIndex, Text, Ticks,
    TreeIndex, Value,
};
use crate::model::catalog::Builtin;
use crate::model::{
    Action, AfterFailure, Behavior, CardLayout, Comparison, Completes, Curve, Destination,
    Footprint, Formation, Operator, Policy, Priority, Select, TagList, TargetType, TreeKind,
    Trigger, Type, Way, WhenBlocked, WhenDisplaced, WhenPaid,
};

/// A compiled expression.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Code {
    /// The expression had an error. It has no value, and is false as a condition.
    #[default]
    Broken,
    Const(Value),
    Var(usize),
    /// Text that names an attribute, resolved at compile time.
    AttributeName(AttributeIndex),
    EntryName(EntryIndex),
    Attribute(Box<Code>, AttributeIndex),
    Blackboard(Box<Code>, EntryIndex),
    HasTag(Box<Code>, TagIndex),
    Compare(Box<Code>, Comparison, Box<Code>),
    All(Vec<Code>),
    Any(Vec<Code>),
    Actors(Vec<Code>),
    Find(Box<Query>),
    BestPlace(Box<PlaceQuery>),
    Zone(Arc<str>),
    InZone(Box<Code>, Arc<str>),
    Curve(Box<Code>, Curve),
    Declared(ActionIndex, Vec<Option<Code>>),
    Operator(Operator, Vec<Code>),
}

impl Code {
    pub const ALWAYS: Self = Self::Const(Value::Bool(true));
    pub const NEVER: Self = Self::Const(Value::Bool(false));

    pub fn is_always(&self) -> bool {
        matches!(self, Self::Const(Value::Bool(true)))
    }

    /// Returns whether this depends on the order's target, directly or through `parameters`.
    pub fn reads_target(&self, parameters: &[Variable]) -> bool {
        let mut tainted = SmallVec::<[bool; 16]>::new();
        for parameter in parameters {
            tainted.push(parameter.initial.depends_on_target(&tainted));
        }
        self.depends_on_target(&tainted)
    }

    fn depends_on_target(&self, tainted: &[bool]) -> bool {
        self.any(&|code| match code {
            Self::Var(slot) => tainted.get(*slot) == Some(&true),
            _ => matches!(code, Self::Operator(Operator::Target, _)),
        })
    }

    /// Returns whether this or any part of it passes a test.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let any = |code: &Self| code.any(test);
        test(self)
            || match self {
                Self::Broken | Self::Const(_) | Self::Var(_) | Self::Zone(_) => false,
                Self::AttributeName(_) | Self::EntryName(_) => false,
                Self::Attribute(of, _) | Self::Blackboard(of, _) | Self::HasTag(of, _) => any(of),
                Self::InZone(of, _) | Self::Curve(of, _) => any(of),
                Self::Compare(left, _, right) => any(left) || any(right),
                Self::All(parts) | Self::Any(parts) | Self::Actors(parts) => parts.iter().any(any),
                Self::Operator(_, operands) => operands.iter().any(any),
                Self::Find(query) => {
                    [&query.around, &query.radius, &query.when].into_iter().any(any)
                }
                Self::BestPlace(query) => [&query.among, &query.when, &query.score]
                    .into_iter()
                    .chain(&query.apart)
                    .any(any),
                Self::Declared(_, arguments) => arguments.iter().flatten().any(any),
            }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub around: Code,
    pub radius: Code,
    /// The listed tags, and those that `when` asks for.
    pub filter: TagFilter,
    /// The listed tags alone, since a condition reads the unit's own tags through the snapshot.
    pub own_filter: TagFilter,
    pub when: Code,
    /// `when` may draw random numbers for each candidate, so none can be skipped.
    pub uses_rng: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlaceQuery {
    pub among: Code,
    pub when: Code,
    pub score: Code,
    pub apart: Option<Code>,
}

#[derive(Clone, Debug)]
pub struct SensesDef {
    pub sight: Code,
    pub angle: Code,
    pub near: Code,
    pub hearing: Code,
    pub memory: Code,
    pub notices: Code,
    /// The tags that `notices` asks for.
    pub filter: TagFilter,
    pub asks_only_tags: bool,
    pub when: Code,
}

/// A variable, a parameter, an argument of a stand-in, or a blackboard entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    pub name: Arc<str>,
    pub value_type: Type,
    pub initial: Code,
}

/// A compiled use of an action, or a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Callee,
    /// The arguments are in the order of the catalog's entry.
    pub arguments: Vec<Option<Code>>,
    /// The values passed to the command or tree that the call runs.
    pub passed_values: Named<Code>,
    /// The variable, and its type, that takes each output.
    pub outputs: Named<(usize, Type)>,
    /// The type of the variable or blackboard entry that the action writes, if any.
    pub stored_type: Type,
    pub when: Code,
    pub is_background: bool,
    pub is_lasting: bool,
}

impl Call {
    /// A call that had an error. It also stands for work that no call started.
    pub const BROKEN: Self = Self {
        callee: Callee::Broken,
        arguments: Vec::new(),
        passed_values: Vec::new(),
        outputs: Vec::new(),
        stored_type: Type::Any,
        when: Code::ALWAYS,
        is_background: false,
        is_lasting: false,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The call had an error, and always fails.
    Broken,
    Builtin(Builtin),
    Declared(ActionIndex),
    Tree(TreeIndex, CallPath),
}

#[derive(Clone, Debug, Default)]
pub struct CommandDef {
    pub name: Text,
    pub description: Text,
    pub hotkey: Option<String>,
    pub rules: CommandRules,
    pub cost: Option<CostDef>,
    pub always_queues: bool,
    pub switch: Option<SwitchDef>,
    pub autocast: Option<AutocastDef>,
    pub allows_autocast: bool,
    /// The kind of building that it puts at its target.
    pub places: Option<Code>,
    /// The positions of the needs that hide its button.
    pub hiding_needs: Vec<usize>,
}

impl CommandDef {
    /// Returns the way in which an order is really given.
    pub fn way_for(&self, way: Way) -> Way {
        if self.always_queues && way == Way::Issue { Way::Append } else { way }
    }
}

#[derive(Clone, Debug)]
pub struct CostDef {
    pub from: Code,
    pub pays: Vec<(AttributeIndex, Code)>,
    pub refund: f64,
    pub paid: WhenPaid,
}

#[derive(Clone, Copy, Debug)]
pub struct SwitchDef {
    pub tag: TagIndex,
    pub among: Option<TagIndex>,
}

#[derive(Clone, Debug)]
pub struct AutocastDef {
    pub target: Option<Code>,
    pub when: Code,
    pub is_on: bool,
}

/// The part of a command that affects a running order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandRules {
    pub is_template: bool,
    pub policy: Policy,
    pub target: TargetType,
    pub parameters: Vec<Variable>,
    pub tags: Vec<(TagList, TagIndex)>,
    pub needs: Vec<(Code, Text)>,
    pub watch_requirements: bool,
    pub refusals: Vec<(Code, Text)>,
    pub valid_target: Code,
    pub succeeds_when: Code,
    pub fails_when: Code,
    pub outlives_target: bool,
    pub tree: Option<(TreeKind, Option<TreeIndex>)>,
    pub on_start: Vec<Call>,
    pub on_end: Vec<Call>,
    pub after_failure: AfterFailure,
    pub when_displaced: WhenDisplaced,
    pub when_blocked: WhenBlocked,
    pub clears_queue: bool,
    pub formation: Formation,
}

impl CommandRules {
    /// Returns whether an order that started under `other` can continue under these rules. Needs
    /// are ignored, since an order that watches them evaluates them again in each tick.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        self == other || Self { needs: other.needs.clone(), ..self.clone() } == *other
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TreeDef {
    pub variables: Vec<Variable>,
    pub kept_slots: Vec<usize>,
    pub evaluators: Vec<EvaluatorDef>,
    /// The evaluators only read the world, so a behavior tree that starts can put them off.
    pub can_defer_evaluators: bool,
    pub global_actions: Vec<Call>,
    /// Each node's key, by index.
    pub keys: Vec<Arc<str>>,
    pub nodes: Nodes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EvaluatorDef {
    pub slot: usize,
    pub value: Code,
    /// The value builds on the previous tick's, so it must be updated only once per tick.
    pub is_cumulative: bool,
}

impl TreeDef {
    pub fn node_ref(&self, tree: TreeIndex, node: NodeIndex) -> NodeRef {
        NodeRef { tree, node, name: Arc::clone(&self.keys[node.position()]) }
    }
}

/// A tree's nodes, each before its children.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Nodes {
    /// The tree cannot run, and fails.
    #[default]
    Broken,
    States(Vec<StateDef>),
    Behaviors(Vec<BehaviorDef>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StateDef {
    pub parent: Option<NodeIndex>,
    pub children: Vec<NodeIndex>,
    pub enter_when: Code,
    pub utility: Code,
    pub select: Select,
    pub is_uncancellable: bool,
    /// A link comes last.
    pub actions: Vec<Call>,
    pub completes: Completes,
    pub transitions: Vec<TransitionDef>,
    /// One bit for the rank of each priority among the transitions that wait for no completion.
    pub trigger_ranks: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TransitionDef {
    /// The position among the state's authored transitions, some of which may be left out.
    pub position: usize,
    pub on: Trigger<TagIndex>,
    pub when: Code,
    pub priority: Priority,
    pub delay_seconds: f64,
    pub to: Destination<NodeIndex>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BehaviorDef {
    pub id: u32,
    pub parent: Option<NodeIndex>,
    pub behavior: Behavior<Code, Call, Call>,
    /// The node itself may read a variable, or change the world.
    pub needs_evaluators: bool,
    /// The number of its ancestors, if none of them does anything while it keeps running.
    pub idle_ancestors: Option<u16>,
    pub children: Vec<NodeIndex>,
}

#[derive(Clone, Debug, Default)]
pub struct KindDef {
    pub name: Text,
    pub tags: Vec<TagIndex>,
    pub attributes: Vec<(AttributeIndex, f64)>,
    pub default_command: Option<CommandIndex>,
    pub card: Vec<CommandIndex>,
    pub layout: CardLayout,
    pub submenu_names: Vec<Text>,
    pub smart: Vec<CommandIndex>,
    pub queue_limit: Option<u32>,
    pub receivers: Vec<TreeKind>,
    pub brain: Option<TreeIndex>,
    pub attribute_rules: Vec<(AttributeIndex, Code)>,
    pub tag_rules: Vec<(TagIndex, Code)>,
    /// A tag rule reads more than the actor's own attributes and tags, so the rules run each tick.
    pub has_polled_rules: bool,
    pub abilities: Vec<AbilityDef>,
    pub is_worker: bool,
    /// The radius, and the condition under which it has a body.
    pub body: Option<(f64, Code)>,
    pub senses: Option<Box<SensesDef>>,
    pub blocks: bool,
    pub footprint: Footprint,
    pub is_bodiless: bool,
    pub drifts: Vec<DriftDef>,
    pub stack_limit: Option<u32>,
    pub capacity: Option<u32>,
    pub stores: Vec<TagIndex>,
    pub is_blueprint: bool,
    pub materials: Vec<(TagIndex, u32)>,
    pub becomes: Vec<(KindIndex, u32)>,
}

impl KindDef {
    /// Returns whether it is a unit that is no building.
    pub fn is_walker(&self) -> bool {
        self.default_command.is_some() && (self.body.is_some() || !self.blocks)
    }

    pub fn takes_turns(&self) -> bool {
        self.default_command.is_some() || self.brain.is_some()
    }

    pub fn capacity(&self) -> u32 {
        self.capacity.unwrap_or(u32::MAX)
    }

    pub fn ability(&self, tag: TagIndex) -> Option<&AbilityDef> {
        self.abilities.iter().find(|ability| ability.tag == tag)
    }
}

#[derive(Clone, Debug)]
pub struct AbilityDef {
    pub tag: TagIndex,
    pub cast_seconds: f64,
    pub cost: Vec<(AttributeIndex, f64)>,
    pub cooldown: Option<(TagIndex, Ticks)>,
    pub effects: Vec<Call>,
}

#[derive(Clone, Debug, Default)]
pub struct TaskTypeDef {
    pub name: Text,
    pub weight: f64,
    pub command: Option<CommandIndex>,
    pub objects: Option<TagIndex>,
    pub origin: TaskOrigin,
    pub slots: u32,
    pub is_alert: bool,
    pub materials: Vec<(TagIndex, u32)>,
    pub supplied_by: Option<TaskTypeIndex>,
    pub factors: Named<Code>,
    pub factors_read_object: bool,
    pub aging: f64,
}

impl TaskTypeDef {
    pub fn need(&self) -> Option<&NeedDef> {
        if let TaskOrigin::Need(need) = &self.origin { Some(need) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum TaskOrigin {
    #[default]
    Manual,
    While(Code),
    Need(NeedDef),
    Supply,
    Haul,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NeedDef {
    pub attribute: AttributeIndex,
    pub comparison: Comparison,
    pub threshold: f64,
    pub vital_at: Option<f64>,
}

impl NeedDef {
    pub fn is_past_threshold(&self, level: f64) -> bool {
        self.comparison.holds(level, self.threshold) || self.is_vital(level)
    }

    pub fn is_vital(&self, level: f64) -> bool {
        self.vital_at.is_some_and(|at| self.comparison.holds(level, at))
    }
}

#[derive(Clone, Debug)]
pub struct DriftDef {
    pub attribute: AttributeIndex,
    pub per_tick: f64,
    pub limit: f64,
    pub when: Code,
    pub condition_attributes: Vec<AttributeIndex>,
}

/// A game's own action or condition, with its stand-in.
#[derive(Clone, Debug, Default)]
pub struct DeclaredDef {
    pub declared: Arc<Action>,
    pub seconds: Option<Code>,
    pub effects: Vec<Call>,
    pub result: Code,
    pub outputs: Named<Code>,
}

#[derive(Clone, Debug, Default)]
pub struct TagDef {
    /// The name as first declared. The registry's name is in lower case.
    pub spelling: String,
    /// The tag and its ancestors.
    pub lineage: Vec<TagIndex>,
}

/// The variable, and its type, that takes each output of a call.
pub type Outputs = [(std::sync::Arc<str>, (usize, Type))];
