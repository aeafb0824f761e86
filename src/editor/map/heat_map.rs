//! Colors each place of the selected `BestPlace` by its score.

use adjutant_core::model::{AssetKind, Expr, Location, Real, TreeId, Walk, either_tree};
use adjutant_core::runtime::judging::{PlaceScores, PlaceVerdict};
use adjutant_core::runtime::{ActorId, GroupKind, Host};
use adjutant_nav::tile_of;
use adjutant_project::Project;
use adjutant_sandbox::WorldView;
use egui::{Mesh, Pos2, Rect, Response, Sense, Stroke, Ui, UiBuilder, Vec2};

use super::camera::Projection;
use crate::editor::debugger::{causes_ui, why};
use crate::editor::judging;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::editor::workspace::Workspace;

#[derive(Default)]
pub struct HeatMap {
    /// The query, and the tree whose variables it reads. It stays while a scene is in focus, so that
    /// the designer can select and drag actors.
    query: Option<(Expr, Option<TreeId>)>,
    is_dismissed: bool,
    /// The actor that is taken for the target, since the unit does not run the tree.
    stand_in: Option<ActorId>,
    /// The unit and the moment for which the scores were worked out.
    scores: Option<((ActorId, WorldVersion), Option<PlaceScores>)>,
}

/// Tells one state of a world from another: its version, and how far actors are being dragged.
#[derive(Clone, Copy, PartialEq)]
pub struct WorldVersion(pub egui::Id, pub Location);

/// The world that is judged.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a dyn WorldView,
    pub host: &'a dyn Host,
    pub project: &'a Project,
    pub selection: &'a [ActorId],
    pub moment: WorldVersion,
    /// In Edit, a foe is selected to drag it about, and not to see its own places.
    pub keeps_team: bool,
}

impl HeatMap {
    /// Takes the first `BestPlace` of whatever the inspector shows.
    pub fn follow_focus(&mut self, workspace: &Workspace) {
        let (focus, project) = (&workspace.focus, workspace.document.project());
        let (kind, tree) = (
            focus.asset().map(|it| it.kind),
            focus.tree.as_ref().and_then(|id| project.trees.get(id)),
        );
        let found = match (tree, focus.nodes.first(), kind) {
            (Some(tree), Some(path), _) => {
                either_tree!(&**tree, tree => tree.node(path).cloned().and_then(first_query))
            }
            (_, _, Some(AssetKind::Map | AssetKind::Scenario)) => return,
            (Some(tree), _, Some(AssetKind::Tree)) => either_tree!(&**tree, tree => {
                first_query(tree.evaluators.clone()).or_else(|| first_query(tree.variables.clone()))
            }),
            _ => None,
        };
        let query = found.map(|expr| (expr, focus.tree.clone()));
        if query != self.query {
            *self = Self { query, ..Self::default() };
        }
    }

    pub fn is_shown(&self) -> bool {
        self.query.is_some() && !self.is_dismissed
    }

    pub fn paint(&mut self, ui: &Ui, proj: Projection, scene: Scene<'_>) -> Option<()> {
        let (query, tree) = self.query.as_ref().filter(|_| !self.is_dismissed)?;
        let (runtime, mut preferred) = (scene.world.runtime(), scene.selection.to_vec());
        let last = self.scores.as_ref().map(|((unit, _), _)| *unit);
        if let Some(last) = last.filter(|&it| scene.keeps_team && runtime.contains(it)) {
            let team = |actor: ActorId| runtime.group_of(actor, GroupKind::Team);
            preferred.retain(|&actor| team(actor) == team(last));
            preferred.push(last);
        }
        let unit = judging::unit_for(runtime, tree.as_ref(), &preferred)?;
        self.scores.take_if(|(key, _)| *key != (unit, scene.moment));
        let (_, scores) = self.scores.get_or_insert_with(|| {
            let view = judging::viewpoint_of(runtime, scene.host, unit, tree.as_ref());
            self.stand_in =
                judging::nearest_foe(runtime, scene.host, unit).filter(|_| !view.is_live);
            ((unit, scene.moment), view.place_scores(query))
        });
        let (scores, colors, mut mesh) = (scores.as_ref()?, palette(ui), Mesh::default());
        let (low, high) = range(scores).unwrap_or_default();
        for &(at, verdict) in &scores.places {
            let center = proj.to_screen(at);
            let (side, color) = match verdict {
                PlaceVerdict::Scored(score) => {
                    let share = if high > low {
                        Real::new((score - low) / (high - low)).get() as f32
                    } else {
                        1.0
                    };
                    let color = colors.distance_field.lerp_to_gamma(colors.good.text, share);
                    (
                        if at.flat() == at.tile_center() { 0.94 } else { 0.5 },
                        color.gamma_multiply(0.18 + 0.5 * share),
                    )
                }
                _ => (0.16, colors.bad.text.gamma_multiply(0.6)),
            };
            mesh.add_colored_rect(
                Rect::from_center_size(center, Vec2::splat(side * proj.tile_size)),
                color,
            );
        }
        ui.painter().add(mesh);
        let radius = (0.42 * proj.tile_size).max(5.0);
        ui.painter().circle_stroke(
            proj.to_screen(scores.best?),
            radius,
            Stroke::new(2.0, colors.strong),
        );
        Some(())
    }

