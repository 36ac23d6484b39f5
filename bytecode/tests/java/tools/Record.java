import java.precedent.Probe;

/** Runs the main method of the named class with the stand-in probes switched on. */
public final class Record {
    private Record() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Probe.recording = true;
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
