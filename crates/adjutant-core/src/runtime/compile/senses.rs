//! This module compiles senses, and checks the parts of expressions that are about places.

use std::sync::Arc;

use super::{Compiler, LandmarkUse, Scope};
use crate::model::{Curve, Expr, FlatKind, Landmark, Place, Problem, Senses, Type, limits};
use crate::runtime::program::SensesDef;
use crate::runtime::tag_filter::TagFilter;

impl Compiler<'_> {
    pub(super) fn senses(&mut self, kind: &FlatKind, place: &Place) -> Option<Box<SensesDef>> {
        let senses = kind.senses.as_ref()?;
        if kind.bodiless {
            let fix = "give senses to its members; a squad or a team knows what they know";
            let message = "an actor that is not on the map senses nothing";
            self.report(Problem::warning(place.clone(), message, fix));
        }
        let Senses { sight, angle, near, hearing, memory, notices, when } = senses;
        let is_random =
            |it: &Expr| matches!(it, Expr::Chance(_) | Expr::ChancePerSecond(_) | Expr::Random(..));
        if [sight, angle, near, hearing, memory, notices, when].iter().any(|it| it.any(&is_random))
        {
            let fix = "draw the number in a tree, and keep it in an attribute or a tag";
            self.error(place, "senses cannot use random numbers", fix);
        }
        self.begin_text_group("senses");
        let mut number = |expr: &Expr, field: &'static str, most: f64| {
            self.check_limit(expr, &format!("`{field}`"), most, &place.field(field));
            self.expr(expr, Type::Number, Scope::default(), &place.field(field))
        };
        let scope = Scope::default();
        let mut def = SensesDef {
            sight: number(&senses.sight, "sight", limits::SENSE_RANGE),
            angle: number(&senses.angle, "angle", 360.0),
            near: number(&senses.near, "near", limits::SENSE_RANGE),
            hearing: number(&senses.hearing, "hearing", limits::SENSE_RANGE),
            memory: number(&senses.memory, "memory", f64::MAX),
            notices: self.condition(
                &senses.notices,
                scope.with_candidate(),
                &place.field("notices"),
            ),
            when: self.condition(&senses.when, scope, &place.field("when")),
            filter: TagFilter::default(),
            asks_only_tags: false,
        };
        def.asks_only_tags = def.filter.require(&def.notices);
        Some(Box::new(def))
    }

    /// Reports a constant that is below zero or above `most`. A computed one is limited as it runs.
    pub(super) fn check_limit(&mut self, expr: &Expr, what: &str, most: f64, place: &Place) {
        if let &Expr::Number(value) = expr
            && self.not_negative(value, what, place) > most
        {
            let message = format!("{what} is {value}, past the limit of {most}");
            self.error(place, message, format!("use 0 up to {most}"));
        }
    }

    pub(super) fn check_area(&mut self, radius: &Expr, place: &Place) {
        self.check_limit(radius, "the radius", limits::SENSE_RANGE, place);
        let most = (limits::PLACES as f64 / std::f64::consts::PI).sqrt().floor();
        if matches!(radius, Expr::Number(it) if it.get() > most && it.get() <= limits::SENSE_RANGE)
        {
            let message = format!(
                "on open ground, this has more places than the limit of {}, and so no value",
                limits::PLACES
            );
            self.report(Problem::warning(place.clone(), message, format!("use at most {most}")));
        }
    }

    pub(super) fn curve(&mut self, curve: &Curve, place: &Place) -> Option<Curve> {
        let points = &curve.0;
        if points.is_empty() {
            self.error(place, "the curve has no points", "add some, as in [(0, 0), (1, 1)]");
        } else if points.len() > limits::POINTS {
            let message = format!("the curve has more points than the limit of {}", limits::POINTS);
            self.error(place, message, "remove some");
        } else if let Some(at) = points.windows(2).position(|pair| pair[1].0 < pair[0].0) {
            let message = format!(
                "the point at {} comes after the one at {}",
                points[at + 1].0,
                points[at].0
            );
            self.error(&place.index(at + 1), message, "list the points from the lowest input up");
        } else {
            return Some(curve.clone());
        }
        None
    }

    /// Notes a use of a route or a zone. A game may bring its own maps, so a pack does not check it.
    pub fn use_landmark(&mut self, landmark: Landmark, name: &str, place: &Place) -> Arc<str> {
        let used = LandmarkUse { landmark, name: name.to_owned(), place: place.clone() };
        self.output.landmarks.push(used);
        name.into()
    }
}