    /// Shows what the colors mean, in a chip that hides them.
    pub fn legend_ui(&mut self, ui: &mut Ui, corner: Pos2, world: &dyn WorldView) {
        let Some(((unit, _), scores)) = self.scores.as_ref().filter(|_| self.is_shown()) else {
            return;
        };
        let result = match scores.as_ref().map(|it| it.best.zip(range(it))) {
            None => "it has no places".to_owned(),
            Some(None) => "no place passes".to_owned(),
            Some(Some((best, (_, high)))) => {
                format!("{best} is best, with {}", Real::hundredths(high))
            }
        };
        let against = self.stand_in.map(|it| format!(" against {}", world.name(it)));
        let text =
            format!("Places for {}{}: {result}", world.name(*unit), against.unwrap_or_default());
        let has_best = scores.as_ref().is_some_and(|it| it.best.is_some());
        let tone = if has_best { palette(ui).good } else { palette(ui).warning };
        let room =
            Rect::from_min_size(corner, egui::vec2(ui.clip_rect().right() - corner.x, theme::ROW));
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("heat map").max_rect(room));
        let chip =
            widgets::named(widgets::chip(ui, &format!("{text}  ×"), tone, Sense::click()), &text);
        let help = "Greener is better, and a red dot is ruled out. Point at a place for its score. Click to hide.";
        self.is_dismissed = chip.on_hover_text(help).clicked();
    }

    /// Explains the place under the pointer. Returns `None` if there is none.
    pub fn tooltip(&self, response: &Response, proj: Projection, scene: Scene<'_>) -> Option<()> {
        let ((query, tree), pointer) = (
            self.query.as_ref().filter(|_| !self.is_dismissed)?,
            proj.to_world(response.hover_pos().filter(|_| !response.dragged())?),
        );
        let ((unit, _), scores) = self.scores.as_ref()?;
        let near =
            scores.as_ref()?.places.iter().filter(|(at, _)| tile_of(*at) == tile_of(pointer));
        let &place = near.min_by(|a, b| a.0.distance(pointer).total_cmp(&b.0.distance(pointer)))?;
        response.clone().on_hover_ui_at_pointer(|ui| {
            let view =
                judging::viewpoint_of(scene.world.runtime(), scene.host, *unit, tree.as_ref());
            let by = why::Searcher { unit: *unit, tree: tree.as_ref() };
            ui.set_min_width(300.0);
            causes_ui(
                ui,
                why::place_cause(scene.world, scene.project, (&view, by), query, place).as_slice(),
                None,
            );
        });
        Some(())
    }
}

fn first_query(mut holder: impl Walk) -> Option<Expr> {
    let mut found = None;
    holder.for_each_expr(|expr| {
        expr.visit_mut(&mut |part| {
            if found.is_none() && matches!(part, Expr::BestPlace { .. }) {
                found = Some(part.clone());
            }
        });
    });
    found
}

/// Returns the lowest and the highest score.
fn range(scores: &PlaceScores) -> Option<(f64, f64)> {
    let values = scores.places.iter().filter_map(|(_, verdict)| match *verdict {
        PlaceVerdict::Scored(score) => Some((score, score)),
        _ => None,
    });
    values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
