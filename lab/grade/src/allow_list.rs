//! The part of the JDK that a patched program may use: computation, and printing.
//!
//! Every call, field access and method reference stands in a class's constant pool, so with
//! reflection left out, nothing else can be reached.

use crate::class_file::ClassFile;
use crate::worker::Classes;

/// Each package's allowed classes, with their nested classes. `*` stands for all.
const CLASSES: [(&str, &str); 10] = [
    (
        "java/lang",
        "Appendable AutoCloseable Boolean Byte CharSequence Character Cloneable Comparable Double \
         Enum Float Integer Iterable Long Math Number Object Record Runnable Short StrictMath String \
         StringBuffer StringBuilder Throwable Void",
    ),
    (
        "java/util",
        "AbstractCollection AbstractList AbstractMap AbstractQueue AbstractSequentialList \
         AbstractSet ArrayDeque ArrayList Arrays BitSet Collection Collections Comparator Deque \
         Dictionary DoubleSummaryStatistics EnumMap EnumSet Enumeration HashMap HashSet Hashtable \
         HexFormat IdentityHashMap IntSummaryStatistics Iterator LinkedHashMap LinkedHashSet \
         LinkedList List ListIterator LongSummaryStatistics Map NavigableMap NavigableSet Objects \
         Optional OptionalDouble OptionalInt OptionalLong PrimitiveIterator PriorityQueue Queue \
         Random RandomAccess SequencedCollection SequencedMap SequencedSet Set SortedMap SortedSet \
         Spliterator Spliterators SplittableRandom Stack StringJoiner StringTokenizer TreeMap \
         TreeSet Vector",
    ),
    ("java/util/function", "*"),
    ("java/util/regex", "*"),
    (
        "java/util/stream",
        "BaseStream Collector Collectors DoubleStream IntStream LongStream Stream",
    ),
    ("java/util/concurrent", "Callable ThreadLocalRandom"),
    ("java/util/concurrent/atomic", "AtomicBoolean AtomicInteger AtomicLong AtomicReference"),
    ("java/math", "*"),
    (
        "java/time",
        "DayOfWeek Duration Instant LocalDate LocalDateTime LocalTime Month Period Year YearMonth",
    ),
    ("java/io", "Serializable"),
];

/// Classes of which only these members are allowed. They cannot be extended.
const MEMBERS: [(&str, &str); 10] = [
    (
        "java/lang/System",
        "arraycopy currentTimeMillis err identityHashCode lineSeparator nanoTime out",
    ),
    ("java/lang/Class", "cast desiredAssertionStatus getName getSimpleName isArray isInstance"),
    ("java/io/PrintStream", "append flush format print printf println write"),
    ("java/util/Locale", "ENGLISH ROOT US"),
    ("java/nio/charset/StandardCharsets", "ISO_8859_1 US_ASCII UTF_8"),
    ("java/time/temporal/ChronoUnit", "DAYS HOURS MINUTES MONTHS SECONDS WEEKS YEARS between"),
    // What javac itself calls for lambdas, strings, records and switches. Each needs a `Lookup`,
    // which only the JVM can supply.
    ("java/lang/invoke/LambdaMetafactory", "altMetafactory metafactory"),
    ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants"),
    ("java/lang/runtime/ObjectMethods", "bootstrap"),
    ("java/lang/runtime/SwitchBootstraps", "enumSwitch typeSwitch"),
];

/// Members of allowed classes that use threads or the stack. They go by name alone, since a call of
/// an inherited one names the subclass.
const DENIED: &str = "getStackTrace notify notifyAll parallel parallelMultiply parallelPrefix \
    parallelSetAll parallelSort parallelStream wait";
/// These read the system's properties.
const DENIED_IN: [(&str, &str); 3] = [
    ("java/lang/Boolean", "getBoolean"),
    ("java/lang/Integer", "getInteger"),
    ("java/lang/Long", "getLong"),
];

/// Why these classes may not run, if they may not.
pub fn refusal(classes: &Classes) -> Option<String> {
    let is_open = |name: &str| {
        name.starts_with('[') || classes.contains_key(&dotted(name)) || is_allowed_class(name)
    };
    classes.values().map(|bytes| ClassFile::parse(bytes)).find_map(|class| {
        // The JVM would call it on another thread, during another patch's run.
        if class.methods.iter().any(|method| method.name == "finalize") {
            return Some("declares finalize".into());
        }
        if let Some(supertype) = class.supertypes.iter().find(|name| !is_open(name)) {
            return Some(format!("extends {}", dotted(supertype)));
        }
        let denied = class.references().find(|used| {
            let is_listed =
                MEMBERS.iter().any(|(owner, names)| *owner == used.owner && has(names, used.name));
            has(DENIED, used.name)
                || DENIED_IN.contains(&(used.owner, used.name))
                || !(is_listed || is_open(used.owner))
        })?;
        Some(match denied.name {
            "<init>" => format!("uses new {}", dotted(denied.owner)),
            name => format!("uses {}.{name}", dotted(denied.owner)),
        })
    })
}

fn is_allowed_class(name: &str) -> bool {
    let Some((package, class)) = name.rsplit_once('/') else { return false };
    let outer = class.split_once('$').map_or(class, |(outer, _)| outer);
    let is_exception = ["java/lang", "java/util"].contains(&package)
        && (class.ends_with("Exception") || class.ends_with("Error"));
    is_exception
        || CLASSES
            .iter()
            .any(|(listed, names)| *listed == package && (*names == "*" || has(names, outer)))
}

fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn dotted(name: &str) -> String {
    name.replace('/', ".")
}
