//! Evaluating an expression for the editor, as a unit would now. Nothing here changes a run.

use super::compile::{CompileOutput, Compiler, Scope};
use super::decision::ExprTrace;
pub use super::eval::PlaceVerdict;
use super::eval::{Eval, Frame, Scratch};
use super::probe::Probe;
use super::program::{Code, PlaceQuery, Variable};
use super::run::RunPart;
use super::{ActorId, Host, Runtime, Target, TreeIndex};
use crate::model::{Expr, Location, Place, Source, Type};

/// A unit, with the target and the variables that an expression reads.
pub struct Viewpoint<'a> {
    runtime: &'a Runtime,
    host: &'a dyn Host,
    unit: ActorId,
    variables: &'a [Variable],
    frame: Frame,
    pub candidate: Option<ActorId>,
    /// Whether the unit runs the tree now. If not, its values are those that it would start with.
    pub is_live: bool,
}

/// What a `BestPlace` makes of each of its places.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlaceScores {
    pub places: Vec<(Location, PlaceVerdict)>,
    pub best: Option<Location>,
}

impl Runtime {
    /// Returns whether a unit's health has run out, though no tree has removed it.
    #[doc(hidden)]
    pub fn has_fallen(&self, host: &dyn Host, unit: ActorId) -> bool {
        self.pack.health_attribute().is_some_and(|health| {
            self.attribute(host, unit, health) <= 0.0
                && self.pack.default_attribute(self.kind_of(unit), health) > 0.0
        })
    }

    /// Returns a unit's view from inside a tree, or from outside any. If the unit does not run the
    /// tree, `stand_in` is its target, and is each actor that its variables lack.
    #[doc(hidden)]
    pub fn viewpoint<'a>(
        &'a self,
        host: &'a dyn Host,
        unit: ActorId,
        tree: Option<TreeIndex>,
        stand_in: Option<ActorId>,
    ) -> Viewpoint<'a> {
        let def = tree.and_then(|tree| self.pack.trees.get(tree));
        let variables = def.map_or(&[][..], |def| &def.variables);
        let mut live = None;
        let mut visit = |part: RunPart<'_>| match part {
            RunPart::Tree(running, frame) if Some(running) == tree => live = Some(frame.clone()),
            _ => {}
        };
        if let Some(unit) = self.units.get(&unit) {
            unit.run.iter().for_each(|run| run.for_each_part(&self.pack, &mut visit));
            unit.brain.iter().for_each(|run| run.for_each_part(&self.pack, &mut visit));
        }
        let is_live = live.is_some();
        let target = stand_in.map_or(Target::None, Target::Actor);
        let frame = live.unwrap_or_else(|| Frame::new(target, None));
        let mut view =
            Viewpoint { runtime: self, host, unit, variables, frame, candidate: None, is_live };
        if !is_live {
            let start = view.frame.clone();
            view.frame = view.read(false, |eval| eval.init_variables(start, variables, |_| None));
            for evaluator in def.into_iter().flat_map(|def| &def.evaluators) {
                if let Some(value) = view.read(false, |eval| eval.value(&evaluator.value)) {
                    view.frame.set(evaluator.slot, value);
                }
            }
        }
        for value in view.frame.variables.iter_mut().flatten() {
            if let super::Value::Actor(actor @ None) = value {
                *actor = stand_in.filter(|_| !is_live);
            }
        }
        view
    }
}

impl Viewpoint<'_> {
    /// Returns the values of an expression and of its parts.
    pub fn trace(&self, expr: &Expr) -> ExprTrace {
        let code = self.compile(expr);
        let mut traces = self.traces(&[&code], |eval| match expr.result_type() {
            Type::Places => _ = eval.places(&code, &mut Vec::new()),
            _ => _ = eval.value(&code),
        });
        traces.pop().unwrap_or_default()
    }

    /// Judges each place of a `BestPlace`. Returns `None` if it has no list of places.
    pub fn place_scores(&self, best_place: &Expr) -> Option<PlaceScores> {
        let query = self.query(best_place)?;
        self.read(false, |eval| {
            let mut places = Vec::new();
            eval.places(&query.among, &mut places)?;
            let reservations = eval.reservations(&query, &places)?;
            let judged = places.iter().map(|&at| (at, eval.judge_place(&query, at, &reservations)));
            let judged: Vec<(Location, PlaceVerdict)> = judged.collect();
            let own = eval.position(self.unit);
            let best = super::eval::best_scored(judged.iter().copied(), own);
            Some(PlaceScores { places: judged, best })
        })
    }

    /// Returns the traces of the condition and of the score of a `BestPlace`, for one place.
    pub fn place_traces(&self, best_place: &Expr, at: Location) -> Option<[ExprTrace; 2]> {
        let query = self.query(best_place)?;
        let judge = |eval: &mut Eval<'_>| _ = eval.judge_place(&query, at, &Default::default());
        self.traces(&[&query.when, &query.score], judge).try_into().ok()
    }

    fn query(&self, best_place: &Expr) -> Option<Box<PlaceQuery>> {
        if let Code::BestPlace(query) = self.compile(best_place) { Some(query) } else { None }
    }

    fn compile(&self, expr: &Expr) -> Code {
        let scope = Scope { has_candidate: true, has_place: true, ..Scope::of(self.variables) };
        let (mut output, place) = (CompileOutput::default(), Place::from(Source::Settings));
        Compiler::new(&self.runtime.pack, &mut output).expr(expr, Type::Any, scope, &place)
    }

    fn traces(&self, codes: &[&Code], evaluate: impl FnOnce(&mut Eval<'_>)) -> Vec<ExprTrace> {
        self.read(true, |eval| {
            evaluate(eval);
            eval.take_traces(codes)
        })
    }

    fn read<T>(&self, is_traced: bool, read: impl FnOnce(&mut Eval<'_>) -> T) -> T {
        let (runtime, mut scratch) = (self.runtime, Scratch::default());
        scratch.refuel(&runtime.pack);
        if is_traced {
            scratch.probe = Probe::watching(&[self.unit]);
            scratch.probe.set_actor(self.unit);
        }
        let facts = &runtime.world.facts;
        let mut eval =
            Eval::new(&runtime.pack, facts, self.host, &mut scratch, Some(self.unit), &self.frame);
        eval.candidate = self.candidate;
        read(&mut eval)
    }
}
