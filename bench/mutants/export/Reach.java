import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.StackWalker.StackFrame;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** What the markers in a library call. At exit, it appends what they noted to reached.txt. */
public final class Reach {
    private static final Set<Object> NOTES = ConcurrentHashMap.newKeySet();
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Reach::write));
    }

    private Reach() {}

    public static void noteSite(String number) {
        NOTES.add(number);
    }

    /** Notes METHOD:LINE for each open call into the library: the outermost, and those that callbacks made. */
    public static void noteBorderCalls(String libraryPrefix) {
        List<StackFrame> frames = WALKER.walk(all -> all.filter(frame -> !isOfJdk(frame)).toList());
        for (int i = 1; i < frames.size(); i++) {
            StackFrame callee = frames.get(i - 1);
            StackFrame caller = frames.get(i);
            if (callee.getClassName().startsWith(libraryPrefix) && !caller.getClassName().startsWith(libraryPrefix)) {
                NOTES.add(callee.getClassName() + "." + callee.getMethodName() + ":" + caller.getLineNumber());
            }
        }
    }

    private static boolean isOfJdk(StackFrame frame) {
        return frame.getDeclaringClass().getModule().isNamed();
    }

    private static void write() {
        try {
            List<String> lines = NOTES.stream().map(Object::toString).sorted().toList();
            Files.write(Path.of("reached.txt"), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
