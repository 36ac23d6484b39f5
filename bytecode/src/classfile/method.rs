//! A method's header (JVMS 4.6).

use std::borrow::Cow;
use std::ops::Range;

use super::access;
use super::pool::{Pool, text};
use super::reader::Reader;
use crate::Malformed;

pub struct Method<'a> {
    /// Bits of [`access`](crate::access). A static initialiser always has `STATIC`.
    pub access: u16,
    pub(crate) name: &'a [u8],
    pub(crate) descriptor: &'a [u8],
    /// Where the body of the `Code` attribute is in the class file.
    pub(crate) code: Option<Range<usize>>,
    /// The body of the `MethodParameters` attribute.
    pub(crate) parameters: Option<&'a [u8]>,
}

impl<'a> Method<'a> {
    pub fn name(&self) -> Cow<'a, str> {
        text(self.name)
    }

    pub fn descriptor(&self) -> Cow<'a, str> {
        text(self.descriptor)
    }

    pub fn is_static(&self) -> bool {
        self.access & access::STATIC != 0
    }

    pub fn is_constructor(&self) -> bool {
        self.name == b"<init>"
    }

    pub(crate) fn is_initializer(&self) -> bool {
        self.name == b"<clinit>"
    }

    pub(crate) fn is_private(&self) -> bool {
        self.access & access::PRIVATE != 0
    }

    /// javac names it `lambda$method$0`, and Kotlin `method$lambda$0`.
    pub(crate) fn is_lambda_of(&self, method: &Method) -> bool {
        let owner: &[u8] = match method.name {
            b"<init>" => b"new",
            b"<clinit>" => b"static",
            name => name,
        };
        let mut parts = self.name.split(|&byte| byte == b'$');
        [parts.next(), parts.next()] == [Some(&b"lambda"[..]), Some(owner)]
            || self.name.strip_prefix(owner).is_some_and(|rest| rest.starts_with(b"$lambda"))
    }

    /// `reader` must run to the end of the class file, which is `class_length` bytes long.
    pub(crate) fn parse(reader: &mut Reader<'a>, pool: &Pool<'a>, class_length: usize) -> Result<Self, Malformed> {
        let mut access = reader.u16()?;
        let name = pool.utf8(reader.u16()?)?;
        let descriptor = pool.utf8(reader.u16()?)?;
        // Before Java 7 an initialiser was static whatever its flags said (JVMS 2.9.2).
        if name == b"<clinit>" {
            access |= access::STATIC;
        }
        let mut method = Method { access, name, descriptor, code: None, parameters: None };
        for _ in 0..reader.u16()? {
            let attribute = reader.attribute()?;
            let end = class_length - reader.rest().len();
            match pool.utf8(attribute.name_index)? {
                b"Code" => method.code = Some(end - attribute.body.len()..end),
                b"MethodParameters" => method.parameters = Some(attribute.body),
                _ => {}
            }
        }
        Ok(method)
    }
}
