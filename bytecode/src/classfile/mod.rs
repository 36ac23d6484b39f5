//! Reads the class file format (JVMS 4) in place.

pub mod access;
pub mod class;
pub mod code;
pub mod descriptor;
pub mod instruction;
pub mod lines;
pub mod method;
pub mod opcode;
pub mod pool;
pub mod reader;
pub mod stack_effect;
pub mod stack_map;
