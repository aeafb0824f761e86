//! Combining the nodes of a tree, which keep their identity when they are moved or renamed.

mod flat;

use std::collections::{HashMap, HashSet};

use adjutant_core::model::Behavior;

use super::combine::{Combiner, Difference, Segment};
use super::pairing::Slots;
use super::{Side, Versions, order};
use crate::ron_text::{self, Value};
use flat::{FlatNode, FlatTree, Parent, key_field};

/// What is added to the id of their new node if ours has taken it. A fixed step lets the tree's
/// layout, which is merged on its own, follow.
pub const RENUMBERING_STEP: u32 = 1000;

/// A node of the result.
struct Merged {
    body: Value,
    parent: Parent,
}

/// Nodes go by the numbers of their slots.
struct NodeMerge<'c, 'a> {
    combiner: &'c mut Combiner<'a>,
    key_field: &'static str,
    trees: Versions<FlatTree>,
    slots: Slots,
    keys: Vec<String>,
    merged: Vec<Option<Merged>>,
    /// The side whose wish has removed each node that the result lacks.
    removed_by: HashMap<usize, Side>,
}

impl Combiner<'_> {
    pub(super) fn tree(&mut self, files: Versions<&Value>) -> Value {
        let heads = files.map(|it| it.without(&["root", "loose"]));
        let mut file = self.value(heads.as_ref().map(Some)).unwrap_or_default();
        let (key_field, trees) = (key_field(files.ours), files.map(FlatTree::of));
        let pair =
            if key_field == "name" { FlatTree::pair_states } else { FlatTree::pair_behaviors };
        let (ours, theirs) = (pair(&trees.base, &trees.ours), pair(&trees.base, &trees.theirs));
        let slots = Slots::new(&ours, &theirs, |side, at| {
            // Two new behavior nodes with one id are the same only if they came from one commit.
            let (tree, is_state) = (trees.as_ref().get(side), key_field == "name");
            let origin = || (tree.nodes[at].subtree, tree.parent_key(at), tree.elder_key(at));
            Some((tree.nodes[at].key.clone(), (!is_state).then(origin)))
        });
        let (keys, merged, removed_by) = Default::default();
        let mut nodes =
            NodeMerge { combiner: self, key_field, trees, slots, keys, merged, removed_by };
        nodes.choose_keys();
        nodes.merge_each();
        nodes.limit_children();
        nodes.reattach();
        let Some((root, loose)) = nodes.build() else {
            let side = self.ask(Difference::Value([Some(files.ours), Some(files.theirs)]));
            return files.get(side).clone();
        };
        file.push_field("root", root);
        file.push_field("loose", Value::list(loose));
        file
    }
}

impl NodeMerge<'_, '_> {
    fn nodes(&self, slot: usize) -> Versions<Option<&FlatNode>> {
        self.slots.all[slot].zip(self.trees.as_ref()).map(|(at, tree)| at.map(|at| &tree.nodes[at]))
    }

    fn parents(&self, slot: usize) -> Versions<Option<Parent>> {
        self.nodes(slot).zip(self.slots.of.as_ref()).map(|(node, slots)| match node?.parent {
            Parent::Under(at) => Some(Parent::Under(slots[at])),
            top => Some(top),
        })
    }

    fn children(&self, parent: Parent) -> Versions<Vec<usize>> {
        let lists = match parent {
            Parent::Under(slot) => self.nodes(slot).map(|it| it.map_or(&[][..], |it| &it.children)),
            _ => self.trees.as_ref().map(|tree| &tree.loose[..]),
        };
        lists
            .zip(self.slots.of.as_ref())
            .map(|(list, slots)| list.iter().map(|&at| slots[at]).collect())
    }

    /// Returns a node as it is written, without its children.
    fn with_key(&self, key: &str, body: &Value) -> Value {
        let mut node = body.clone();
        let is_name = self.key_field == "name";
        node.push_field(
            self.key_field,
            if is_name { Value::string(key) } else { Value::word(key) },
        );
        node
    }

    fn segment(&self, slot: usize) -> Segment {
        let nodes = self.nodes(slot);
        let sample = nodes.theirs.or(nodes.ours).map(|it| self.with_key(&it.key, &it.body));
        let keys = [nodes.ours, nodes.theirs].map(|node| node.map(|it| it.key.clone()));
        Segment::Node { keys, sample: sample.unwrap_or_default() }
    }

