//! The saved form of running commands, trees and actions. Fields with a serde default are not in
//! format 1.

use serde::{Deserialize, Serialize};

use super::action::ActionRun;
use super::behavior::BehaviorRun;
use super::command::Work;
use super::cooldown::CooldownKey;
use super::node_states::NodeStates;
use super::route::{RouteStage, RouteWalk};
use super::states::{ActiveState, DelayedTransition, StateRun};
use super::timer::{Deadline, Remainder};
use super::tree::Body;
use super::{CallPath, CommandRun, Cooldown, ProductionRun, TreeRun};
use crate::model::is_default;
use crate::runtime::eval::Frame;
use crate::runtime::index::{ActionIndex, Idx, NodeIndex};
use crate::runtime::rng::SeededRng;
use crate::runtime::save::format::SavedPayment;
use crate::runtime::save::{SavedForm, YAxis};
use crate::runtime::*;
use crate::{saved_enums, saved_structs};

saved_structs! {
    SavedCommandRun for CommandRun {
        command: CommandIndex = command,
        frame: SavedFrame = frame,
        work: SavedWork = work,
        outcome: Option<Outcome> = outcome,
        is_guard: bool = holds_cancel_lock,
        #[serde(default)] rolled: Option<(Tick, SeededRng)> = start_rng,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[serde(default)] refund: Option<Box<SavedPayment>> = refund,
    } (except is_blocked)
    SavedFrame for Frame {
        target: Target = target,
        issuer: Option<ActorId> = issuer,
        variables: Vec<Option<Value>> = variables,
        event: Option<TreeEvent> = event,
        #[serde(default)] usage: CallPath = call_path,
    } (except ending)
    SavedTreeRun for TreeRun {
        tree: TreeIndex = tree,
        frame: SavedFrame = frame,
        globals: Vec<SavedActionRun> = globals,
        body: SavedBody = body,
        status: Status = status,
        started: Tick = start_tick,
    }
    SavedProduction for ProductionRun {
        kind: KindIndex = kind,
        since: Tick = since,
        until: Tick = until,
        remainder: Remainder = remainder,
        delay: Option<Text> = delay,
    }
    SavedRouteWalk for RouteWalk {
        route: Text = route,
        stage: SavedStage = stage,
        action: SavedActionRun = action,
    }
    SavedBehaviorRun for BehaviorRun { nodes: Vec<SavedNode> = nodes, }
    SavedStateRun for StateRun {
        path: Vec<SavedState> = path,
        actions: Vec<SavedActionRun> = actions,
        delays: Vec<SavedDelay> = delays,
        heard: u64 = event_serial,
    }
    SavedState for ActiveState {
        state: NodeIndex = state,
        first_action: usize = first_action,
        is_spent: bool = is_handled,
    } (except skipped_serial)
    SavedDelay for DelayedTransition {
        level: usize = level,
        transition: usize = transition,
        due: Tick = due,
        #[serde(default)] remainder: Remainder = remainder,
        event: Option<TreeEvent> = event,
    }
}

saved_enums! {
    #[expect(clippy::large_enum_variant, reason = "most commands run a tree")]
    SavedWork for Work {
        Nothing = Nothing,
        Tree(run: SavedTreeRun) = Tree,
        Host(run: SavedActionRun) = Host,
    }
    SavedBody for Body {
        Broken = Broken,
        States(run: SavedStateRun) = States,
        Behavior(run: SavedBehaviorRun) = Behavior,
    }
    SavedActionRun for ActionRun {
        Done(succeeded: bool) = Done,
        Waiting(until: Tick, #[serde(default)] remainder: Remainder) = Waiting,
        Holding(handle: ActionHandle, actors: Vec<ActorId>) = HoldingTag,
        Host(handle: ActionHandle) = Host,
        Working { on: ActorId = on, share: f64 = share } = Working,
        Seeking = AwaitingMaterial,
        SeekingMore = AwaitingMore,
        Transforming {
            object: ActorId = object,
            clearing: Box<SavedActionRun> = clearing,
        } = Transforming,
        StandIn {
            action: ActionIndex = action,
            until: Tick = until,
            #[serde(default)] remainder: Remainder = remainder,
            frame: Box<SavedFrame> = frame,
        } = StandIn,
        Casting {
            ability: TagIndex = ability,
            until: Tick = until,
            #[serde(default)] remainder: Remainder = remainder,
            target: Target = target,
        } = Casting,
        Tree(run: Box<SavedTreeRun>) = Tree,
        Command(run: Box<SavedCommandRun>) = Command,
        WaitingUntil = WaitingUntil,
        Turning { toward: Target = toward, degrees: f64 = degrees } = Turning,
        WalkingRoute(walk: Box<SavedRouteWalk>) = WalkingRoute,
        Producing(run: Box<SavedProduction>) = Producing,
    }
    SavedStage for RouteStage {
        Walking = Walking,
        Pausing = Pausing,
        LastPause = LastPause,
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedCooldown(
    TreeIndex,
    u32,
    Tick,
    #[serde(default)] CallPath,
    #[serde(default)] Remainder,
);

impl SavedForm<Cooldown> for SavedCooldown {
    fn save(&Cooldown { key, deadline }: &Cooldown) -> Self {
        Self(key.tree, key.node_id, deadline.tick, key.call_path, deadline.remainder)
    }

    fn restore(self, _: YAxis) -> Cooldown {
        let Self(tree, node_id, tick, call_path, remainder) = self;
        let key = CooldownKey { tree, node_id, call_path };
        Cooldown { key, deadline: Deadline::new(tick, remainder) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedNode {
    status: Option<Status>,
    count: usize,
    until: Tick,
    #[serde(default, skip_serializing_if = "is_default")]
    remainder: Remainder,
    action: Option<SavedActionRun>,
}

impl SavedForm<NodeStates> for Vec<SavedNode> {
    fn save(live: &NodeStates) -> Self {
        let node = |at: usize| {
            let Deadline { tick: until, remainder } =
                live.deadlines.get(at).copied().unwrap_or_default();
            let action = live.action(NodeIndex::new(at)).map(SavedForm::save);
            SavedNode {
                status: live.statuses[at],
                count: live.counts[at],
                until,
                remainder,
                action,
            }
        };
        (0..live.len()).map(node).collect()
    }

    fn restore(self, y_axis: YAxis) -> NodeStates {
        let mut live = NodeStates::default();
        for (at, node) in self.into_iter().enumerate() {
            live.statuses.push(node.status);
            live.counts.push(node.count);
            live.deadlines.push(Deadline::new(node.until, node.remainder));
            if let (Some(Status::Running), Some(action)) = (node.status, node.action) {
                live.actions.push((NodeIndex::new(at), action.restore(y_axis)));
            }
        }
        live
    }
}
