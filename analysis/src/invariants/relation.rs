//! The witnesses for a pair of variables, over the calls that had both.

use super::arithmetic::ExactHull;
use super::column::{Column, Rows, each_row, highest_cell, rows_where, variety_bit};
use super::law::{Law, Operand, Oriented, divides};
use super::scans;
use super::summary::{Literal, Summary};
use super::variable::{Sort, Variable};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Relation {
    pub order: Order,
    pub laws: Laws,
    /// For two sequences of whole numbers: the line through their elements, taken pair by pair.
    pub line: Option<Box<ExactHull>>,
}

/// How two single values compared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Order {
    /// How often the left value was below, equal to and above the right one.
    pub below: u64,
    pub equal: u64,
    pub above: u64,
    /// The variety of the values at which the two were equal.
    pub ties: u32,
    /// How much a whole number grew from entry to exit, if that was always the same and not zero.
    pub step: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Laws {
    /// By position among the pair's laws.
    pub broken: u16,
    pub calls: u64,
    /// See [`Operand::evidence`].
    pub telling: u32,
}

/// What decides which witnesses a pair has.
#[derive(Clone)]
pub(super) struct PairKind {
    pub laws: Vec<Oriented>,
    has_order: bool,
    has_step: bool,
    has_line: bool,
    /// For a text at entry and at exit: its laws are about the calls that changed it.
    follows_changes_only: bool,
}

impl PairKind {
    pub fn of(left: &Variable, right: &Variable) -> PairKind {
        let is_whole = left.sort.family() == Sort::Integer;
        PairKind {
            laws: super::law::laws_between(left, right),
            follows_changes_only: left.sort == Sort::Text && !left.is_element() && right.is_exit_of(left),
            has_order: !left.is_element() && !right.is_element(),
            has_step: is_whole && right.is_exit_of(left),
            has_line: left.is_element() && right.is_element() && left.sort == Sort::Integer,
        }
    }
}

impl Relation {
    pub fn absorb(&mut self, kind: &PairKind, left: Column<'_>, right: Column<'_>) {
        if kind.has_order && self.order != Order::BROKEN {
            self.order.absorb(kind, left, right);
        }
        let mut rows = Operand::shared_rows(left, right);
        if kind.follows_changes_only {
            rows = rows_where(rows, |row| left.cells[row] != right.cells[row]);
        }
        if !kind.laws.is_empty() && self.laws != Laws::BROKEN {
            self.laws.absorb_rows(&kind.laws, rows, left, right);
        }
        if kind.has_line && rows != 0 {
            let line = self.line.get_or_insert_with(|| Box::new(ExactHull::new(2)));
            for row in each_row(rows) {
                if line.is_full() {
                    break;
                } else if left.at(row).len() != right.at(row).len()
                    || (left.bulk.ordered & right.bulk.ordered) >> row & 1 == 0
                {
                    **line = ExactHull::full(2);
                }
                left.at(row).iter().zip(right.at(row)).for_each(|(&left, &right)| line.add(&[left, right]));
            }
        }
    }

    /// That of a single value with itself, as when one column serves it at entry and at exit.
    pub fn with_itself(summary: &Summary) -> Relation {
        Relation {
            order: Order { equal: summary.count, ties: summary.variety, ..Order::default() },
            ..Relation::default()
        }
    }

    /// Whether no later call can change it.
    pub fn is_settled(&self, kind: &PairKind) -> bool {
        (!kind.has_order || self.order == Order::BROKEN)
            && (kind.laws.is_empty() || self.laws == Laws::BROKEN)
            && (!kind.has_line || self.line.as_ref().is_some_and(|line| line.is_full()))
    }

    pub fn merge(&mut self, other: &Relation, kind: &PairKind) {
        self.order = self.order.merged(other.order);
        let (calls, telling) =
            (self.laws.calls.saturating_add(other.laws.calls), self.laws.telling | other.laws.telling);
        self.laws = Laws { broken: self.laws.broken | other.laws.broken, calls, telling }.normalised(kind.laws.len());
        if let Some(line) = &other.line {
            let own = self.line.get_or_insert_with(|| Box::new(ExactHull::new(2)));
            line.points().iter().for_each(|point| own.add(point));
        }
    }

    /// The likeliest relation, given the summaries alone. Most pairs have it, so the model need not store them.
    pub fn presumed(kind: &PairKind, sort: Sort, is_twin: bool, left: &Summary, right: &Summary) -> Relation {
        let count = left.count.min(right.count);
        let looks_alike = left.variety == right.variety && (is_twin || left.variety.count_ones() == 1);
        let step = |entry: i64, exit: i64| exit.checked_sub(entry).filter(|_| kind.has_step);
        let order = match left.range.zip(right.range) {
            _ if !kind.has_order => Order::default(),
            Some(([_, high], [low, _])) if high.value < low.value => {
                Order { below: count, step: step(high.value, low.value), ..Order::default() }
            }
            Some(([low, _], [_, high])) if low.value > high.value => {
                Order { above: count, step: step(low.value, high.value), ..Order::default() }
            }
            _ if looks_alike => Order { equal: count, ties: left.variety, ..Order::default() },
            _ => Order::BROKEN,
        };
        let mut laws = if kind.laws.is_empty() || kind.follows_changes_only && looks_alike {
            Laws::default()
        } else {
            Laws::BROKEN
        };
        if let (Some(left), Some(right), true) =
            (left.only_value(), right.only_value(), kind.has_order && laws == Laws::BROKEN)
        {
            let operands = [&left.value, &right.value].map(|literal| match literal {
                Literal::Text(text) => Operand::Text(text),
                Literal::Cell(cell) | Literal::Contents(cell, _) => Operand::Single(*cell),
            });
            laws = Laws::default();
            laws.absorb(&kind.laws, [operands].into_iter(), sort);
            laws.calls *= count;
        }
        Relation { order, laws, line: kind.has_line.then(|| Box::new(ExactHull::full(2))) }
    }
}

