use super::{EntityFile, Scope};
use crate::math::{Stream, rounded};
use crate::sim::tests::pick;
use crate::vintage_story::parameter::Parameter;

/// Ways that modders lay out the same creature.
pub const LAYOUTS: [&str; 5] = [
    include_str!("../../assets/entities/hen.json"),
    include_str!("../../assets/entities/arrow.json"),
    r#"{"code":"a","attributes":{},"client":{"behaviors":[{"code":"controlledphysics"}]},"server":{"behaviors":[{"code":"controlledphysics"}]}}"#,
    "{\r\n  code: 'a', /* c */\r\n  variantgroups: [{ code: 'k', states: ['x', 'y'] }],\r\n  attributesByType: { '*-x': { physics: { GRAVITYFACTOR: '2', } }, },\r\n  server: { behaviorsByType: { '*': [{\r\n    code: 'controlledphysics' // é\r\n  }] } },\r\n}",
    "{ code: 'a', variantgroups: [{ code: 'k', states: ['x', 'y'] }], attributes: { physics: { gravityFactor: 5 } }, attributes: null,
       behaviorConfigs: { passivephysics: { airDragFallingFactor: 2, gravityFactorByType: { '*': 3 } } }, server: { behaviors: [{ code: 'passivephysics' }] } }",
];

#[test]
fn set_then_read_gives_the_value_and_leaves_the_other_bytes() {
    let random = &mut Stream::new(3, 3);
    for text in LAYOUTS.into_iter().cycle().take(40) {
        let mut file = EntityFile::from_text("a.json", text).unwrap();
        for _ in 0..8 {
            let (variant, scope) = (random.below(file.variants.len()), pick(random, [Scope::Shared, Scope::Alone]));
            let mut wanted = file.resolve(variant).entity.parameters;
            let parameter = pick(random, Parameter::of(file.resolve(variant).entity.behavior.unwrap()));
            wanted[parameter] = rounded(random.between(0.0, 3.0), 3);
            let edited = file.set(variant, parameter, wanted[parameter], scope).unwrap();
            assert_eq!(edited.resolve(variant).entity.parameters, wanted);
            assert!(scope == Scope::Shared || file.also_changed_in(&edited, variant).is_none());
            let (before, mut after) = (&file.source().text, edited.source().text.bytes());
            assert!(
                before.bytes().filter(|byte| !b"0123456789.".contains(byte)).all(|byte| after.any(|kept| kept == byte)),
                "{}",
                edited.source().text
            );
            file = edited;
        }
    }
}

#[test]
fn one_click_fixes_remove_their_warnings() {
    let text = "{ code: 'a', stepHeight: 2,\n fallDamage: false,\n attributes: { physics: { airDragFactor: 4, wallDragFactr: 2 } },
        client: { behaviors: [{ code: 'controlledphysics', stepUpSpeed: 1 }] },
        server: { behaviors: [{ code: 'controlledphysics', gravityFactor: 3, collisionYExtra: 1 }, { code: 'helth' }] } }";
    let mut file = EntityFile::from_text("a.json", text).unwrap();
    for _ in 0..8 {
        file = file.repair(0, &file.all_warnings()[0]).unwrap();
    }
    let entity = file.resolve(0).entity;
    assert!(file.all_warnings().is_empty() && entity.has_health && entity.fall_damage_multiplier == 0.0);
    assert_eq!(
        [Parameter::StepHeight, Parameter::AirDragFallingFactor, Parameter::GravityFactor]
            .map(|key| entity.parameters[key]),
        [2.0, 4.0, 3.0]
    );
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.json");
    std::fs::write(&path, LAYOUTS[0]).unwrap();
    let edited = EntityFile::open(&path, None).unwrap().set(0, Parameter::StepHeight, 2.0, Scope::Shared).unwrap();
    std::fs::write(&path, LAYOUTS[1]).unwrap();
    assert!(edited.save().unwrap_err().message.contains("changed on disk"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), LAYOUTS[1]);
}

#[test]
fn a_replays_copy_of_an_entity_reads_back_the_same() {
    for entity in super::built_in_names().map(|name| super::built_in(name).unwrap().resolve(0).entity) {
        assert_eq!(
            EntityFile::from_text("copy", &super::to_json(&entity).to_string()).unwrap().resolve(0).entity,
            entity
        );
    }
}
