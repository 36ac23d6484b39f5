//! Writes events as a `.dtrace` of format 2. A declaration must list every variable that its samples ever show, so
//! the events pass twice: through a [`Census`], and then through its [`Writer`].

mod cells;
mod places;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use precedent_trace::{Call, Ending, Method, MethodKind, Observer, Outcome, Slots, Value, java_type};

use self::cells::cell;
use self::places::{Aspect, Column, Place};
use super::literals::NONSENSICAL;
use super::sample::NONCE_LINE;

/// By the routine's name.
#[derive(Default)]
pub struct Census(BTreeMap<String, Routine>);

pub struct Writer<'a> {
    output: &'a mut dyn Write,
    routines: BTreeMap<String, Columns>,
    /// The nonces of the open calls, by lane.
    nonces: Vec<Vec<u64>>,
    calls: u64,
    written: io::Result<()>,
}

struct Routine {
    slots: Vec<(String, Place)>,
    result: Option<Place>,
    exits: BTreeSet<u32>,
    is_constructor: bool,
}

struct Columns {
    slots: Vec<Vec<Column>>,
    result: Vec<Column>,
    /// A constructor has no receiver yet at entry.
    first_slot_at_entry: usize,
}

impl Census {
    /// Writes the declarations.
    pub fn into_writer(self, output: &mut dyn Write) -> io::Result<Writer<'_>> {
        writeln!(output, "decl-version 2.0\nvar-comparability none\n")?;
        let mut routines = BTreeMap::new();
        for (name, routine) in self.0 {
            let columns = Columns {
                slots: routine.slots.iter().map(|(name, place)| place.columns(name)).collect(),
                result: routine.result.map(|place| place.columns("return")).unwrap_or_default(),
                first_slot_at_entry: routine.is_constructor.into(),
            };
            let at_entry = columns.slots[columns.first_slot_at_entry..].iter().flatten();
            declare(output, &format!("{name}:::ENTER\nppt-type enter"), at_entry)?;
            for exit in routine.exits {
                let at_exit = columns.slots.iter().flatten().chain(&columns.result);
                declare(output, &format!("{name}:::EXIT{exit}\nppt-type subexit"), at_exit)?;
            }
            routines.insert(name, columns);
        }
        Ok(Writer { output, routines, nonces: Vec::new(), calls: 0, written: Ok(()) })
    }
}

impl Observer for Census {
    fn entered(&mut self, _call: &Call<'_>) {}

    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let method = &call.definitions[call.method];
        if method.kind == MethodKind::Initializer {
            return;
        }
        let routine = self.0.entry(routine_name(method)).or_insert_with(|| Routine::of(method));
        routine.exits.extend((0..method.return_lines.len().max(1)).map(|exit| exit_number(method, exit)));
        for slots in [call.entry, ending.exit] {
            let places = routine.slots.iter_mut().zip(slots.iter());
            places.for_each(|((_, place), value)| place.take(value, call.definitions, false));
        }
        if let (Outcome::Returned { value: Some(value), .. }, Some(place)) = (ending.outcome, &mut routine.result) {
            place.take(value, call.definitions, false);
        }
    }
}

impl Routine {
    fn of(method: &Method) -> Routine {
        let receiver = method.has_receiver().then(|| format!("L{};", method.class));
        let types = receiver.iter().chain(method.parameters.iter().map(|parameter| &parameter.descriptor));
        Routine {
            slots: method.slot_names().map(str::to_owned).zip(types.map(|kind| Place::of_type(kind))).collect(),
            result: (method.result != "V").then(|| Place::of_type(&method.result)),
            exits: BTreeSet::new(),
            is_constructor: method.kind == MethodKind::Constructor,
        }
    }
}

impl Writer<'_> {
    pub fn finish(self) -> io::Result<()> {
        self.written
    }

    /// `exit` is the return instruction, the slots then and the result.
    fn write(
        &mut self,
        call: &Call<'_>,
        nonce: u64,
        exit: Option<(u32, Slots<'_>, Option<Value<'_>>)>,
    ) -> io::Result<()> {
        let method = &call.definitions[call.method];
        let name = routine_name(method);
        let Some(columns) = self.routines.get(&name) else { return Ok(()) };
        match exit {
            None => write!(self.output, "{name}:::ENTER")?,
            Some((instruction, ..)) => {
                write!(self.output, "{name}:::EXIT{}", exit_number(method, instruction as usize))?
            }
        }
        writeln!(self.output, "\n{NONCE_LINE}{nonce}")?;
        let mut write = |column: &Column, value: Option<Value<'_>>| match value
            .and_then(|value| cell(value, &column.steps, column.aspect, call.definitions))
        {
            Some(literal) => writeln!(self.output, "{}\n{literal}\n1", column.name),
            None => writeln!(self.output, "{}\n{NONSENSICAL}\n2", column.name),
        };
        let (slots, first_slot) = exit.map_or((call.entry, columns.first_slot_at_entry), |(_, slots, _)| (slots, 0));
        for (slot, slot_columns) in columns.slots.iter().enumerate().skip(first_slot) {
            for column in slot_columns {
                // An argument stays the same object, however its content changes.
                let is_identity = column.steps.is_empty() && matches!(column.aspect, Aspect::Hashcode);
                let is_as_at_entry = is_identity && slot >= columns.first_slot_at_entry;
                write(column, if is_as_at_entry { call.entry } else { slots }.get(slot))?;
            }
        }
        if let Some((.., result)) = exit {
            columns.result.iter().try_for_each(|column| write(column, result))?;
        }
        writeln!(self.output)
    }
}

impl Observer for Writer<'_> {
    fn entered(&mut self, call: &Call<'_>) {
        self.nonces.resize_with(self.nonces.len().max(call.lane + 1), Vec::new);
        self.nonces[call.lane].push(self.calls);
        if self.written.is_ok() {
            self.written = self.write(call, self.calls, None);
        }
        self.calls += 1;
    }

    /// The format has no record for a call that throws.
    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        let nonce = self.nonces[call.lane].pop();
        if let (Some(nonce), Outcome::Returned { instruction, value }, Ok(())) = (nonce, ending.outcome, &self.written)
        {
            self.written = self.write(call, nonce, Some((instruction, ending.exit, value)));
        }
    }
}

fn declare<'a>(output: &mut dyn Write, head: &str, mut columns: impl Iterator<Item = &'a Column>) -> io::Result<()> {
    writeln!(output, "ppt {head}")?;
    columns.try_for_each(|column| write!(output, "variable {}\n{}", column.name, column.declaration))?;
    writeln!(output)
}

/// As Chicory, Daikon's front end for Java, spells it: `shop.Cart.Cart(int,\_java.lang.String)`.
fn routine_name(method: &Method) -> String {
    let simple_class = method.class.rsplit('.').next().unwrap_or_default();
    let name = if method.kind == MethodKind::Constructor { simple_class } else { &method.name };
    let types: Vec<String> = method.parameters.iter().map(|parameter| java_type(&parameter.descriptor)).collect();
    escaped_name(&format!("{}.{name}({})", method.class, types.join(", ")))
}

fn exit_number(method: &Method, instruction: usize) -> u32 {
    method.return_lines.get(instruction).copied().flatten().unwrap_or(0)
}

fn escaped_name(name: &str) -> String {
    name.replace('\\', r"\\").replace(char::is_whitespace, r"\_")
}
