//! Comparisons can be cancelled, and can vary every setting.

use adjutant_project::Progress;
use adjutant_sandbox::compare::{Error, Plan, SeedCount, Setting};

use crate::samples;

#[test]
fn cancelling_stops_a_run_that_has_begun() {
    let (project, progress) = (samples::load("colony"), Progress::default());
    let seeds = SeedCount::new(1).unwrap();
    let plan = Plan { scenario: "one_hour".into(), variations: Vec::new(), seeds };
    let outcome = std::thread::scope(|scope| {
        let running = scope.spawn(|| plan.run(&project, &progress));
        while progress.status().done == 0 && !running.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        running.join().unwrap()
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert!(progress.status().done < progress.status().total);
}

#[test]
fn every_setting_of_every_sample_has_one_name_and_takes_a_new_value() {
    for project in samples::names().map(samples::load) {
        let Some(scenario) = project.settings.opens_with.clone() else { continue };
        let all = Setting::all(&project, &scenario);
        for setting in &all {
            let name = setting.to_string();
            assert_eq!(all.iter().filter(|other| other.to_string() == name).count(), 1);
            let values = setting.values_to_try(&project, &scenario).unwrap();
            let other = setting.parse(&project, &scenario, &values[1].to_string()).unwrap();
            let mut edited = project.clone();
            setting.set(&mut edited, &scenario, other).unwrap();
            assert_ne!(other, values[0], "{name}");
            assert_eq!(setting.get(&edited, &scenario).unwrap(), values[1], "{name}");
        }
    }
}
