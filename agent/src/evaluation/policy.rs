//! What the evaluator knows about the JDK and a few libraries. All other code is judged by its steps alone.

use precedent_bytecode::descriptor;
use precedent_bytecode::program::{MemberName, Refusal};

use super::link::Kind;
use crate::jvm::Method;

#[derive(Clone, Copy)]
pub enum Rule {
    Refuse(Refusal),
    /// It does nothing, and gives zero.
    Skip,
    Builtin(Kind),
    /// The method of the same name in the shim's `Substitutes` is evaluated.
    Substitute,
    /// It is really called, unless a parameter's type could lead to the application's code.
    Call(Kind),
}

const PURE: Rule = Rule::Call(Kind::PureCall);
const UNREPEATABLE: Rule = Rule::Refuse(Refusal::Unrepeatable);
const WAITS: Rule = Rule::Refuse(Refusal::Waits);

/// Classes, their methods, and the rule for them.
#[rustfmt::skip]
const RULES: &[(&str, &str, Rule)] = &[
    ("java/lang/Object", "getClass", Rule::Builtin(Kind::GetClass)),
    ("java/lang/Object", "clone", Rule::Call(Kind::Clone)),
    ("java/lang/Object java/lang/Enum", "hashCode", Rule::Builtin(Kind::IdentityHash)),
    ("java/lang/System", "identityHashCode", Rule::Builtin(Kind::IdentityHash)),
    ("java/lang/System", "arraycopy", Rule::Builtin(Kind::CopyArray)),
    ("java/lang/reflect/Array", "newArray", Rule::Builtin(Kind::NewArray)),
    ("java/lang/Double", "doubleToRawLongBits longBitsToDouble", Rule::Builtin(Kind::SameBits)),
    ("java/lang/Float", "floatToRawIntBits intBitsToFloat", Rule::Builtin(Kind::SameBits)),

    ("java/lang/StringBuilder java/lang/AbstractStringBuilder", "append", Rule::Call(Kind::BuilderCall)),
    ("java/lang/StringBuilder java/math/BigDecimal", "toString", PURE),
    ("java/lang/String", "equals equalsIgnoreCase hashCode compareTo compareToIgnoreCase indexOf lastIndexOf startsWith \
                          endsWith substring concat trim strip toLowerCase toUpperCase valueOf", PURE),
    ("java/lang/Integer java/lang/Long java/lang/Float java/lang/Double", "toString parseFloat parseDouble", PURE),
    ("java/lang/Math java/lang/StrictMath", "sqrt cbrt pow exp expm1 log log10 log1p sin cos tan asin acos atan atan2 \
                                             sinh cosh tanh hypot IEEEremainder", PURE),
    ("java/lang/Class", "getName isArray isInterface isPrimitive isInstance isAssignableFrom getSuperclass \
                         getComponentType getModifiers", PURE),
    ("java/lang/reflect/Array", "getLength", PURE),

    ("java/lang/Class", "getSimpleName", Rule::Substitute),
    ("java/lang/ref/Reference", "refersTo", Rule::Substitute),
    ("java/util/concurrent/ConcurrentHashMap", "tabAt", Rule::Substitute),
    ("jdk/internal/util/ArraysSupport", "vectorizedMismatch", Rule::Substitute),

    ("java/util/concurrent/locks/ReentrantLock java/util/concurrent/locks/ReentrantReadWriteLock$ReadLock \
      java/util/concurrent/locks/ReentrantReadWriteLock$WriteLock", "lock lockInterruptibly unlock", Rule::Skip),
    ("jdk/internal/misc/Unsafe sun/misc/Unsafe", "loadFence storeFence fullFence storeStoreFence", Rule::Skip),
    ("java/util/WeakHashMap", "expungeStaleEntries", Rule::Skip),

    ("jdk/internal/misc/Unsafe sun/misc/Unsafe", "getAndAddInt getAndAddLong getAndSetInt getAndSetLong compareAndSetInt \
      compareAndSetLong compareAndSwapInt compareAndSwapLong compareAndSwapObject compareAndSetObject \
      compareAndSetReference", Rule::Refuse(Refusal::Writes)),
    ("java/lang/System", "currentTimeMillis nanoTime", UNREPEATABLE),
    ("java/lang/Math java/lang/StrictMath", "random", UNREPEATABLE),
    ("java/util/Random", "next", UNREPEATABLE),
    ("java/util/UUID", "randomUUID", UNREPEATABLE),
    ("java/util/concurrent/FutureTask java/util/concurrent/CompletableFuture java/util/concurrent/ForkJoinTask", "get join", WAITS),
    ("java/lang/Thread java/lang/Object", "sleep join wait", WAITS),
    ("java/io/PrintStream", "print println printf write", Rule::Refuse(Refusal::Native)),
];

/// Final classes whose objects lead to no other code.
const INERT_TYPES: &[&str] = &["Ljava/lang/String;", "Ljava/lang/Class;", "Ljava/util/Locale;"];
/// These look at no more than their argument's class.
const TAKING_ANY_OBJECT: &[&str] = &["equals", "isInstance", "getLength"];

