//! A tree as a list of nodes, and which node is which in another version.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::ron_text::Value;
use crate::versions::pairing::{Pairing, words_of};

/// How many removed states are compared with as many added ones.
const MAX_COMPARED: usize = 100;

/// Where a node hangs. `Under` holds an index or a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    Root,
    Loose,
    Under(usize),
}

pub struct FlatNode {
    /// A state's name, or a behavior node's id.
    pub key: String,
    /// Its fields, but for its key and its children.
    pub body: Value,
    pub parent: Parent,
    pub children: Vec<usize>,
    /// A hash of the node with all that is under it.
    pub subtree: u64,
}

impl FlatNode {
    /// Returns the ids of a state's actions.
    fn actions(&self) -> impl Iterator<Item = &Value> {
        let calls = self.body.field("actions").into_iter().flat_map(Value::items);
        calls.filter_map(|call| call.field("action"))
    }
}

/// The nodes are in pre-order.
pub struct FlatTree {
    pub nodes: Vec<FlatNode>,
    pub loose: Vec<usize>,
}

pub fn key_field(tree: &Value) -> &'static str {
    if tree.word == "StateTree" { "name" } else { "id" }
}

impl FlatTree {
    pub fn of(tree: &Value) -> Self {
        let mut flat = Self { nodes: Vec::new(), loose: Vec::new() };
        tree.field("root").map(|root| flat.add(root, Parent::Root, key_field(tree)));
        for top in tree.field("loose").into_iter().flat_map(Value::items) {
            let index = flat.add(top, Parent::Loose, key_field(tree));
            flat.loose.push(index);
        }
        flat
    }

    fn add(&mut self, node: &Value, parent: Parent, key_field: &str) -> usize {
        let key = node.field(key_field).map(|it| it.text().unwrap_or_else(|| it.word.clone()));
        let (key, body) = (key.unwrap_or_default(), node.without(&[key_field, "children"]));
        let (index, mut hasher) = (self.nodes.len(), DefaultHasher::new());
        (&key, &body).hash(&mut hasher);
        self.nodes.push(FlatNode { key, body, parent, children: Vec::new(), subtree: 0 });
        for child in node.field("children").into_iter().flat_map(Value::items) {
            let child = self.add(child, Parent::Under(index), key_field);
            self.nodes[child].subtree.hash(&mut hasher);
            self.nodes[index].children.push(child);
        }
        self.nodes[index].subtree = hasher.finish();
        index
    }

    pub fn parent_key(&self, node: usize) -> Option<&str> {
        let Parent::Under(parent) = self.nodes[node].parent else { return None };
        Some(&self.nodes[parent].key)
    }

    /// Returns the key of the sibling before a node.
    pub fn elder_key(&self, node: usize) -> Option<&str> {
        let Parent::Under(parent) = self.nodes[node].parent else { return None };
        let siblings = &self.nodes[parent].children;
        Some(&self.nodes[siblings[siblings.binary_search(&node).ok()?.checked_sub(1)?]].key)
    }

    /// A state keeps its name. One that was renamed is known by its content, its children or its actions.
    pub fn pair_states(&self, new: &Self) -> Pairing {
        let [olds, news] =
            [self, new].map(|tree| Vec::from_iter((0..tree.nodes.len()).map(|at| (tree, at))));
        let mut pairing = Pairing::new(olds.len(), news.len());
        pairing.join_by(&self.nodes, &new.nodes, |it| Some(it.key.clone()));
        pairing.join(0, 0);
        let content = |node: &FlatNode| node.body.without(&["transitions"]);
        pairing.join_by(&self.nodes, &new.nodes, |it| Some(content(it)).filter(Value::has_keys));
        pairing.join_by(&olds, &news, |&(tree, at)| {
            let keys = tree.nodes[at].children.iter().map(|&it| &tree.nodes[it].key);
            Some(Vec::from_iter(keys)).filter(|it| !it.is_empty())
        });
        pairing.join_by(&olds, &news, |&(tree, at)| {
            Some((tree.parent_key(at), &tree.nodes[at].body)).filter(|(_, it)| it.has_keys())
        });
        // Small states look too much alike to be told by their words.
        const MIN_SHARED_WORDS: usize = 8;
        let (removed, added) = pairing.unpaired();
        let added = Vec::from_iter(
            added.into_iter().take(MAX_COMPARED).map(|at| (at, words_of(&new.nodes[at].body))),
        );
        for old in removed.into_iter().take(MAX_COMPARED) {
            let words = words_of(&self.nodes[old].body);
            let is_alike = |(at, others): &&(usize, HashSet<u64>)| {
                let shared = words.intersection(others).count();
                self.parent_key(old) == new.parent_key(*at)
                    && shared >= MIN_SHARED_WORDS.max(words.len().max(others.len()) * 3 / 4)
            };
            added.iter().filter(is_alike).for_each(|&(at, _)| pairing.join(old, at));
        }
        self.join_by_actions(new, &mut pairing);
        pairing
    }

    /// Joins the states that were both renamed and edited: under the same parent, one has gone and one
    /// has come that share an action, and neither shares one with a rival.
    fn join_by_actions(&self, new: &Self, pairing: &mut Pairing) {
        let (removed, added) = pairing.unpaired();
        let mut alike = Vec::new();
        for &old in removed.iter().take(MAX_COMPARED) {
            let Parent::Under(parent) = self.nodes[old].parent else { continue };
            let parent = pairing.of_old[parent].map(Parent::Under);
            let shares_action = |&&at: &&usize| {
                let mut actions = new.nodes[at].actions();
                Some(new.nodes[at].parent) == parent
                    && actions.any(|it| self.nodes[old].actions().any(|own| own == it))
            };
            alike
                .extend(added.iter().take(MAX_COMPARED).filter(shares_action).map(|&at| (old, at)));
        }
        for &(old, at) in &alike {
            if alike.iter().filter(|other| other.0 == old || other.1 == at).nth(1).is_none() {
                pairing.join(old, at);
            }
        }
    }

    /// A behavior node keeps its id, unless the nodes look more like having been numbered anew.
    pub fn pair_behaviors(&self, new: &Self) -> Pairing {
        let (olds, news) = (&self.nodes[..], &new.nodes[..]);
        let mut by_id = Pairing::new(olds.len(), news.len());
        if olds.iter().map(shape).eq(news.iter().map(shape)) {
            (0..olds.len()).for_each(|at| by_id.join(at, at));
            return by_id;
        }
        by_id.join_by(olds, news, |it| Some((it.key.clone(), it.body.clone())));
        let mut by_content = by_id.clone();
        let cost = |pairing: &mut Pairing| {
            pairing.join_by(olds, news, |it| Some(it.key.clone()));
            let (removed, added) = pairing.unpaired();
            let pairs = pairing.of_old.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)));
            pairs.filter(|&(old, new)| olds[old].body != news[new].body).count()
                + removed.len()
                + added.len()
        };
        by_content.join_by(olds, news, |it| Some(it.body.clone()));
        // A node with a fresh id is a new one, however like a removed one it is.
        let used: HashSet<&str> = olds.iter().map(|it| &*it.key).collect();
        let is_renumbered = by_content.of_old.iter().zip(olds).any(|(new, old)| {
            new.is_some_and(|new| old.key != news[new].key && used.contains(&*news[new].key))
        });
        if cost(&mut by_content) < cost(&mut by_id) && is_renumbered { by_content } else { by_id }
    }
}

fn shape(node: &FlatNode) -> (&Value, Parent) {
    (&node.body, node.parent)
}
