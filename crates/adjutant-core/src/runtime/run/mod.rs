//! Commands, trees and actions in progress.
//!
//! Each is started once, ticked, and stopped exactly once by whatever started it.

mod action;
mod arguments;
mod attributes;
mod behavior;
mod builtin;
mod command;
mod cooldown;
mod event_cursor;
mod items;
mod labor;
mod node_states;
mod orders;
mod preemption;
mod production;
mod route;
pub mod save_format;
mod select;
mod stand_in;
mod states;
mod timer;
mod tree;
mod turning;

pub use command::{CommandRun, Ending};
pub use cooldown::{CallPath, Cooldown};
pub use production::ProductionRun;
pub use timer::Remainder;
pub use tree::TreeRun;

use event_cursor::EventCursor;
use preemption::Preemption;
use timer::Clock;
use tree::TreeView;

use super::admission::OrderCheck;
use super::decision::{DecisionResult, Failure, NodeField, Site};
use super::eval::{Eval, Frame};
use super::index::NodeIndex;
use super::journal::Doer;
use super::payment::Prepayment;
use super::program::Code;
use super::world::World;
use super::{
    ActorId, CommandIndex, EventKind, Host, NodeRef, Order, OrderChange, OrderId, Pack, Runner,
    TreeIndex,
};
use crate::model::limits;

/// The limit on nested nodes, links and commands at run time. It allows the deepest tree at the end
/// of the longest chain of links, and fits a thread's stack even in a debug build.
const MAX_NESTING: usize = limits::DEPTH + limits::LINKS * (NODE_DEPTH + CALL_DEPTH);

/// The cost of a behavior node toward [`MAX_NESTING`].
const NODE_DEPTH: usize = 1;

/// The cost of an action. It may hold a whole tree or command, which takes far more stack to run or
/// to hash than a node does.
const CALL_DEPTH: usize = 8;

/// The context in which one unit's commands, trees and actions run.
pub struct RunContext<'a> {
    pub pack: &'a Pack,
    pub world: &'a mut World,
    pub host: &'a mut dyn Host,
    pub unit: ActorId,
    /// The order that states are reported under. A default command or a brain has none.
    order: Option<(OrderId, CommandIndex)>,
    /// Whether the run is the brain's.
    is_thinking: bool,
    /// The number of active states and nodes that make the order uncancellable.
    pub cancel_locks: u32,
    /// An issued order is waiting for the cancel locks to be released.
    has_waiting_order: bool,
    /// The last lock was released while an order was waiting, so nothing new may start.
    pub has_yielded: bool,
    /// A unit has come out of production, so the cost is spent however the order ends.
    pub has_produced: bool,
    /// What the order has paid for inner commands that were displaced, while it runs or stops.
    pub prepaid: Vec<Prepayment>,
    /// The iteration count and node of the busiest loop that was running when the fuel ran out.
    stall_culprit: Option<(u32, NodeRef)>,
    depth: usize,
    pub event_cursor: EventCursor,
    clock: Clock,
    /// The running branch of a reactive node whose earlier children are being tried.
    preemption: Option<Preemption>,
    /// The instant actions that run now begin a branch that preempts the running one.
    is_preempting: bool,
}

impl<'a> RunContext<'a> {
    #[inline]
    pub fn new(
        pack: &'a Pack,
        world: &'a mut World,
        host: &'a mut dyn Host,
        unit: ActorId,
    ) -> Self {
        world.scratch.refuel(pack);
        world.scratch.probe.set_actor(unit);
        world.set_doer(Doer::Unit(unit, None));
        Self {
            pack,
            world,
            host,
            unit,
            order: None,
            is_thinking: false,
            cancel_locks: 0,
            has_waiting_order: false,
            has_yielded: false,
            has_produced: false,
            prepaid: Vec::new(),
            stall_culprit: None,
            depth: 0,
            event_cursor: EventCursor::default(),
            clock: Clock::default(),
            preemption: None,
            is_preempting: false,
        }
    }

    /// Switches to another of the unit's runs, and refills the fuel.
    #[inline]
    pub fn switch_run(
        &mut self,
        order: Option<(OrderId, CommandIndex)>,
        cancel_locks: u32,
        has_waiting_order: bool,
    ) {
        self.world.scratch.refuel(self.pack);
        self.world.scratch.probe.set_order(order.map(|(id, _)| id));
        self.world.set_doer(Doer::Unit(self.unit, order));
        self.order = order;
        self.is_thinking = false;
        self.cancel_locks = cancel_locks;
        self.has_waiting_order = has_waiting_order;
        self.has_yielded = false;
    }

    /// Does a part of a command that runs inside another.
    #[inline]
    fn inside<T>(&mut self, command: CommandIndex, part: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.world.set_inner_command(Some(command));
        let result = part(self);
        self.world.set_inner_command(outer);
        result
    }

    /// Makes the run the brain's.
    #[inline]
    pub fn begin_thinking(&mut self) {
        self.is_thinking = true;
        self.world.set_doer(Doer::Brain(self.unit));
    }

    #[inline]
    pub fn eval<'b>(&'b mut self, frame: &'b Frame) -> Eval<'b> {
        self.world.eval(self.pack, self.host, Some(self.unit), frame)
    }