/// The views that a map or a collection makes on first use. `AbstractMap` sets the pattern, and others follow it.
const VIEW_FIELDS: &str = "keySet entrySet values keySetView entrySetView valuesView navigableKeySet descendingMap \
                           descendingMapView descendingSet asList asMap elementSet inverse lazyInverse";
const CACHE_FIELDS: &[(&str, &str)] = &[
    ("java/lang/String", "hash hashIsZero"),
    ("java/lang/StringBuffer", "toStringCache"),
    ("java/lang/ref/SoftReference", "timestamp"),
    ("java/math/BigDecimal", "precision stringCache intVal"),
    (
        "java/math/BigInteger",
        "bitCount bitLength lowestSetBit firstNonzeroIntNum bitCountPlusOne bitLengthPlusOne \
                              lowestSetBitPlusTwo firstNonzeroIntNumPlusTwo numberOfTrailingZeroIntsPlusTwo",
    ),
    ("java/net/URI", "hash string decodedPath decodedQuery decodedFragment decodedUserInfo decodedAuthority"),
    ("java/util/Locale", "hashCodeValue languageTag"),
    ("java/util/TreeMap$NavigableSubMap$EntrySetView", "size sizeModCount"),
];

/// The beginnings of the names of classes whose initialisers read no setting, look up no service and start no thread.
const HARMLESS_INITIALISERS: &[(&str, &str)] = &[
    (
        "java/lang/",
        "Boolean Byte Character Short Integer Long Float Double Math StrictMath String AbstractStringBuilder Void",
    ),
    ("java/math/", "Big Math Mutable Rounding Signed"),
    (
        "java/time/",
        "Clock DayOfWeek Duration Instant Local Month Offset Period Year ZoneOffset ZonedDateTime temporal/Chrono \
                    chrono/Iso chrono/AbstractChronology",
    ),
    (
        "java/util/",
        "Abstract Array BitSet Collections Comparable Comparator Date DualPivot Enum Hash IdentityHashMap \
                    ImmutableCollections Jumbo Linked Objects Optional Priority Regular Spliterator StringJoiner TimSort Tree \
                    Vector function/ concurrent/TimeUnit concurrent/CopyOnWrite",
    ),
    (
        "java/util/stream/",
        "AbstractPipeline Collector Distinct Double Find Int Long Match Node Reduce Reference Slice Sorted \
                           Spined Stream While",
    ),
    ("jdk/internal/util/", "ArraysSupport DecimalDigits Preconditions"),
];

pub fn rule(class: &str, method: &Method) -> Option<Rule> {
    let (_, _, rule) = RULES.iter().find(|(classes, names, _)| lists(classes, class) && lists(names, &method.name))?;
    let is_inert = |parameter: &str| parameter.len() == 1 || INERT_TYPES.contains(&parameter);
    let is_safe =
        descriptor::parameters(&method.descriptor).all(is_inert) || TAKING_ANY_OBJECT.contains(&&*method.name);
    // These fetch the default locale, and the initialiser of its class reads settings.
    let is_safe = is_safe && !(method.name.ends_with("Case") && method.descriptor.starts_with("()"));
    (is_safe || !matches!(rule, Rule::Call(_))).then_some(*rule)
}

/// A static member that is taken for zero, false or null, without a look at its class.
pub fn is_zero(member: &MemberName) -> bool {
    // Without a dispatcher, Mockito's advice goes on to the method's own code. A tripwire is a debugging aid.
    member.class.starts_with("org/mockito/") && member.class.ends_with("/MockMethodDispatcher")
        || member.class.starts_with("java/util/") && member.class.ends_with("/Tripwire") && member.name == "ENABLED"
}

pub fn is_cache(class: &str, is_collection: bool, field: &str) -> bool {
    is_collection && lists(VIEW_FIELDS, field)
        || CACHE_FIELDS.iter().any(|(owner, fields)| *owner == class && lists(fields, field))
}

/// For a switch on an enum, javac and kotlinc make a class whose initialiser only fills such a table.
pub fn is_switch_table(field: &str) -> bool {
    field.starts_with("$SwitchMap$") || field.starts_with("$EnumSwitchMapping$")
}

pub fn may_initialise(class: &str) -> bool {
    HARMLESS_INITIALISERS.iter().any(|(package, beginnings)| {
        class.strip_prefix(package).is_some_and(|name| beginnings.split(' ').any(|start| name.starts_with(start)))
    })
}

/// Why no object of this class or of a subclass may be made.
pub fn refusal_to_make(class: &str) -> Option<Refusal> {
    match class {
        "java/lang/Throwable" => Some(Refusal::Throws),
        "java/util/Random" => Some(Refusal::Unrepeatable),
        "java/lang/ref/Reference" | "java/lang/ClassLoader" | "java/lang/Thread" | "java/lang/Class" => {
            Some(Refusal::Tracked)
        }
        _ => class.starts_with("java/lang/invoke/").then_some(Refusal::Unsupported),
    }
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}
