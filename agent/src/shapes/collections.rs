//! The JDK's collections, by the fields that hold their elements. The others are left to the evaluator.

use anyhow::Result;
use precedent_bytecode::access;
use precedent_trace::Layout;

use super::Study;
use super::recipe::flag::{MAP, ORDERED, SPARSE, VALUES};
use super::recipe::{Kind, Recipe};
use crate::jvm::{Class, Jvm, Offsets};

use Kind::{Chain, Fields, Slice, Table, Tree, Wrapper};
use Layout::{List, Map, Set};

/// How the shim passes on the keys and values of an application's map.
pub const EVALUATED_ENTRIES: &str = "java.precedent.Inspectors$Entries";

/// The classes under `java.util`, what they are, how to walk them, and the walk's operands as `CollectionWalk` lists
/// them. `-` is a field that does not exist, and a node class stands before its fields.
type Walk = (&'static [&'static str], Layout, Kind, i64, &'static str);

#[rustfmt::skip]
const WALKS: &[Walk] = &[
    (&["ArrayList"], List, Slice, ORDERED, "size elementData -"),
    (&["Vector", "Stack"], List, Slice, ORDERED, "elementCount elementData -"),
    (&["Arrays$ArrayList"], List, Slice, ORDERED, "- a -"),
    (&["concurrent.CopyOnWriteArrayList"], List, Slice, ORDERED, "- array -"),
    (&["ImmutableCollections$ListN"], List, Slice, ORDERED, "- elements -"),
    (&["ArrayDeque"], List, Slice, ORDERED | SPARSE, "- elements head"),
    (&["concurrent.ArrayBlockingQueue"], List, Slice, ORDERED, "count items takeIndex"),
    (&["PriorityQueue", "concurrent.PriorityBlockingQueue"], List, Slice, 0, "size queue -"),
    (&["LinkedList"], List, Chain, ORDERED, "size first LinkedList$Node: item - next"),
    (&["concurrent.LinkedBlockingDeque"], List, Chain, ORDERED, "count first concurrent.LinkedBlockingDeque$Node: item - next"),
    (&["concurrent.LinkedBlockingQueue"], List, Chain, ORDERED | SPARSE, "- head concurrent.LinkedBlockingQueue$Node: item - next"),
    (&["concurrent.ConcurrentLinkedQueue"], List, Chain, ORDERED | SPARSE, "- head concurrent.ConcurrentLinkedQueue$Node: item - next"),
    (&["concurrent.ConcurrentLinkedDeque"], List, Chain, ORDERED | SPARSE, "- head concurrent.ConcurrentLinkedDeque$Node: item - next"),
    (&["Collections$EmptyList"], List, Fields, ORDERED, "-"),
    (&["Collections$SingletonList"], List, Fields, ORDERED, "- element"),
    (&["ImmutableCollections$List12"], List, Fields, ORDERED, "- e0 e1"),
    (&["Collections$UnmodifiableCollection", "Collections$UnmodifiableList", "Collections$UnmodifiableRandomAccessList",
       "Collections$UnmodifiableSequencedCollection", "Collections$SynchronizedCollection", "Collections$SynchronizedList",
       "Collections$SynchronizedRandomAccessList", "Collections$CheckedCollection", "Collections$CheckedList",
       "Collections$CheckedRandomAccessList"], List, Wrapper, 0, "c"),
    (&["HashMap$Values", "LinkedHashMap$LinkedValues", "TreeMap$Values"], List, Wrapper, VALUES, "this$0"),
    (&["concurrent.ConcurrentHashMap$ValuesView"], List, Wrapper, VALUES, "map"),

    (&["HashSet", "LinkedHashSet", "concurrent.ConcurrentHashMap$KeySetView"], Set, Wrapper, 0, "map"),
    (&["TreeSet", "TreeMap$KeySet", "Collections$SetFromMap"], Set, Wrapper, 0, "m"),
    (&["HashMap$KeySet", "LinkedHashMap$LinkedKeySet"], Set, Wrapper, 0, "this$0"),
    (&["concurrent.CopyOnWriteArraySet"], Set, Wrapper, 0, "al"),
    (&["Collections$UnmodifiableSet", "Collections$UnmodifiableSortedSet", "Collections$UnmodifiableNavigableSet",
       "Collections$UnmodifiableSequencedSet", "Collections$SynchronizedSet", "Collections$SynchronizedSortedSet",
       "Collections$SynchronizedNavigableSet", "Collections$CheckedSet"], Set, Wrapper, 0, "c"),
    (&["Collections$EmptySet"], Set, Fields, 0, "-"),
    (&["Collections$SingletonSet"], Set, Fields, 0, "- element"),
    (&["ImmutableCollections$Set12"], Set, Fields, 0, "- e0 e1"),
    (&["ImmutableCollections$SetN"], Set, Slice, SPARSE, "size elements -"),

    (&["HashMap"], Map, Table, MAP, "size table HashMap$Node: key value next"),
    (&["LinkedHashMap"], Map, Chain, MAP | ORDERED, "size head LinkedHashMap$Entry: key value after"),
    (&["TreeMap"], Map, Tree, MAP | ORDERED, "size root TreeMap$Entry: key value left right parent"),
    (&["concurrent.ConcurrentHashMap"], Map, Table, MAP | SPARSE, "- table concurrent.ConcurrentHashMap$Node: key val next"),
    // From JDK 9 on, Properties keeps its entries in a map of its own.
    (&["Properties"], Map, Wrapper, MAP, "map"),
    (&["Hashtable", "Properties"], Map, Table, MAP, "count table Hashtable$Entry: key value next"),
    (&["Collections$UnmodifiableMap", "Collections$UnmodifiableSortedMap", "Collections$UnmodifiableNavigableMap",
       "Collections$UnmodifiableSequencedMap", "Collections$SynchronizedMap", "Collections$SynchronizedSortedMap",
       "Collections$SynchronizedNavigableMap", "Collections$CheckedMap"], Map, Wrapper, MAP, "m"),
    (&["Collections$EmptyMap"], Map, Fields, MAP, "-"),
    (&["Collections$SingletonMap"], Map, Fields, MAP, "- k v"),
    (&["ImmutableCollections$Map1"], Map, Fields, MAP, "- k0 v0"),
    (&["ImmutableCollections$MapN"], Map, Slice, MAP | SPARSE, "size table -"),
];

