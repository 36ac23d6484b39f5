//! Walks a call's values, and finds each its place in the table.

use precedent_trace::{
    Call, Collection, CollectionKind, Data, Definitions, Ending, Layout, Outcome, Primitive, ShapeId, Value,
};

use super::{Member, NONE, ONE_CALL, Place, Shifts, Table};
use crate::invariants::column::{NOT_NULL, NULL, Rows, cell_of_primitive, cell_of_text, real_cell};
use crate::invariants::contents;
use crate::invariants::variable::{ELEMENT_STEPS, Sort, Variable};

const MAX_DEPTH: usize = 8;

impl Table {
    /// Adds rows, for which there must be [room](Table::room), and says whether the batch is full.
    #[inline]
    pub fn push(&mut self, call: &Call<'_>, ending: &Ending<'_>, shifts: impl Shifts) -> bool {
        let definitions = call.definitions;
        for (slot, value) in call.entry.iter().enumerate() {
            self.value(2 + 2 * slot as u32, value, definitions, shifts);
        }
        match ending.outcome {
            Outcome::Returned { value: Some(value), .. } => self.value(0, value, definitions, shifts),
            Outcome::Threw(exception) => self.contents(1, exception, definitions, shifts),
            _ => {}
        }
        if self.has_changes {
            // A call can change what a slot holds, but not which value it is.
            for (slot, value) in ending.exit.iter().enumerate() {
                self.contents(3 + 2 * slot as u32, value, definitions, shifts);
            }
        }
        self.end_rows(shifts)
    }

    /// Adds a row of slots that have no exit, and says whether the batch is full.
    pub fn push_entry<'a>(
        &mut self,
        slots: impl Iterator<Item = (usize, Value<'a>)>,
        definitions: &Definitions,
    ) -> bool {
        slots.for_each(|(slot, value)| self.member(2 + 2 * slot as u32, value, definitions, ONE_CALL));
        self.end_rows(ONE_CALL)
    }

    #[inline(always)]
    fn value(&mut self, place: u32, value: Value<'_>, definitions: &Definitions, shifts: impl Shifts) {
        let shape = value.shape();
        if let Some(shape) = shape {
            self.fill(place, Sort::Class, shifts, |_| shape.0.into());
        }
        let sort = match value.data() {
            Data::Integer(_) => Sort::Integer,
            Data::Boolean(_) => Sort::Boolean,
            Data::Char(_) => Sort::Char,
            Data::Float(_) => Sort::Float,
            Data::Double(_) => Sort::Real,
            Data::NotCaptured => return self.miss(place, shifts),
            Data::Null => return self.fill(place, Sort::Class, shifts, |_| NULL),
            Data::Masked | Data::Cycle => return self.fill(place, Sort::Class, shifts, |_| NOT_NULL),
            Data::Text(_) => return self.text(place, value, shape.map(|shape| &definitions[shape].layout), shifts),
            Data::Object(object) => {
                if let Some(identity) = object.identity().filter(|_| !object.is_held()) {
                    self.cell(place, Sort::Identity, identity.id as i64);
                }
                return self.contents(place, value, definitions, shifts);
            }
            Data::Collection(collection) => {
                if let Some(id) = collection.identity() {
                    self.cell(place, Sort::Identity, id as i64);
                }
                return self.collection(place, collection, definitions);
            }
        };
        self.fill(place, sort, shifts, |shift| cell_of_primitive(sort, value.shifted(shift).bits()));
    }

    #[inline(always)]
    fn text(&mut self, place: u32, value: Value<'_>, layout: Option<&Layout>, shifts: impl Shifts) {
        let text = |shift| value.shifted(shift).text();
        match layout {
            Some(Layout::Enum) => {}
            Some(Layout::Known(known, _)) if known.is_number() => {
                if let Ok(number) = text(0).kept.parse() {
                    self.cell(place, Sort::Real, real_cell(number));
                }
            }
            _ => self.fill(place, Sort::Length, shifts, |shift| text(shift).length.into()),
        }
        let column = self.column_of(place, Sort::Text);
        for (row, &shift) in (self.rows..).zip(shifts.as_ref()) {
            let (text, cell) = (text(shift), cell_of_text(text(shift)));
            self.put(column, row, cell);
            if self.bulks[column].keeps_text {
                self.bulks[column].keep(cell, text.kept, text.cut.is_none());
            }
        }
    }

