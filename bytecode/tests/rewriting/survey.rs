//! What a class alone says of its methods, and of its own structure.

use precedent_bytecode::{Class, structure_hash};

use crate::facts::facts_of_all;
use crate::jvm::Program;

#[test]
fn writers_and_captured_variables_are_found() {
    let facts = facts_of_all(&Program::target("Writers"));
    for (name, facts) in &facts {
        let captured =
            [("lambda$bound", 2), ("lambda$unbound", 1)].into_iter().find(|(start, _)| name.starts_with(start));
        let expected = (name.starts_with("writes"), captured.map_or(0, |(_, count)| count));
        assert_eq!((facts.may_write, facts.captured), expected, "{name}");
    }
}

#[test]
fn the_structure_changes_only_with_what_reflection_shows() {
    let source = r#"class Bean implements Cloneable {
        @interface Unseen {}
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        @interface Named { String[] value(); int rank(); }
        @Named(value = "a", rank = 1) java.util.List<String> items;
        Object first(int number) { return null; }
        void second() {}
    }"#;
    let hash = |source: &str| {
        structure_hash(&Class::parse(&Program::compile("Bean", source, &[]).main_bytes()).unwrap()).unwrap()
    };
    let original = hash(source);
    let edited = source
        .replace("void second() {}", "")
        .replace("@interface Unseen {}", "@interface Unseen {}\n\n@Unseen void second() { assert items != null; }")
        .replace("return null;", r#"return (Runnable) () -> System.out.println("text");"#);
    assert_eq!(hash(&edited), original);
    for (old, new) in
        [("Cloneable", "java.util.RandomAccess"), ("<String>", "<Long>"), ("int number", "long number"), ("= 1", "= 2")]
    {
        assert_ne!(hash(&source.replace(old, new)), original, "{new}");
    }
}
