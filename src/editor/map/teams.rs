//! Each team's color, and its shape for color-blind users.

use std::f32::consts::TAU;

use adjutant_core::runtime::{ActorId, GroupKind};
use adjutant_sandbox::WorldView;
use egui::epaint::{CircleShape, RectShape};
use egui::{Color32, Rect, Shape, Stroke, StrokeKind, Ui, Vec2};
use rustc_hash::FxHashMap;

use super::figure::Figure;
use crate::editor::theme::palette;

/// The corner counts of units' shapes from the second team on. The first team's units are round.
const CORNERS: [u8; 4] = [6, 5, 4, 8];

#[derive(Clone, Copy)]
pub struct TeamStyle {
    pub color: Color32,
    corners: Option<u8>,
}

impl TeamStyle {
    pub fn for_teams<'a>(ui: &Ui, names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let corners = std::iter::once(None).chain(CORNERS.map(Some).into_iter().cycle());
        let colors = palette(ui).team_colors(names).into_iter();
        colors.zip(corners).map(|(color, corners)| Self { color, corners }).collect()
    }

    pub fn no_team(ui: &Ui) -> Self {
        Self { color: palette(ui).no_team, corners: None }
    }

    /// The first team's workers are square, so that more than an icon sets them apart. A body is
    /// round in any team, since that is the room that it takes, and has its team's shape inside.
    pub fn shape(self, rect: Rect, figure: Figure, rim: Stroke) -> Shape {
        let (center, radius) = (rect.center(), rect.width() / 2.0);
        let Some(corners) = self.corners else {
            let is_square = matches!(figure, Figure::Token { is_worker: true });
            let rounding = if is_square { radius * 0.5 } else { radius };
            return RectShape::new(rect, rounding, self.color, rim, StrokeKind::Outside).into();
        };
        let step = TAU / f32::from(corners);
        let polygon = |reach: f32, rim: Stroke| {
            let corner = |at: u8| center + reach * Vec2::angled(step * f32::from(at)).rot90();
            Shape::convex_polygon((0..corners).map(corner).collect(), self.color, rim)
        };
        if matches!(figure, Figure::Body(_)) {
            let fill = self.color.lerp_to_gamma(rim.color, 0.45);
            let disc = CircleShape { center, radius, fill, stroke: rim };
            return Shape::Vec(vec![disc.into(), polygon(radius, Stroke::NONE)]);
        }
        // Halfway between inscribed and circumscribed, so that it looks as large as the circle.
        polygon(radius * (1.0 + 1.0 / (step / 2.0).cos()) / 2.0, rim)
    }
}

/// Finding a team's index scans the scenario, so this caches the styles for a whole panel.
pub struct TeamStyles {
    teams: FxHashMap<ActorId, TeamStyle>,
    no_team: TeamStyle,
}

impl TeamStyles {
    pub fn new(ui: &Ui, world: &dyn WorldView) -> Self {
        let ids = world.teams();
        let styles = TeamStyle::for_teams(ui, ids.iter().map(|&id| world.name(id)));
        Self { teams: ids.into_iter().zip(styles).collect(), no_team: TeamStyle::no_team(ui) }
    }

    pub fn of(&self, world: &dyn WorldView, actor: ActorId) -> TeamStyle {
        let team = world.runtime().group_of(actor, GroupKind::Team);
        team.and_then(|team| self.teams.get(&team)).copied().unwrap_or(self.no_team)
    }
}