    fn contents(&mut self, place: u32, value: Value<'_>, definitions: &Definitions, shifts: impl Shifts) {
        match (value.data(), value.shape()) {
            (Data::Object(object), Some(shape)) if object.inspected().next().is_some() => {
                let first = match self.places[place as usize].last_shape {
                    Some((last, first)) if last == shape => first,
                    _ if self.places[place as usize].variable.depth >= MAX_DEPTH => return,
                    _ => self.members_of(place, shape, definitions),
                };
                for (index, value) in (first..).zip(object.inspected()) {
                    match self.members[index] {
                        Member { place, column: NONE, .. } => self.member(place, value, definitions, shifts),
                        Member { column, sort, .. } => self.fill_column(column as usize, shifts, |shift| {
                            cell_of_primitive(sort, value.shifted(shift).bits())
                        }),
                    }
                }
            }
            (Data::Object(_), Some(shape)) if !matches!(definitions[shape].layout, Layout::Inspectors(_)) => {
                self.miss(place, shifts)
            }
            (Data::Collection(collection), _) => self.collection(place, collection, definitions),
            _ => {}
        }
    }

    /// A constructor's receiver at entry and an empty `Optional`'s value were not missed: there is none.
    #[inline(never)]
    fn miss(&mut self, place: u32, shifts: impl Shifts) {
        let variable = &self.places[place as usize].variable;
        if variable.depth > 0 && !variable.path.ends_with(".get()") {
            self.fill(place, Sort::Missed, shifts, |_| 0);
        }
    }

    /// Apart from [`Table::contents`], to keep its loop small.
    #[inline(never)]
    fn member(&mut self, place: u32, value: Value<'_>, definitions: &Definitions, shifts: impl Shifts) {
        self.value(place, value, definitions, shifts);
    }

    /// A map's keys are data, and never become part of a path.
    #[inline(never)]
    fn collection(&mut self, place: u32, collection: Collection<'_>, definitions: &Definitions) {
        self.cell(place, Sort::Size, collection.size().into());
        let own = &mut self.places[place as usize];
        own.unordered |= Rows::from(!collection.is_ordered()) << self.rows;
        if own.variable.depth >= MAX_DEPTH {
            return;
        }
        if let Some(cell) = (!own.is_element).then(|| contents::cell(collection)).flatten() {
            let column = self.cell(place, Sort::Contents, cell);
            let bulk = &mut self.bulks[column];
            if bulk.keeps_text && bulk.texts.iter().all(|known| known.cell != cell) {
                contents::spelled(collection).inspect(|text| bulk.keep(cell, text, true));
            }
        }
        let is_map = collection.kind() == CollectionKind::Map;
        for (index, element) in collection.elements().enumerate() {
            let step = if is_map { 1 + index % 2 } else { 0 };
            if self.places[place as usize].elements[step] == NONE {
                self.places[place as usize].elements[step] = self.step(place, ELEMENT_STEPS[step].to_owned());
            }
            self.value(self.places[place as usize].elements[step], element, definitions, ONE_CALL);
        }
    }

    #[inline(never)]
    fn members_of(&mut self, place: u32, shape: ShapeId, definitions: &Definitions) -> usize {
        let unused = self.members.len();
        let first = *self.members_by_shape.entry((place, shape)).or_insert(unused);
        if let (true, Layout::Inspectors(inspectors)) = (first == unused, &definitions[shape].layout) {
            for inspector in inspectors {
                // These would be taken for steps of a path.
                let member = self.step(place, format!(".{}", inspector.name.replace(['.', '[', ']'], "_")));
                let sort = match inspector
                    .primitive
                    .filter(|_| inspector.is_bare && !self.places[member as usize].is_element)
                {
                    Some(Primitive::Double) => Some(Sort::Real),
                    Some(Primitive::Float) => Some(Sort::Float),
                    Some(Primitive::Byte | Primitive::Short | Primitive::Int | Primitive::Long) => Some(Sort::Integer),
                    Some(Primitive::Boolean) => Some(Sort::Boolean),
                    Some(Primitive::Char) | None => None,
                };
                let column = sort.map_or(NONE, |sort| self.column_of(member, sort) as u32);
                self.members.push(Member { place: member, column, sort: sort.unwrap_or(Sort::Class) });
            }
        }
        self.places[place as usize].last_shape = Some((shape, first));
        first
    }

    fn step(&mut self, place: u32, step: String) -> u32 {
        *self.place_by_step.entry((place, step)).or_insert_with_key(|(_, step)| {
            let Place { variable: Variable { root, path, at_exit, .. }, collection, .. } = &self.places[place as usize];
            let variable = Variable::new(*root, &[path, step.as_str()].concat(), Sort::Class, *at_exit);
            self.places.push(Place::new(variable, if step.ends_with("[]") { place } else { *collection }));
            self.places.len() as u32 - 1
        })
    }
}
