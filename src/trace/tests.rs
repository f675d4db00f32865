use super::{Format, Options, run};
use crate::scenario::Scenario;

#[test]
fn a_body_that_an_edit_removes_keeps_its_last_row_once() {
    for (step, ticks) in [(21, &[0, 5, 7][..]), (15, &[0, 5]), (16, &[0, 5])] {
        let text = format!(
            "{{ format: 1, seconds: 1, spawn: [{{ name: 'a', rules: 'minecraft', kind: 'arrow', position: [0, 9, 0] }}],
                edits: [{{ step: {step}, do: {{ remove: {{ body: 'a' }} }} }}] }}"
        );
        let (options, mut out) =
            (Options { format: Format::Jsonl, every: Some(5), last: true, only: None, count: false }, Vec::new());
        run(&Scenario::parse(&text).unwrap(), &options, &mut out).unwrap();
        let rows = serde_json::Deserializer::from_slice(&out).into_iter::<serde_json::Value>();
        assert_eq!(rows.map(|row| row.unwrap()["tick"].as_u64().unwrap()).collect::<Vec<_>>(), ticks, "step {step}");
    }
}
