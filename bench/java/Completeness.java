import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Sends an object of each data class across a border: populated, then with each field changed in turn, then restored.
 * Prints how many times it did. The arguments are a jar and a regular expression for the names of its data classes.
 */
public final class Completeness {
    private static int sent;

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
                || type.isEnum() || state(type).isEmpty());
        Samples samples = new Samples(classes);
        for (Class<?> type : classes) {
            vary(type, samples);
        }
        System.out.println(sent);
    }

    private static void vary(Class<?> type, Samples samples) throws ReflectiveOperationException {
        Object object = Samples.bare(type);
        for (Field field : state(type)) {
            field.set(object, samples.of(field, false));
        }
        send(object, "");
        for (Field field : state(type)) {
            Object original = field.get(object);
            field.set(object, samples.of(field, true));
            send(object, field.getName());
            field.set(object, original);
        }
        send(object, "");
    }

    private static List<Field> state(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> ancestor = type; ancestor != null; ancestor = ancestor.getSuperclass()) {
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
        Border.take(object.getClass().getName() + "#" + changedField, object);
        sent++;
    }

    static final class Border {
        private Border() {}

        static void take(String label, Object object) {}
    }
}
