//! The JDK's methods whose results do not follow from their arguments.

use precedent_trace::Reads;

use crate::classfile::pool::Member;

/// What a call of the method reads.
pub fn read_by(callee: Member) -> Option<Reads> {
    let Member { class, name, descriptor } = callee;
    let (class, name) = (str::from_utf8(class.strip_prefix(b"java/")?).ok()?, str::from_utf8(name).ok()?);
    match () {
        _ if is_chance(class, name, descriptor) => Some(Reads::CHANCE),
        _ if is_calendar(class, name, descriptor) => Some(Reads::CALENDAR),
        _ if is_outside(class, name, descriptor) => Some(Reads::OUTSIDE),
        _ => is_shuffled(class, name, descriptor).then_some(Reads::SHUFFLED),
    }
}

fn is_chance(class: &str, name: &str, descriptor: &[u8]) -> bool {
    match (class, name) {
        ("util/Date" | "util/Random" | "util/SplittableRandom", "<init>") => descriptor == b"()V",
        ("util/Collections", "shuffle") => descriptor == b"(Ljava/util/List;)V",
        ("lang/System", "currentTimeMillis" | "nanoTime")
        | ("time/Instant", "now")
        | ("time/Clock" | "time/InstantSource", "instant" | "millis")
        | ("lang/Math" | "lang/StrictMath", "random")
        | ("util/concurrent/ThreadLocalRandom" | "security/SecureRandom", _)
        | ("util/random/RandomGenerator", "getDefault" | "of")
        | ("lang/Thread", "getId" | "threadId" | "getName" | "activeCount")
        | ("lang/ProcessHandle", "pid")
        | ("lang/Runtime", "freeMemory" | "totalMemory") => true,
        _ => class.starts_with("lang/management/"),
    }
}

fn is_calendar(class: &str, name: &str, descriptor: &[u8]) -> bool {
    match (class, name) {
        ("util/Calendar" | "util/GregorianCalendar", "getInstance") => true,
        // The others take a date.
        ("util/GregorianCalendar", "<init>") => !descriptor.starts_with(b"(I"),
        (_, "now" | "dateNow") => class.starts_with("time/"),
        _ => false,
    }
}

fn is_outside(class: &str, name: &str, descriptor: &[u8]) -> bool {
    match (class, name) {
        ("io/PrintWriter" | "io/PrintStream" | "util/Formatter", "<init>") => {
            descriptor.starts_with(b"(Ljava/io/File;") || descriptor.starts_with(b"(Ljava/lang/String;")
        }
        ("util/Scanner", "<init>") => {
            descriptor.starts_with(b"(Ljava/io/File;") || descriptor.starts_with(b"(Ljava/nio/file/Path;")
        }
        // Its other methods only work on the path.
        ("io/File", _) => {
            ["can", "create", "delete", "getCanonical", "list", "mkdir"].iter().any(|start| name.starts_with(start))
                || name.ends_with("Space")
                || matches!(
                    name,
                    "exists" | "isDirectory" | "isFile" | "isHidden" | "lastModified" | "length" | "renameTo"
                )
        }
        ("lang/Class" | "lang/ClassLoader" | "lang/Module" | "net/URLClassLoader", _) => {
            name.starts_with("getResource") || name.starts_with("getSystemResource")
        }
        ("net/InetAddress", "getAllByName" | "getByName" | "getCanonicalHostName" | "getHostName" | "getLocalHost")
        | ("net/URL", "getContent" | "openConnection" | "openStream")
        | ("nio/file/Path", "toRealPath")
        | ("lang/ProcessBuilder", "start")
        | ("lang/Runtime", "exec")
        | ("io/Console" | "io/FileInputStream" | "io/FileOutputStream" | "io/FileReader" | "io/FileWriter", _)
        | ("io/RandomAccessFile" | "nio/file/Files" | "util/jar/JarFile" | "util/zip/ZipFile" | "lang/Process", _)
        | ("net/NetworkInterface" | "net/http/HttpClient", _) => true,
        _ => {
            class.starts_with("net/") && (class.ends_with("Socket") || class.ends_with("URLConnection"))
                || class.starts_with("nio/channels/")
                    && ["FileChannel", "SocketChannel", "DatagramChannel"].iter().any(|end| class.ends_with(end))
        }
    }
}

fn is_shuffled(class: &str, name: &str, descriptor: &[u8]) -> bool {
    match (class, name) {
        // One element has only one order.
        ("util/Set", "of") => !descriptor.starts_with(b"()") && !descriptor.starts_with(b"(Ljava/lang/Object;)"),
        ("util/Map", "of") => crate::descriptor::raw_parameters(descriptor).count() > 2,
        ("lang/Class", "getConstructors" | "getDeclaredConstructors" | "getDeclaredMethods" | "getMethods")
        | ("lang/Class", "getClasses" | "getDeclaredClasses")
        | ("lang/System", "identityHashCode")
        | ("util/Set" | "util/Map", "copyOf" | "ofEntries")
        | ("util/stream/Collectors", "toUnmodifiableMap" | "toUnmodifiableSet")
        | ("util/IdentityHashMap", "entrySet" | "forEach" | "keySet" | "values") => true,
        _ => false,
    }
}