    fn ask(&mut self, slot: usize, difference: Difference<'_>) -> Side {
        let segment = self.segment(slot);
        self.combiner.within(segment, |it| it.ask(difference))
    }

    /// Settles each node's key, and has the transitions of all versions use the new names.
    fn choose_keys(&mut self) {
        for slot in 0..self.slots.all.len() {
            let keys = self.nodes(slot).map(|node| node.map(|it| it.key.clone()));
            let side = match (&keys.ours, &keys.theirs, self.combiner.settled(&keys)) {
                (Some(_), None, _) => Side::Ours,
                (Some(_), _, Some(side)) => side,
                (Some(ours), Some(theirs), None) if self.key_field == "name" => {
                    let [ours, theirs] = [ours, theirs].map(|it| Value::string(it));
                    self.combiner
                        .path
                        .extend([self.segment(slot), Segment::Field("name".to_owned())]);
                    let side = self.combiner.ask(Difference::Value([Some(&ours), Some(&theirs)]));
                    self.combiner.path.clear();
                    side
                }
                _ => Side::Theirs,
            };
            self.keys.push(keys.clone().get(side).or(keys.base).unwrap_or_default());
        }
        let Versions { base, ours, theirs } = &mut self.trees;
        let Versions { base: of_base, ours: of_ours, theirs: of_theirs } = &self.slots.of;
        for (tree, slots) in [(base, of_base), (ours, of_ours), (theirs, of_theirs)] {
            let named = tree.nodes.iter().zip(slots).rev();
            let names: HashMap<_, _> =
                named.map(|(it, &slot)| (it.key.clone(), &self.keys[slot])).collect();
            for node in &mut tree.nodes {
                node.body.visit_mut("", &mut |key, value| {
                    if let Some(name) =
                        (key == "State").then(|| names.get(&value.text()?)).flatten()
                    {
                        *value = Value::string(name);
                    }
                });
            }
        }
    }

    fn merge_each(&mut self) {
        let leads_to = self.trees.as_ref().map(count_transitions);
        self.merged.resize_with(self.slots.all.len(), || None);
        for slot in 0..self.slots.all.len() {
            let indices = self.slots.all[slot];
            match (indices.ours, indices.theirs) {
                (Some(_), Some(_)) => self.merged[slot] = self.merge_node(slot),
                (None, None) => {}
                (ours, _) => {
                    let keeper = if ours.is_some() { Side::Ours } else { Side::Theirs };
                    self.settle_branch(slot, keeper, &leads_to);
                }
            }
        }
    }

    fn merge_node(&mut self, slot: usize) -> Option<Merged> {
        let bodies = self.nodes(slot).map(|node| node.map(|it| it.body.clone()));
        let body = match self.combiner.settled(&bodies) {
            Some(side) => bodies.get(side),
            None => {
                let segment = self.segment(slot);
                self.combiner.within(segment, |it| it.value(bodies.as_ref().map(Option::as_ref)))
            }
        };
        let parents = self.parents(slot);
        let side = self.combiner.settled(&parents).unwrap_or_else(|| self.ask_for_parent(slot));
        Some(Merged { body: body?, parent: parents.get(side)? })
    }

    fn ask_for_parent(&mut self, slot: usize) -> Side {
        let parents = self.parents(slot);
        let places = [parents.ours, parents.theirs].map(|parent| match parent {
            Some(Parent::Under(parent)) => {
                format!("under {}", super::wording::title(&self.segment(parent)))
            }
            Some(Parent::Root) => "at the root".to_owned(),
            _ => "disconnected".to_owned(),
        });
        self.ask(slot, Difference::Parent(places))
    }

