//! The outline of a class file (JVMS 4.1).

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::code::Code;
use super::method::Method;
use super::pool::{Pool, text};
use super::reader::Reader;
use crate::{Malformed, PROBE_CLASS};

/// A parsed class. The code of its methods is decoded only when it is needed.
pub struct Class<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) pool: Pool<'a>,
    pub(crate) name: &'a [u8],
    /// The body of the attribute.
    pub(crate) bootstrap_methods: Option<&'a [u8]>,
    pub(crate) fields: Vec<Field<'a>>,
    major_version: u16,
    superclass: Option<&'a [u8]>,
    methods: Vec<Method<'a>>,
    source_file: Option<&'a [u8]>,
    has_nestmates: bool,
    method_handle_targets: OnceLock<FxHashSet<NameAndDescriptor<'a>>>,
}

pub(crate) struct Field<'a> {
    pub access: u16,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

/// Where the constant pool's count is, after the magic number and the version.
pub(crate) const POOL_COUNT_POSITION: usize = 8;

impl<'a> Class<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut reader = Reader::new(bytes);
        if reader.u32()? != 0xCAFE_BABE {
            return Err(Malformed("the magic number is wrong"));
        }
        let _minor_version = reader.u16()?;
        let major_version = reader.u16()?;
        let pool = Pool::parse(reader.u16()?, reader.rest())?;
        reader.take(pool.bytes().len())?;

        let _access = reader.u16()?;
        let name = pool.class_name(reader.u16()?)?;
        let superclass = pool.class_name(reader.u16()?).ok();
        reader.table(|interface| interface.u16().map(drop))?;
        let fields = reader.table(|field| Field::parse(field, &pool))?;
        let methods = reader.table(|method| Method::parse(method, &pool, bytes.len()))?;

        let mut source_file = None;
        let mut has_nestmates = false;
        let mut bootstrap_methods = None;
        for _ in 0..reader.u16()? {
            let attribute = reader.attribute()?;
            match pool.utf8(attribute.name_index)? {
                b"SourceFile" => source_file = Some(pool.utf8(Reader::new(attribute.body).u16()?)?),
                b"NestHost" | b"NestMembers" => has_nestmates = true,
                b"BootstrapMethods" => bootstrap_methods = Some(attribute.body),
                _ => {}
            }
        }
        reader.finish()?;
        let method_handle_targets = OnceLock::new();
        Ok(Class {
            bytes,
            pool,
            name,
            bootstrap_methods,
            fields,
            major_version,
            superclass,
            methods,
            source_file,
            has_nestmates,
            method_handle_targets,
        })
    }

    /// The name in internal form, such as `java/util/Map$Entry`.
    pub fn name(&self) -> Cow<'a, str> {
        text(self.name)
    }

    /// In internal form.
    pub fn superclass(&self) -> Option<Cow<'a, str>> {
        self.superclass.map(text)
    }

    pub fn source_file(&self) -> Option<Cow<'a, str>> {
        self.source_file.map(text)
    }

    /// Whether the constant pool already names the probe class.
    pub fn is_probed(&self) -> bool {
        self.pool.class_names().any(|name| name == PROBE_CLASS.as_bytes())
    }

    /// Whether other classes may call this one's private methods (JVMS 5.4.4).
    pub fn has_nestmates(&self) -> bool {
        self.has_nestmates
    }

    pub fn methods(&self) -> &[Method<'a>] {
        &self.methods
    }

    pub fn pool(&self) -> &Pool<'a> {
        &self.pool
    }

    /// The instructions of one of this class's methods, as JVMTI's `GetBytecodes` would give them.
    pub fn bytecodes(&self, method: &Method<'a>) -> Result<&'a [u8], Malformed> {
        Code::parse(self, method).map(|code| code.bytes)
    }

    /// Whether a method handle constant of this class names the method, as a lambda or a method reference does.
    pub fn is_method_handle_target(&self, method: &Method) -> bool {
        let targets = self.method_handle_targets.get_or_init(|| {
            let own = self.pool.method_handle_targets().filter(|target| target.class == self.name);
            own.map(|target| (target.name, target.descriptor)).collect()
        });
        targets.contains(&(method.name, method.descriptor))
    }

    /// The class file from its access flags on.
    pub(crate) fn after_pool(&self) -> &'a [u8] {
        &self.bytes[POOL_COUNT_POSITION + size_of::<u16>() + self.pool.bytes().len()..]
    }

    /// Classes older than Java 6 are verified by type inference, which ignores frames (JVMS 4.10).
    pub(crate) fn uses_frames(&self) -> bool {
        self.major_version >= 50
    }

    /// Whether the method starts with an uninitialised `this` (JVMS 4.10.1.6).
    pub(crate) fn starts_uninitialized(&self, method: &Method) -> bool {
        method.is_constructor() && self.name != b"java/lang/Object"
    }
}

type NameAndDescriptor<'a> = (&'a [u8], &'a [u8]);

impl<'a> Field<'a> {
    fn parse(reader: &mut Reader<'a>, pool: &Pool<'a>) -> Result<Self, Malformed> {
        let (access, name, descriptor) = (reader.u16()?, pool.utf8(reader.u16()?)?, pool.utf8(reader.u16()?)?);
        reader.table(|attribute| attribute.attribute().map(drop))?;
        Ok(Field { access, name, descriptor })
    }
}
