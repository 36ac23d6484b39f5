//! Reads the JDK's own class files, which load unseen. Asking the JDK for them could run an application's URL handler.

use std::fs::File;
use std::path::Path;

use memchr::memmem;
use memmap2::Mmap;

/// A class of `java.base` or `rt.jar`. `None` if it is stored compressed, as `jlink --compress` does.
pub fn read(java_home: &str, class: &str) -> Option<Vec<u8>> {
    // SAFETY: the running JVM depends on these files staying as they are.
    let map = |file| unsafe { Mmap::map(&File::open(Path::new(java_home).join("lib").join(file)).ok()?).ok() };
    match map("modules") {
        Some(image) => in_image(&image, &format!("/java.base/{class}.class")).map(<[u8]>::to_vec),
        None => in_jar(&map("rt.jar")?, &format!("{class}.class")).map(<[u8]>::to_vec),
    }
}

/// The format is that of `jdk.internal.jimage.BasicImageReader`: a perfect hash table of lists of attributes.
fn in_image<'a>(image: &'a [u8], path: &str) -> Option<&'a [u8]> {
    const HEADER_BYTES: usize = 28;
    const MULTIPLIER: u32 = 0x0100_0193;
    // Kinds of attribute.
    const OFFSET: usize = 5;
    const COMPRESSED_SIZE: usize = 6;
    const SIZE: usize = 7;

    let word = |at: usize| Some(u32::from_ne_bytes(*image.get(at..)?.first_chunk()?) as usize);
    let (length, locations_size, strings_size) = (word(16)?, word(20)?, word(24)?);
    if word(0)? != 0xCAFE_DADA || word(4)? >> 16 != 1 || length == 0 {
        return None;
    }
    let hash = |seed: u32| path.bytes().fold(seed, |hash, byte| hash.wrapping_mul(MULTIPLIER) ^ u32::from(byte));
    let slot = |seed| (hash(seed) & 0x7fff_ffff) as usize % length;
    let redirect = word(HEADER_BYTES + 4 * slot(MULTIPLIER))? as i32;
    let index = if redirect < 0 { !redirect as usize } else { slot(redirect as u32) };
    let locations = HEADER_BYTES + 8 * length;
    let mut rest = image.get(locations + word(HEADER_BYTES + 4 * (length + index))?..)?;
    let mut attributes = [0; 32];
    while let Some(&head) = rest.split_off_first().filter(|head| **head >> 3 != 0) {
        let bytes = rest.split_off(..usize::from(head & 7) + 1)?;
        attributes[usize::from(head >> 3)] = bytes.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
    }
    // A path that is not in the image leads to some other file. The caller goes by the name in the class file.
    let content = image.get(locations + locations_size + strings_size + attributes[OFFSET]..)?;
    content.get(..attributes[SIZE]).filter(|_| attributes[COMPRESSED_SIZE] == 0)
}

/// The last mention of a path is in the central directory, after its header (APPNOTE 4.3.12 and 4.3.7).
fn in_jar<'a>(jar: &'a [u8], path: &str) -> Option<&'a [u8]> {
    let number = |at: usize, width: usize| {
        Some(jar.get(at..at + width)?.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)))
    };
    let headers = memmem::rfind_iter(jar, path).filter_map(|name| name.checked_sub(46));
    let header = headers.into_iter().find(|&header| jar[header..].starts_with(b"PK\x01\x02"))?;
    let (method, size, local) = (number(header + 10, 2)?, number(header + 24, 4)?, number(header + 42, 4)?);
    let start = local + 30 + number(local + 26, 2)? + number(local + 28, 2)?;
    jar.get(start..start + size).filter(|_| method == 0)
}