    /// Keeps or drops a node that only `keeper` has, together with those like it below.
    fn settle_branch(
        &mut self,
        top: usize,
        keeper: Side,
        leads_to: &Versions<HashMap<String, usize>>,
    ) {
        let is_old = self.slots.all[top].base.is_some();
        let is_alike = |slot: usize| {
            let indices = self.slots.all[slot];
            indices.get(keeper.other()).is_none() && indices.base.is_some() == is_old
        };
        if matches!(self.parents(top).get(keeper), Some(Parent::Under(parent)) if is_alike(parent))
        {
            return;
        }
        let (mut branch, mut next) = (vec![top], 0);
        while let Some(&slot) = branch.get(next) {
            branch.extend(
                self.children(Parent::Under(slot))
                    .get(keeper)
                    .into_iter()
                    .filter(|&it| is_alike(it)),
            );
            next += 1;
        }
        let is_edited = |&slot: &usize| {
            let (nodes, parents) = (self.nodes(slot), self.parents(slot));
            let children = self.children(Parent::Under(slot));
            let (before, after) = (&children.base, children.as_ref().get(keeper));
            let uses = leads_to.as_ref().map(|counts| counts.get(&self.keys[slot]));
            nodes.base.map(|it| (&it.key, &it.body))
                != nodes.get(keeper).map(|it| (&it.key, &it.body))
                || parents.base != parents.get(keeper)
                || !HashSet::<&usize>::from_iter(after).is_subset(&before.iter().collect())
                || order::is_reordered(before, after)
                || uses.get(keeper) > uses.base
        };
        let is_kept = if self.combiner.is_comparing || (is_old && branch.iter().any(is_edited)) {
            let node = self.nodes(top).get(keeper).map(|it| self.with_key(&it.key, &it.body));
            let sides =
                [Side::Ours, Side::Theirs].map(|side| node.as_ref().filter(|_| side == keeper));
            self.ask(top, Difference::Value(sides)) == keeper
        } else {
            !is_old
        };
        for slot in branch {
            let body = self.nodes(slot).get(keeper).filter(|_| is_kept).map(|it| it.body.clone());
            self.merged[slot] = body
                .zip(self.parents(slot).get(keeper))
                .map(|(body, parent)| Merged { body, parent });
            self.removed_by.extend((!is_kept).then_some((slot, keeper.other())));
        }
    }

    fn members(&self) -> HashMap<Parent, Vec<usize>> {
        let mut members: HashMap<Parent, Vec<usize>> = HashMap::new();
        for (slot, node) in self.merged.iter().enumerate() {
            node.iter().for_each(|node| members.entry(node.parent).or_default().push(slot));
        }
        members
    }

    /// Hangs a node where one side has it, or drops it if that side has not.
    fn follow(&mut self, slot: usize, side: Side) {
        match (self.parents(slot).get(side), &mut self.merged[slot]) {
            (Some(parent), Some(node)) => node.parent = parent,
            (_, node) => {
                *node = None;
                self.removed_by.insert(slot, side);
            }
        }
    }

    /// Two sides that each give a decorator a child are in conflict.
    fn limit_children(&mut self) {
        let members = self.members();
        for slot in
            (0..self.merged.len()).filter(|_| !self.combiner.is_comparing).collect::<Vec<_>>()
        {
            let (Some(node), Some(children)) =
                (&self.merged[slot], members.get(&Parent::Under(slot)))
            else {
                continue;
            };
            let behavior = node.body.field("node");
            let is_someones = [Side::Ours, Side::Theirs].iter().any(|&side| {
                let own = self.nodes(slot).get(side);
                own.is_some_and(|it| {
                    it.body.field("node") == behavior && it.children.len() >= children.len()
                })
            });
            let parsed = behavior
                .filter(|_| !is_someones)
                .and_then(|it| ron_text::parse(&it.to_string()).ok());
            if parsed.is_some_and(|it: Behavior| children.len() > *it.allowed_child_count().end()) {
                let side = self.ask(slot, Difference::Order { is_cosmetic: false });
                children.iter().for_each(|&child| self.follow(child, side));
                let body = self.nodes(slot).get(side).map(|it| it.body.clone());
                self.merged[slot].iter_mut().zip(body).for_each(|(node, body)| node.body = body);
            }
        }
    }

    /// Finds a place for each node whose parent is gone, or that has become its own ancestor.
    fn reattach(&mut self) {
        let mut moved = HashSet::new();
        loop {
            let stranded = self.stranded();
            if stranded.is_empty() {
                return;
            }
            for (slots, side) in stranded {
                let side = side.unwrap_or_else(|| self.ask_for_parent(slots[0]));
                for slot in slots {
                    match &mut self.merged[slot] {
                        Some(node) if !moved.insert(slot) => node.parent = Parent::Loose,
                        _ => self.follow(slot, side),
                    }
                }
            }
        }
    }

