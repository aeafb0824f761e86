use adjutant_core::model::Choice;
use adjutant_project::{Project, check};

use super::task::{ObjectKind, Purpose};
use super::{KindPreset, TaskPreset};
use crate::samples;

#[track_caller]
fn assert_no_error(project: &Project, what: &str) {
    let problems = check(project, None).problems;
    let errors: Vec<_> = problems.iter().filter(|it| it.is_error()).collect();
    assert!(errors.is_empty(), "{what}: {errors:?}");
}

#[test]
fn whatever_it_is_called_a_preset_leaves_no_error() {
    for start in [Project::default(), samples::load("starter"), samples::load("colony")] {
        for name in ["Work", "a.b, \"c\"", "…", "水泵"] {
            let mut project = start.clone();
            for &purpose in Purpose::ALL {
                let objects = Some(ObjectKind::New(name.to_owned()));
                let id = project.free_id(adjutant_core::model::AssetKind::TaskType, name);
                let preset = TaskPreset { purpose, objects, ..TaskPreset::default() };
                preset.create(&mut project, &id, name);
            }
            for preset in KindPreset::ALL {
                preset.create(&mut project, name);
            }
            assert_no_error(&project, name);
        }
    }
}

#[test]
fn two_objects_of_one_name_share_no_tag() {
    let mut project = samples::load("starter");
    let [first, second] = [(); 2].map(|()| KindPreset::Object.create(&mut project, "Bed"));
    let tags = [first, second].map(|id| project.kinds.flat()[&id].tags[0].0.clone());
    assert_eq!(tags, ["Object.Bed", "Object.Bed2"]);
}

#[test]
fn two_new_objects_look_different() {
    let mut project = samples::load("starter");
    let [first, second] =
        ["Altar", "Well"].map(|name| KindPreset::Object.create(&mut project, name));
    assert_ne!(project.kinds.flat()[&first].icon, project.kinds.flat()[&second].icon);
}
