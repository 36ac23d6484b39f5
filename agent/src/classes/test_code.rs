//! Recognises test code by what it is, for when its location does not tell.

use std::fs;
use std::path::Path;

use memchr::memmem;
use precedent_bytecode::Class;

const FRAMEWORKS: &[&str] = &["org/junit/", "junit/framework/", "org/testng/", "spock/lang/"];

/// A library may extend a framework, as Mockito does, so in one only these make a class a test.
const TEST_ANNOTATIONS: &[&str] = &[
    "Lorg/junit/Test;",
    "Lorg/junit/jupiter/api/Test;",
    "Lorg/junit/jupiter/params/ParameterizedTest;",
    "Lorg/testng/annotations/Test;",
];

/// Bounds the search through superclasses and enclosing classes, which a damaged folder could make endless.
const MAX_RELATIVES: usize = 8;

pub fn declares_tests(bytes: &[u8]) -> bool {
    mentions_any(bytes, TEST_ANNOTATIONS)
}

/// Whether it names a test framework, or a class in `folder` that it extends or stands in does. Those are read from
/// their files, since which of them has loaded depends on the order of the tests.
pub fn uses_a_framework(bytes: &[u8], folder: Option<&Path>) -> bool {
    uses_within(MAX_RELATIVES, bytes, folder)
}

fn uses_within(steps: usize, bytes: &[u8], folder: Option<&Path>) -> bool {
    if mentions_any(bytes, FRAMEWORKS) {
        return true;
    }
    let (Some(folder), Ok(class), 1..) = (folder, Class::parse(bytes), steps) else { return false };
    let name = class.name();
    let outermost = name.split_once('$').map(|(outermost, _)| outermost);
    let superclass = class.superclass().filter(|superclass| !superclass.starts_with("java/"));
    let relatives = outermost.into_iter().chain(superclass.as_deref());
    let mut files = relatives.filter_map(|relative| fs::read(folder.join(format!("{relative}.class"))).ok());
    files.any(|relative| uses_within(steps - 1, &relative, Some(folder)))
}

fn mentions_any(bytes: &[u8], names: &[&str]) -> bool {
    names.iter().any(|name| memmem::find(bytes, name.as_bytes()).is_some())
}
