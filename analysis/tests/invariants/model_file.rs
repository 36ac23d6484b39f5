//! The witnesses as text.

use precedent_analysis::{Model, ParseError};

use crate::program::Java::*;
use crate::program::*;

#[test]
fn nonsense_is_refused() {
    let text = String::from_utf8(learn(&[call([Int(1)], Int(2))]).to_text()).unwrap();
    for line in [
        r#"fact []"#,
        r#"case ["fled",1]"#,
        r#"entry ["return",{"integer":[1,1,1]}]"#,
        r#"entry ["0",{"integer":[1,1,1]}]"#,
        r#"entry ["1",{"integer":["one",1,1]}]"#,
        r#"entry ["1",{"real":["one",1,1]}]"#,
        r#"entry ["1",{"integer":{"n":1,"runs":1}}]"#,
        r#"entry ["1",{"integer":{"n":2,"runs":1,"range":[[5,1,1],[4,1,1]]}}]"#,
        r#"entry ["1",{"text":{"n":1,"runs":1,"values":[]}}]"#,
        r#"entry ["1",{"class":{"n":1,"runs":1,"nulls":2}}]"#,
        r#"pairs [[0,9,[1,0,0,0,0]]]"#,
        r#"equations [[1,2,3,4]]"#,
        r#"points [[1.5,2.5]]"#,
        r#"line [[0,1],[]]"#,
    ] {
        let result = Model::from_text(&text.replace("\nend", &format!("\n{line}\nend")));
        assert!(matches!(result, Err(ParseError::Damaged { .. })), "{line}");
    }
}

#[test]
fn map_keys_do_not_grow_the_model() {
    let model = learn(&times(2000, |i| call([Map(vec![(text(i), Boxed(i))])], Null)));
    assert!(model.to_text().len() < 1000);
}

#[test]
fn a_method_with_a_bean_stays_small() {
    let order = |i: i64| {
        let [id, price, units] = [Int(i), Double(i as f64 * 1.25), Int(i % 7)];
        bean([("getId()", id), ("getName()", text(i)), ("getPrice()", price), ("getUnits()", units)])
    };
    for calls in [1, 2, 500] {
        let model = learn_twice(&times(calls, |i| call([order(i), Int(i % 5)], Int(i * 3))));
        assert!(model.to_text().len() < 2000, "{}", model.to_text().len());
    }
}