    /// Returns each orphan with the side that removed its parent, and each cycle.
    fn stranded(&self) -> Vec<(Vec<usize>, Option<Side>)> {
        let (mut stranded, mut seen) = (Vec::new(), HashSet::new());
        for start in 0..self.merged.len() {
            let (mut chain, mut slot) = (Vec::new(), start);
            while let Some(Merged { parent: Parent::Under(parent), .. }) = self.merged[slot] {
                if !seen.insert(slot) {
                    let cycle = chain.iter().position(|&it| it == slot);
                    stranded.extend(cycle.map(|at| (chain.split_off(at), None)));
                    break;
                }
                if self.merged[parent].is_none() {
                    stranded.push((vec![slot], self.removed_by.get(&parent).copied()));
                }
                chain.push(slot);
                slot = parent;
            }
        }
        stranded
    }

    /// Returns the root and the loose nodes, unless there is no root.
    fn build(&mut self) -> Option<(Value, Vec<Value>)> {
        let mut members = self.members();
        let mut roots = members.remove(&Parent::Root)?;
        if roots.len() > 1 && !self.combiner.is_comparing {
            return None;
        }
        members.entry(Parent::Loose).or_default().extend(roots.split_off(1));
        if self.key_field == "id" {
            self.renumber();
        }
        Some((self.subtree(roots[0], &members)?, self.subtrees(Parent::Loose, &members)))
    }

    /// Gives their new nodes other ids where ours have the same.
    fn renumber(&mut self) {
        let kept = (0..self.merged.len()).filter(|&slot| self.merged[slot].is_some());
        let (theirs, ours): (Vec<_>, Vec<_>) =
            kept.partition(|&it| self.slots.all[it].ours.is_none());
        let mut all: HashSet<String> = self.keys.iter().cloned().collect();
        let mut taken = HashSet::new();
        for slot in ours.into_iter().chain(theirs) {
            if !taken.insert(self.keys[slot].clone()) {
                let first: u32 = self.keys[slot].parse().unwrap_or_default();
                let later = (1..)
                    .map(|steps: u32| first.wrapping_add(steps.wrapping_mul(RENUMBERING_STEP)));
                self.keys[slot] = later
                    .map(|it| it.to_string())
                    .find(|it| all.insert(it.clone()))
                    .unwrap_or_default();
                self.combiner.renumbered.insert(first.to_string(), self.keys[slot].clone());
            }
        }
    }

    fn subtree(&mut self, slot: usize, members: &HashMap<Parent, Vec<usize>>) -> Option<Value> {
        let mut node = self.with_key(&self.keys[slot], &self.merged[slot].as_ref()?.body);
        node.push_field("children", Value::list(self.subtrees(Parent::Under(slot), members)));
        Some(node)
    }

    fn subtrees(&mut self, parent: Parent, members: &HashMap<Parent, Vec<usize>>) -> Vec<Value> {
        let Some(own) = members.get(&parent) else { return Vec::new() };
        let (lists, is_member) = (self.children(parent), HashSet::<&usize>::from_iter(own));
        let segment = match parent {
            Parent::Under(slot) => self.segment(slot),
            _ => Segment::Field("loose".to_owned()),
        };
        let mut order = self.combiner.within(segment, |combiner| {
            let lists = lists.as_ref().map(Vec::as_slice);
            combiner.order(lists, |slot| is_member.contains(&slot), parent == Parent::Loose)
        });
        let placed: HashSet<usize> = order.iter().copied().collect();
        order.extend(own.iter().filter(|it| !placed.contains(it)));
        order.into_iter().filter_map(|slot| self.subtree(slot, members)).collect()
    }
}

/// Counts the transitions that lead to each state.
fn count_transitions(tree: &FlatTree) -> HashMap<String, usize> {
    let transitions =
        tree.nodes.iter().filter_map(|it| it.body.field("transitions")).flat_map(Value::items);
    let mut counts = HashMap::new();
    for name in transitions.filter_map(|it| it.field("to")?.items().next()?.text()) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}