/// For the JDK's collections, and for subclasses of those whose fields are known.
pub fn recipe(study: &Study<'_, '_>) -> Result<Option<Recipe>> {
    let Some(base) = study.lineage.iter().find(|ancestor| ancestor.is_jdk()) else { return Ok(None) };
    if base.name == EVALUATED_ENTRIES {
        let operands = operands(study.jvm, study.offsets, base.class, "- table -")?;
        return Ok(operands.map(|operands| Recipe { layout: Map, kind: Slice, flags: MAP | ORDERED, operands }));
    }
    // A walk gives only the elements, so a subclass with state of its own needs its inspectors.
    for subclass in study.lineage.iter().take_while(|ancestor| !ancestor.is_jdk()) {
        if subclass.class.fields()?.iter().any(|field| field.access & (access::STATIC | access::SYNTHETIC) == 0) {
            return Ok(None);
        }
    }
    let name = base.name.strip_prefix("java.util.").unwrap_or_default();
    for (_, layout, kind, flags, fields) in WALKS.iter().filter(|(classes, ..)| classes.contains(&name)) {
        if let Some(operands) = operands(study.jvm, study.offsets, base.class, fields)? {
            // A wrapper's own flag counts when what it wraps has to be evaluated.
            let order =
                if *kind == Wrapper && *layout == List && flags & VALUES == 0 && study.implements("java.util.List") {
                    ORDERED
                } else {
                    0
                };
            return Ok(Some(Recipe { layout: layout.clone(), kind: *kind, flags: flags | order, operands }));
        }
    }
    let order = if study.is_unordered() { 0 } else { ORDERED };
    let (layout, flags) = match () {
        _ if !study.lineage[0].is_jdk() => return Ok(None),
        _ if study.implements("java.util.Map") => (Map, MAP | order),
        _ if study.implements("java.util.Set") => (Set, order),
        _ if study.implements("java.util.List") || study.implements("java.util.Queue") => (List, ORDERED),
        _ if study.implements("java.util.Collection") => (List, 0),
        _ => return Ok(None),
    };
    Ok(Some(Recipe { layout, kind: Kind::Evaluated, flags, operands: Vec::new() }))
}

fn operands<'a>(jvm: &'a Jvm, offsets: &Offsets<'a>, mut class: Class<'a>, fields: &str) -> Result<Option<Vec<i64>>> {
    let mut operands = Vec::new();
    for word in fields.split(' ') {
        if let Some(node) = word.strip_suffix(':') {
            let Some(node) = jvm.boot_class(&format!("java/util/{}", node.replace('.', "/"))) else { return Ok(None) };
            class = node;
        } else if word == "-" {
            operands.push(-1);
        } else {
            let Some((_, offset)) = offsets.find(class, word)? else { return Ok(None) };
            operands.push(offset);
        }
    }
    Ok(Some(operands))
}
