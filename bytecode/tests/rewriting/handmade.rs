//! Builds a class named `Handmade` from raw code, for shapes that javac never writes.

use precedent_bytecode::access::{PUBLIC, STATIC};

use crate::jvm::Program;

pub struct Handmade {
    major_version: u16,
    pub constants: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
}

/// Each method gets five stack slots and four locals.
#[derive(Default)]
pub struct Body<'a> {
    pub code: &'a [u8],
    /// The start, end and target of each catch-all.
    pub handlers: &'a [[u16; 3]],
    pub attributes: &'a [(&'a str, &'a [u8])],
}

pub const NAME: &str = "Handmade";

impl Handmade {
    pub fn new(major_version: u16) -> Self {
        Handmade { major_version, constants: Vec::new(), methods: Vec::new() }
    }

    pub fn class(&mut self, name: &str) -> [u8; 2] {
        let name = self.utf8(name);
        self.constant(7, &name)
    }

    pub fn field_ref(&mut self, name: &str, descriptor: &str) -> [u8; 2] {
        let parts = [self.class(NAME), self.name_and_type(name, descriptor)];
        self.constant(9, parts.as_flattened())
    }

    pub fn method_ref(&mut self, class: &str, name: &str, descriptor: &str) -> [u8; 2] {
        let parts = [self.class(class), self.name_and_type(name, descriptor)];
        self.constant(10, parts.as_flattened())
    }

    pub fn dynamic(&mut self, name: &str, descriptor: &str) -> [u8; 2] {
        let parts = [[0, 0], self.name_and_type(name, descriptor)];
        self.constant(17, parts.as_flattened())
    }

    pub fn utf8(&mut self, text: &str) -> [u8; 2] {
        self.constant(1, &[&count(text.len()), text.as_bytes()].concat())
    }

    pub fn method(&mut self, access: u16, name: &str, descriptor: &str, body: Body) {
        let handlers =
            body.handlers.iter().map(|&[start, end, target]| [start, end, target, 0].map(u16::to_be_bytes).concat());
        let attributes = body.attributes.iter().map(|(name, bytes)| self.attribute(name, bytes));
        let code = [vec![0, 5, 0, 4], sized(body.code), table(handlers), table(attributes)].concat();
        let header = [access.to_be_bytes(), self.utf8(name), self.utf8(descriptor), count(1)].concat();
        let code = self.attribute("Code", &code);
        self.methods.push([header, code].concat());
    }

    pub fn main(&mut self, body: Body) {
        self.method(PUBLIC | STATIC, "main", "([Ljava/lang/String;)V", body);
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let header = [PUBLIC.to_be_bytes(), self.class(NAME), self.class("java/lang/Object"), count(0), count(0)];
        let start =
            [[0xCA, 0xFE], [0xBA, 0xBE], [0, 0], self.major_version.to_be_bytes(), count(self.constants.len() + 1)];
        [start.concat(), self.constants.concat(), header.concat(), table(self.methods.into_iter()), vec![0, 0]].concat()
    }

    pub fn program(self) -> Program {
        Program::of_bytes(NAME, &self.bytes())
    }

    fn name_and_type(&mut self, name: &str, descriptor: &str) -> [u8; 2] {
        let parts = [self.utf8(name), self.utf8(descriptor)];
        self.constant(12, parts.as_flattened())
    }

    fn constant(&mut self, tag: u8, body: &[u8]) -> [u8; 2] {
        self.constants.push([&[tag], body].concat());
        count(self.constants.len())
    }

    fn attribute(&mut self, name: &str, body: &[u8]) -> Vec<u8> {
        [self.utf8(name).to_vec(), sized(body)].concat()
    }
}

pub mod op {
    pub const NOP: u8 = 0;
    pub const ACONST_NULL: u8 = 1;
    pub const ICONST_0: u8 = 3;
    pub const ICONST_1: u8 = 4;
    pub const LCONST_1: u8 = 10;
    pub const LDC: u8 = 18;
    pub const ILOAD_0: u8 = 26;
    pub const ILOAD_1: u8 = 27;
    pub const ALOAD_0: u8 = 42;
    pub const ALOAD_1: u8 = 43;
    pub const ALOAD_2: u8 = 44;
    pub const ILOAD_3: u8 = 29;
    pub const ISTORE_3: u8 = 62;
    pub const ASTORE_0: u8 = 75;
    pub const ASTORE_1: u8 = 76;
    pub const ASTORE_2: u8 = 77;
    pub const BASTORE: u8 = 84;
    pub const POP: u8 = 87;
    pub const POP2: u8 = 88;
    pub const DUP: u8 = 89;
    pub const DUP_X2: u8 = 91;
    pub const SWAP: u8 = 95;
    pub const IINC: u8 = 132;
    pub const IFEQ: u8 = 153;
    pub const IFGT: u8 = 157;
    pub const GOTO: u8 = 167;
    pub const JSR: u8 = 168;
    pub const RET: u8 = 169;
    pub const IRETURN: u8 = 172;
    pub const RETURN: u8 = 177;
    pub const GETFIELD: u8 = 180;
    pub const INVOKEVIRTUAL: u8 = 182;
    pub const INVOKESPECIAL: u8 = 183;
    pub const INVOKESTATIC: u8 = 184;
    pub const NEW: u8 = 187;
    pub const ATHROW: u8 = 191;
    pub const CHECKCAST: u8 = 192;
    pub const MONITORENTER: u8 = 194;
    pub const MONITOREXIT: u8 = 195;
    pub const GOTO_W: u8 = 200;
}

/// An instruction with a two-byte operand.
pub fn with(opcode: u8, [high, low]: [u8; 2]) -> Vec<u8> {
    vec![opcode, high, low]
}

fn count(count: usize) -> [u8; 2] {
    u16::try_from(count).unwrap().to_be_bytes()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

fn table(rows: impl ExactSizeIterator<Item = Vec<u8>>) -> Vec<u8> {
    count(rows.len()).into_iter().chain(rows.flatten()).collect()
}