    pub fn check<T>(&mut self, order: &Order, ask: impl FnOnce(&mut OrderCheck<'_, '_>) -> T) -> T {
        let (unit, frame) = (self.unit, Frame::default());
        ask(&mut OrderCheck::new(&mut self.eval(&frame), unit, order))
    }

    #[inline]
    pub fn is_stalled(&self) -> bool {
        self.world.scratch.fuel == 0
    }

    /// Returns whether the fuel ran out. If so, it reports the stall and refuels for the cleanup.
    pub fn recover_from_stall(&mut self) -> bool {
        let is_stalled = self.is_stalled();
        if is_stalled {
            let culprit = self.stall_culprit.take().map(|(_, node)| node);
            self.world.emit(self.unit, EventKind::Stalled(culprit));
            self.world.scratch.refuel(self.pack);
        }
        is_stalled
    }

    fn blame_stall(&mut self, rounds: u32, node: impl FnOnce() -> NodeRef) {
        if self.is_stalled() && self.stall_culprit.as_ref().is_none_or(|(most, _)| rounds > *most) {
            self.stall_culprit = Some((rounds, node()));
        }
    }

    /// Runs `inner` at `depth` more levels of nesting, unless the fuel or the depth has run out.
    fn nested<T>(&mut self, depth: usize, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.descend(depth)?;
        let result = inner(self);
        self.depth -= depth;
        Some(result)
    }

    #[inline]
    fn descend(&mut self, depth: usize) -> Option<()> {
        if self.depth + depth > MAX_NESTING {
            self.world.scratch.fuel = 0;
        }
        self.world.scratch.use_fuel()?;
        self.depth += depth;
        Some(())
    }

    /// Returns whether there is fuel and depth to spare below so many more behavior nodes.
    #[inline]
    fn can_descend(&self, nodes: u16) -> bool {
        self.world.scratch.fuel > nodes.into()
            && self.depth + usize::from(nodes) * NODE_DEPTH <= MAX_NESTING
    }

    /// Runs cleanup, which must happen even in an order that has run out of fuel.
    fn with_cleanup_fuel(&mut self, clean: impl FnOnce(&mut Self)) {
        /// This is plenty for end actions, but small, since every stopped command gets it.
        const RESERVE: u32 = 2_000;

        let fuel = self.world.scratch.fuel;
        if fuel >= RESERVE {
            return clean(self);
        }
        self.world.scratch.fuel = RESERVE;
        clean(self);
        self.world.scratch.fuel = fuel.saturating_sub(RESERVE - self.world.scratch.fuel);
    }

    fn report_state(&mut self, state: NodeRef, is_entered: bool) {
        if let Some((order, command)) = self.order {
            let change =
                if is_entered { OrderChange::Entered(state) } else { OrderChange::Exited(state) };
            return self.world.emit_order(self.unit, order, command, change);
        }
        let kind = self.world.facts.kind_of(self.unit).filter(|_| !self.is_thinking);
        let default = kind.and_then(|kind| self.pack.kinds[kind].default_command);
        let runner = default.map_or(Runner::Brain, Runner::DefaultCommand);
        self.world.emit(self.unit, EventKind::StateChanged { runner, state, is_entered });
    }

    fn record(&mut self, code: Option<&Code>, decision: impl FnOnce() -> (Site, DecisionResult)) {
        if self.world.scratch.probe.is_recording() {
            self.eval(&Frame::default()).record(code, decision);
        }
    }

    #[inline(always)]
    fn record_node<N>(&mut self, view: &TreeView<'_, N>, node: NodeIndex, result: DecisionResult) {
        if self.world.scratch.probe.is_attached() {
            self.record_node_slow(view, node, result);
        }
    }

    #[cold]
    fn record_node_slow<N>(
        &mut self,
        view: &TreeView<'_, N>,
        node: NodeIndex,
        result: DecisionResult,
    ) {
        if result == DecisionResult::Entered {
            let probe = &mut self.world.scratch.probe;
            probe.check_breakpoint(self.unit, (view.tree, node), || view.node_ref(node));
        }
        self.record(None, || (view.site(node, NodeField::WholeNode), result));
    }

    fn ok_or_record<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.world.scratch.probe.record_failure(|| failure)).ok()
    }

    fn require(&mut self, holds: bool, otherwise: Failure) -> Option<()> {
        self.ok_or_record(if holds { Ok(()) } else { Err(otherwise) })
    }

    fn with_preempting<T>(&mut self, is_preempting: bool, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_preempting, is_preempting);
        let result = inner(self);
        self.is_preempting = outer;
        result
    }

    fn release_cancel_lock(&mut self) {
        self.cancel_locks = self.cancel_locks.saturating_sub(1);
        self.has_yielded |= self.cancel_locks == 0 && self.has_waiting_order;
    }

    #[inline]
    fn apply_tag_rules(&mut self) {
        self.world.apply_tag_rules(self.pack, self.host);
    }
}

/// A command, tree or node that is currently active in a run.
pub enum RunPart<'a> {
    Command(CommandIndex, &'a Frame),
    Tree(TreeIndex, &'a Frame),
    Node(NodeRef),
    /// An action that occupies the unit, such as a cast, and unlike a wait.
    Activity,
    Production(&'a ProductionRun),
}
