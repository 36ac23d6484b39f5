import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Sends an object of each data class across a border: populated, then with each field changed in turn, then restored.
 * Prints the class and field each time, with a star if no getter shows the field.
 * The arguments are a jar and a regular expression for the names of its data classes.
 */
public final class Completeness {
    private Completeness() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        List<Class<?>> classes = new ArrayList<>();
        try (JarFile jar = new JarFile(arguments[0])) {
            for (String file : jar.stream().map(JarEntry::getName).sorted().toList()) {
                String name = file.replaceFirst("\\.class$", "").replace('/', '.');
                if (file.endsWith(".class") && name.matches(arguments[1])) {
                    classes.add(Class.forName(name, false, Completeness.class.getClassLoader()));
                }
            }
        }
        classes.removeIf(type -> Modifier.isAbstract(type.getModifiers()) || !Modifier.isPublic(type.getModifiers())
                || type.isEnum() || state(type).isEmpty() && !Map.class.isAssignableFrom(type));
        Samples samples = new Samples(classes);
        for (Class<?> type : classes) {
            vary(type, samples);
        }
    }

    private static void vary(Class<?> type, Samples samples) throws ReflectiveOperationException {
        // This comes first, since getters initialise classes, which lets the agent evaluate more of them.
        List<Field> withGetter = new ArrayList<>();
        for (Field field : state(type)) {
            if (hasGetter(type, field, samples)) {
                withGetter.add(field);
            }
        }
        Object object = populated(type, samples);
        send(object, "");
        for (Field field : state(type)) {
            Object original = field.get(object);
            field.set(object, samples.of(field, true));
            send(object, field.getName() + (withGetter.contains(field) ? "" : "*"));
            field.set(object, original);
        }
        if (putEntry(object, samples, true)) {
            send(object, "its entries");
            putEntry(object, samples, false);
        }
        send(object, "");
    }

    private static Object populated(Class<?> type, Samples samples) throws ReflectiveOperationException {
        Object object = Samples.bare(type);
        for (Field field : state(type)) {
            field.set(object, samples.of(field, false));
        }
        putEntry(object, samples, false);
        return object;
    }

    /** On an object of its own, since getters may change it. */
    private static boolean hasGetter(Class<?> type, Field field, Samples samples) throws ReflectiveOperationException {
        Object twin = populated(type, samples);
        Map<String, String> before = Getters.results(twin);
        field.set(twin, samples.of(field, true));
        return Modifier.isPublic(field.getModifiers()) || !before.equals(Getters.results(twin));
    }

    /** A class that extends one of the JDK's maps inherits its entries as state, and not the table's workings. */
    private static boolean putEntry(Object object, Samples samples, boolean changed)
            throws ReflectiveOperationException {
        if (object instanceof Map) {
            Object value = samples.mapValue(object.getClass(), changed);
            Map.class.getMethod("put", Object.class, Object.class).invoke(object, "entry", value);
        }
        return object instanceof Map;
    }

    private static List<Field> state(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> ancestor = type; ancestor != null; ancestor = ancestor.getSuperclass()) {
            if (ancestor.getClassLoader() == null && Map.class.isAssignableFrom(ancestor)) {
                break;
            }
            for (Field field : ancestor.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic()) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    private static void send(Object object, String changedField) {
        System.out.println(object.getClass().getName() + "#" + changedField);
        Border.take(object);
    }

    static final class Border {
        private Border() {}

        static void take(Object object) {}
    }
}
