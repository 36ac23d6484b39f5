//! Programs for the code that the JDK would generate at a call site.

use super::{Dispatch, Lambda, MemberName, Operation, Program, Reference};
use crate::classfile::descriptor::{parameter_slots, parameters, result, slots};
use crate::classfile::instruction::{Kind, Local};
use crate::classfile::opcode::{F2D, I2D, I2F, I2L, L2D, L2F};

const BUILDER: &str = "java/lang/StringBuilder";
const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "Ljava/lang/String;";

/// Each primitive's descriptor, its box, and the method that unboxes it.
const BOXES: [(&str, &str, &str); 8] = [
    ("Z", "java/lang/Boolean", "booleanValue"),
    ("B", "java/lang/Byte", "byteValue"),
    ("C", "java/lang/Character", "charValue"),
    ("S", "java/lang/Short", "shortValue"),
    ("I", "java/lang/Integer", "intValue"),
    ("J", "java/lang/Long", "longValue"),
    ("F", "java/lang/Float", "floatValue"),
    ("D", "java/lang/Double", "doubleValue"),
];

impl Program {
    /// Takes the arguments of a call site with this descriptor.
    pub fn concatenation(pieces: &[Vec<u8>], descriptor: &str) -> Program {
        let append = |of: &str| MemberName::new(BUILDER, "append", &format!("({of})L{BUILDER};"));
        let mut program = Program { locals: parameter_slots(descriptor.as_bytes()), steps: Vec::new() };
        program.allocate(BUILDER);
        program.call(Dispatch::Special, MemberName::new(BUILDER, "<init>", "()V"));
        let mut arguments = parameters(descriptor).zip(Local::of_parameters(descriptor.as_bytes(), true));
        for piece in pieces {
            if !piece.is_empty() {
                program.obtain(0, 1, false, Reference::Text(piece.clone()));
                program.call(Dispatch::Virtual, append(STRING));
            }
            if let Some((argument, (_, local))) = arguments.next() {
                program.load(local);
                let appended = match argument {
                    "B" | "S" => "I",
                    _ if is_primitive(argument) || argument == STRING => argument,
                    _ => OBJECT,
                };
                program.call(Dispatch::Virtual, append(appended));
            }
        }
        program.call(Dispatch::Virtual, MemberName::new(BUILDER, "toString", &format!("(){STRING}")));
        program.push(Operation::Return, 1, 1);
        program
    }

    /// The interface's method, with the conversions of `LambdaMetafactory`. Its receiver holds what was captured.
    pub fn lambda(lambda: &Lambda) -> Program {
        let Lambda { erased, instantiated, dispatch, target, .. } = lambda;
        let mut program = Program { locals: 1 + parameter_slots(erased.as_bytes()), steps: Vec::new() };
        let (owner, constructs) = (descriptor_of(&target.class), target.name == "<init>");
        if constructs {
            program.allocate(&target.class);
        }
        program.push(Operation::Captured, 0, 0);
        let receiver = (*dispatch != Dispatch::Static && !constructs).then_some(owner.as_str());
        let taken: Vec<&str> = receiver.into_iter().chain(parameters(&target.descriptor)).collect();
        let captured = taken.len().saturating_sub(parameters(erased).count());
        let given = parameters(erased).zip(Local::of_parameters(erased.as_bytes(), false));
        for (((declared, (_, local)), actual), wanted) in given.zip(parameters(instantiated)).zip(&taken[captured..]) {
            program.load(local);
            program.convert(declared, actual);
            if is_primitive(actual) || is_primitive(wanted) {
                program.convert(actual, wanted);
            }
        }
        program.call(*dispatch, target.clone());
        let returned = result(erased);
        if returned != "V" {
            program.convert(if constructs { &owner } else { result(&target.descriptor) }, returned);
        }
        program.push(Operation::Return, slots(returned.as_bytes()), (!is_primitive(returned)).into());
        program
    }

    /// Leaves the object twice, for its constructor and for later.
    fn allocate(&mut self, class: &str) {
        self.push_linked(Operation::New, 0, Reference::New(class.to_owned()));
        self.push(Operation::Duplicate, 1, 1);
    }

    fn convert(&mut self, from: &str, to: &str) {
        let box_of = |primitive| BOXES.iter().find(|(known, ..)| *known == primitive);
        match (box_of(from), box_of(to)) {
            _ if from == to => {}
            (Some(_), Some(_)) => self.widen(from, to),
            (Some((_, class, _)), None) => {
                self.call(Dispatch::Static, MemberName::new(class, "valueOf", &format!("({from})L{class};")))
            }
            (None, Some(wanted)) => {
                let known = BOXES.iter().find(|(_, class, _)| descriptor_of(class) == from);
                let (primitive, class, method) = known.unwrap_or(wanted);
                self.convert(from, &descriptor_of(class));
                self.call(Dispatch::Virtual, MemberName::new(class, method, &format!("(){primitive}")));
                self.widen(primitive, to);
            }
            (None, None) if to == OBJECT => {}
            (None, None) => {
                let class = to.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(to);
                self.push_linked(Operation::Cast, 0, Reference::Class(class.to_owned()));
            }
        }
    }

    fn widen(&mut self, from: &str, to: &str) {
        let (from, to) = (Kind::of(from.as_bytes()), Kind::of(to.as_bytes()));
        let opcode = match (from, to) {
            (Kind::Int, Kind::Long) => I2L,
            (Kind::Int, Kind::Float) => I2F,
            (Kind::Int, Kind::Double) => I2D,
            (Kind::Long, Kind::Float) => L2F,
            (Kind::Long, Kind::Double) => L2D,
            (Kind::Float, Kind::Double) => F2D,
            _ => return,
        };
        self.compute(opcode, from.slots(), from.slots(), to.slots());
    }
}

fn is_primitive(descriptor: &str) -> bool {
    descriptor.len() == 1
}

fn descriptor_of(class: &str) -> String {
    if class.starts_with('[') { class.to_owned() } else { format!("L{class};") }
}