impl Order {
    /// No comparison holds, and no later call can change that.
    pub const BROKEN: Order = Order { below: 1, equal: 0, above: 1, ties: 0, step: None };

    pub fn count(self) -> u64 {
        self.equal.saturating_add(self.below).saturating_add(self.above)
    }

    pub fn is_always_equal(self) -> bool {
        self.equal > 0 && self.equal == self.count()
    }

    pub fn normalised(self) -> Order {
        if self.below > 0 && self.above > 0 { Order::BROKEN } else { self }
    }

    fn absorb(&mut self, kind: &PairKind, left: Column<'_>, right: Column<'_>) {
        let (rows, top) = (left.present & right.present, highest_cell(left.sort));
        let (mut batch, mut has_lone_nan) = (Order::default(), false);
        // One column may serve a value at entry and at exit.
        if !std::ptr::eq(left.cells, right.cells) {
            batch.below = left.count_beside(right, |left, right| left < right);
            batch.above = left.count_beside(right, |left, right| left > right);
            has_lone_nan = top < i64::MAX && left.count_beside(right, |left, right| (left > top) != (right > top)) > 0;
        }
        batch.equal = u64::from(rows.count_ones()) - batch.below - batch.above;
        if has_lone_nan || batch.equal < batch.count() && !left.sort.is_ordered() {
            *self = Order::BROKEN;
            return;
        }
        if kind.has_step && batch.equal == 0 && (self.count() == 0 || self.step.is_some()) {
            let mut steps = each_row(rows).map(|row| right.cells[row].checked_sub(left.cells[row]));
            batch.step = steps.next().flatten().filter(|&first| steps.all(|step| step == Some(first)));
        }
        if batch.equal > 0 && self.ties != u32::MAX {
            let tied = each_row(rows).filter(|&row| left.cells[row] == right.cells[row]);
            batch.ties = tied
                .fold(0, |bits, row| bits | if left.sort == Sort::Class { 0 } else { variety_bit(left.cells[row]) });
        }
        *self = self.merged(batch);
    }

    fn merged(self, other: Order) -> Order {
        let step = match (self.count(), other.count()) {
            (0, _) => other.step,
            (_, 0) => self.step,
            _ => self.step.filter(|_| self.step == other.step),
        };
        let below = self.below.saturating_add(other.below);
        let equal = self.equal.saturating_add(other.equal);
        let above = self.above.saturating_add(other.above);
        Order { below, equal, above, ties: self.ties | other.ties, step }.normalised()
    }
}

impl Laws {
    pub const BROKEN: Laws = Laws { broken: u16::MAX, calls: 0, telling: 0 };

    pub fn surviving(self, laws: &[Oriented]) -> impl Iterator<Item = Oriented> {
        laws.iter()
            .enumerate()
            .filter(move |(bit, _)| self.calls > 0 && self.broken >> bit & 1 == 0)
            .map(|(_, law)| *law)
    }

    /// Once the evidence is all in, the commonest survivors need no look at each law in each row.
    fn absorb_rows(&mut self, laws: &[Oriented], rows: Rows, left: Column<'_>, right: Column<'_>) {
        let is_one_column = std::ptr::eq(left.cells, right.cells);
        let are_numbers = left.sort.family() == Sort::Integer && !left.bulk.is_element && !right.bulk.is_element;
        let is_real = left.sort.is_real();
        let holds_throughout = |Oriented(law, is_swapped): Oriented| {
            let [left, right] = if is_swapped { [right.cells, left.cells] } else { [left.cells, right.cells] };
            match law {
                _ if is_one_column => !are_numbers && (law.is_reflexive() || law == Law::EachAtMost && !is_real),
                Law::Differs if are_numbers => scans::count_pairs(left, right, |left, right| left == right) == 0,
                _ => are_numbers && left.iter().zip(right).all(|(&left, &right)| divides(left, right)),
            }
        };
        let has_all_evidence = is_one_column && left.bulk.is_element || self.telling == u32::MAX;
        if self.calls > 0 && has_all_evidence && self.surviving(laws).all(holds_throughout) {
            self.calls += u64::from(rows.count_ones());
        } else {
            self.absorb(laws, each_row(rows).filter_map(|row| Operand::pair(left, right, row)), left.sort);
        }
    }

    #[inline(always)]
    fn absorb<'a>(&mut self, laws: &[Oriented], calls: impl Iterator<Item = [Operand<'a>; 2]>, sort: Sort) {
        let mut alive = !self.broken & ((1 << laws.len()) - 1);
        for operands in calls {
            alive = each_row(alive.into())
                .fold(alive, |alive, bit| alive & !(u16::from(!laws[bit].holds(operands, sort)) << bit));
            if alive == 0 {
                break;
            } else if self.telling != u32::MAX {
                self.telling |= Operand::evidence(operands);
            }
            self.calls += 1;
        }
        self.broken = !alive & ((1 << laws.len()) - 1);
        *self = self.normalised(laws.len());
    }

    fn normalised(self, laws: usize) -> Laws {
        if laws > 0 && self.broken.trailing_ones() as usize >= laws { Laws::BROKEN } else { self }
    }
}
